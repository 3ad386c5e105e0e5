package compare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

const runsFolder = "runs"

// traced reports whether the runs are kept as traces rather than run files.
func (s *series) traced() bool { return s.subject.Benchmark != nil && !s.study.Problem.Noisy }

// complete brings a run to its budget and finds its fronts. It reports whether that took any evaluation.
func (c Config) complete(ctx context.Context, r *run) (fresh bool, err error) {
	select {
	case <-c.Drain:
		return false, ErrInterrupted
	default:
	}
	path := filepath.Join(c.Dir, r.file)
	if r.traced() {
		return c.completeTrace(ctx, r, path)
	}
	before, err := fingerprint.Prepare(path, moea.Definition{Problem: r.study.Problem, Seed: r.seed}, func(stored runfile.Run) (runfile.Amendment, error) {
		return fingerprint.Reconcile(stored, r.watch.For(stored), fingerprint.Statement{})
	})
	if err != nil {
		return false, err
	}
	store, err := runfile.Open(path, r.study.Problem, r.seed)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	store.DeferCheckpoints()
	store.Notify(func(message string) { c.Note("%v: %s", r, message) })
	archive, err := c.optimize(ctx, r, store, before)
	if err != nil {
		return false, err
	}
	if len(archive.Points()) == 0 {
		return false, fmt.Errorf("every evaluation in %s has failed; mend the simulator, then compare again", path)
	}
	if fresh = archive.Len() != len(before.Solutions); archive.Problem().Noisy {
		return fresh, r.estimateFronts(ctx, archive)
	}
	r.findFronts(traceOf(archive, r.study.Options.Budget))
	return fresh, nil
}

func (c Config) optimize(ctx context.Context, r *run, store *runfile.File, before runfile.Run) (_ *moea.Archive, err error) {
	own := *r.subject.Study
	own.Options.Seed = r.seed
	evaluator, closeEvaluator, err := own.Evaluator(func(hint string) { c.hinted.Do(func() { c.Note("%v: %s", r, hint) }) })
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, closeEvaluator()) }()
	options := r.study.Options
	options.Notify = func(message string) { c.Note("%v: %s", r, message) }
	if store != nil {
		guard, unbound := fingerprint.Bind(store, before, r.watch, evaluator, options.Notify)
		if unbound != nil {
			return nil, unbound
		}
		options.Store, evaluator = store, guard
		defer func() { err = errors.Join(err, guard.Close(closeEvaluator)) }()
	}
	models, stopPlugins, err := c.StartPlugins(ctx, r.study)
	if err != nil {
		return nil, err
	}
	options.Seed, options.Drain, options.Algorithm.Models = r.seed, c.Drain, models
	result, err := paretogen.Optimize(ctx, r.study.Problem, evaluator, options)
	notes := stopPlugins()
	if err != nil {
		return nil, err
	}
	for _, note := range append(notes, result.Notes...) {
		options.Notify(note.Message)
	}
	if result.Stop == runner.Interrupted && !status.TallyOf(result.Archive.Records()).Spends(options.Budget, r.study.Problem) {
		return nil, ErrInterrupted
	}
	return result.Archive, nil
}

// A trace holds what scoring needs of a run: each feasible point that joined the front, and after how much of the budget.
type trace struct {
	Budget int         `json:"budget"`
	Calls  []float64   `json:"calls"`
	F      [][]float64 `json:"f"`
}

// completeTrace keeps only the trace of a finished run. A built-in problem costs
// little, so an unfinished run is repeated, which gives the same evaluations.
func (c Config) completeTrace(ctx context.Context, r *run, path string) (fresh bool, err error) {
	var t trace
	data, err := os.ReadFile(path)
	if fresh = err != nil || json.Unmarshal(data, &t) != nil || !t.serves(r); fresh {
		archive, err := c.optimize(ctx, r, nil, runfile.Run{})
		if err != nil {
			return false, err
		}
		t = traceOf(archive, r.study.Options.Budget)
		// A file that a crash cuts short is no longer JSON, and so is made again.
		if data, err = json.Marshal(t); err == nil {
			err = os.WriteFile(path, data, 0o600)
		}
		if err != nil {
			return false, err
		}
	}
	r.findFronts(t)
	return fresh, nil
}

func (t trace) serves(r *run) bool {
	misfit := func(f []float64) bool { return len(f) != len(r.study.Problem.Objectives) }
	return t.Budget >= r.study.Options.Budget && len(t.Calls) == len(t.F) && !slices.ContainsFunc(t.F, misfit)
}

func traceOf(archive *moea.Archive, budget int) trace {
	t := trace{Budget: budget}
	var done status.Tally
	var front [][]float64
	designs, completed := archive.Designs(), completions(archive)
	for _, s := range archive.Records() {
		done.Add(s)
		if archive.Staged() {
			s = completed[s.ID]
		}
		if !designs.Feasible(s) {
			continue
		}
		f := archive.Problem().Minimized(s.F)
		if !slices.ContainsFunc(front, func(other []float64) bool { return pareto.Dominates(other, f) || slices.Equal(other, f) }) {
			front = append(slices.DeleteFunc(front, func(other []float64) bool { return pareto.Dominates(f, other) }), f)
			t.Calls, t.F = append(t.Calls, done.Cost), append(t.F, f)
		}
	}
	return t
}

// completions returns the complete designs of a run with cases or levels, by the ID of the last call that each needed.
func completions(archive *moea.Archive) map[int]moea.Solution {
	if !archive.Staged() {
		return nil
	}
	completed, designs := map[int]moea.Solution{}, archive.Designs()
	for _, design := range lists.Keep(designs.Records(), designs.Feasible) {
		completed[staged.LastID(archive, design.X)] = design
	}
	return completed
}

// findFronts relies on a run's first evaluations being those of a run with a smaller budget.
func (r *run) findFronts(t trace) {
	r.fronts = map[int][][]float64{}
	for _, step := range r.steps {
		count, _ := slices.BinarySearch(t.Calls, math.Nextafter(float64(step), math.Inf(1)))
		r.fronts[step] = lists.Pick(t.F, pareto.NonDominated(t.F[:count]))
	}
}

// estimateFronts takes a noisy run's means as estimated at each step, since its measured front holds the lucky draws.
func (r *run) estimateFronts(ctx context.Context, archive *moea.Archive) error {
	known, err := moea.NewArchive(archive.Problem())
	if err != nil {
		return err
	}
	r.fronts = map[int][][]float64{}
	rest := archive.Solutions()
	for _, step := range r.steps {
		for ; len(rest) > 0 && known.Spent() < float64(step) && record.RoundedCost(known.Spent()+rest[0].Cost) <= float64(step); rest = rest[1:] {
			if err := known.Add(rest[0]); err != nil {
				return err
			}
		}
		estimates, err := inverse.Denoise(ctx, known, r.seed)
		if err != nil {
			return err
		}
		for _, s := range estimates.Front() {
			r.fronts[step] = append(r.fronts[step], archive.Problem().Minimized(s.F))
		}
	}
	return nil
}
