// Package compare runs algorithms on problems with several seeds, scores the runs and reports on them.
package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// ErrInterrupted says that some runs are unfinished.
var ErrInterrupted = errors.New("interrupted")

// Config says where and how to run a comparison.
type Config struct {
	// Dir takes the runs and the reports.
	Dir string
	// Jobs is the number of runs at a time.
	Jobs int
	// Version names the build. A built-in problem's runs are repeated by another build.
	Version string
	// Drain, once closed, starts no more evaluations.
	Drain <-chan struct{}
	// Note is told of progress. It may be called concurrently.
	Note func(format string, args ...any)
	// StartPlugins starts a study's plugins. Its stop ends them, and returns what they had to report.
	StartPlugins func(ctx context.Context, s *study.Study) (models inverse.Catalog, stop func() []moea.Note, err error)

	hinted *sync.Once // every run starts the simulator anew, but one hint about it is enough
}

// A series is the runs of one algorithm on one problem.
type series struct {
	subject   study.Subject
	algorithm string
	study     *study.Study
	identity  identity
	watch     *fingerprint.Watch // of the subject's simulator
	// budgets holds those at which it competes, and steps those and the others at which it is plotted.
	budgets, steps []int
	runs           []*run
}

// A run is one seed of a series.
type run struct {
	*series
	seed uint64
	// file is relative to the comparison's folder.
	file string
	// fronts holds the minimised objectives of the feasible front at each step.
	fronts map[int][][]float64
	// scores holds each indicator's values by step.
	scores [len(indicators)]map[int]float64
}

// Results holds the scored runs of a comparison.
type Results struct {
	budgets []int
	seeds   int
	// problems holds each problem's series, in the algorithms' order.
	problems [][]*series
	// pooled lists the problems whose true front is unknown.
	pooled []string
}

// Run makes whichever runs the folder lacks, and scores them all.
func Run(ctx context.Context, c *study.Comparison, config Config) (*Results, error) {
	config.hinted = new(sync.Once)
	results, err := plan(c, config)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(config.Dir, runsFolder), 0o750); err != nil {
		return nil, err
	}
	if err := config.keepIdentities(slices.Concat(results.problems...)); err != nil {
		return nil, err
	}
	// Seed by seed, so that a broken pairing shows early and an interrupted comparison is of use with fewer seeds.
	var runs []*run
	for seed := range c.Seeds {
		for _, s := range slices.Concat(results.problems...) {
			runs = append(runs, s.runs[seed])
		}
	}
	if err := config.completeAll(ctx, runs); err != nil {
		return nil, err
	}
	return results, results.score(ctx)
}

// plan checks all that can be checked before the first evaluation.
func plan(c *study.Comparison, config Config) (*Results, error) {
	results := &Results{seeds: c.Seeds}
	for _, subject := range c.Problems {
		_, closeEvaluator, err := subject.Study.Evaluator(nil)
		if err == nil {
			err = closeEvaluator()
		}
		if err != nil {
			return nil, err
		}
		watch, err := subject.Study.WatchSimulator()
		if err != nil {
			return nil, err
		}
		var all []*series
		for _, entrant := range c.Algorithms {
			s := &series{subject: subject, algorithm: entrant.Name, study: entrant.On(subject), watch: watch}
			s.budgets = slices.DeleteFunc(slices.Clone(c.Budgets), func(b int) bool { return entrant.Budgets != nil && !slices.Contains(entrant.Budgets, b) })
			if len(s.budgets) == 0 {
				continue
			}
			if err := s.study.LoadPastWork("", config.Note); err != nil {
				return nil, fmt.Errorf("%s on %s: %w", entrant.Name, subject.Label, err)
			}
			s.steps, s.study.Options.Budget = stepsTo(s.budgets), slices.Max(s.budgets)
			if err := s.checkStages(); err != nil {
				return nil, fmt.Errorf("%s on %s: %w", entrant.Name, subject.Label, err)
			}
			if s.identity, err = s.identify(entrant, config.Version); err != nil {
				return nil, err
			}
			stem, extension := s.identity.stem(), ".db"
			if s.traced() {
				extension = ".json"
			}
			for seed := range uint64(c.Seeds) {
				s.runs = append(s.runs, &run{series: s, seed: seed + 1, file: fmt.Sprintf("%s-seed%d%s", stem, seed+1, extension)})
			}
			config.keepSimulatorsApart(s)
			all, results.budgets = append(all, s), append(results.budgets, s.budgets...)
		}
		if len(all) == 0 {
			return nil, fmt.Errorf("no algorithm competes at the budgets %v; each has other budgets of its own", c.Budgets)
		}
		results.problems = append(results.problems, all)
	}
	slices.Sort(results.budgets)
	results.budgets = slices.Compact(results.budgets)
	return results, nil
}

// checkStages refuses what a problem with cases or levels cannot be scored on. Its runs complete
// designs at the end of their budget, so a part of one is no run with a smaller budget.
func (s *series) checkStages() error {
	if s.study.Problem.Staged() && len(s.budgets) > 1 {
		return fmt.Errorf("a run with cases or levels completes designs at its end, so it cannot be scored at each of %v; compare at one budget at a time", s.budgets)
	}
	return s.study.CheckSearch()
}

// stepsTo adds steps of equal ratio to the budgets, from a fifth of the first.
func stepsTo(budgets []int) []int {
	const count = 12
	steps, first, last := slices.Clone(budgets), max(float64(budgets[0])/5, 1), float64(slices.Max(budgets))
	for i := range count {
		steps = append(steps, int(math.Round(first*math.Pow(last/first, float64(i)/count))))
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// completeAll starts no run after one has failed, and returns the error of the earliest.
func (c Config) completeAll(ctx context.Context, runs []*run) error {
	var (
		workers    sync.WaitGroup
		mutex      sync.Mutex
		next, done int
		failed     bool
	)
	errs := make([]error, len(runs))
	for range min(c.Jobs, len(runs)) {
		workers.Go(func() {
			mutex.Lock()
			defer mutex.Unlock()
			for next < len(runs) && !failed {
				i, r := next, runs[next]
				next++
				mutex.Unlock()
				fresh, err := c.complete(ctx, r)
				mutex.Lock()
				if err != nil {
					errs[i], failed = fmt.Errorf("%v: %w", r, err), true
				} else if done++; fresh {
					c.Note("%d of %d: %v", done, len(runs), r)
				}
			}
		})
	}
	workers.Wait()
	for _, err := range errs {
		if err != nil && !errors.Is(err, ErrInterrupted) && ctx.Err() == nil {
			return err
		}
	}
	if failed {
		return ErrInterrupted
	}
	return nil
}

func (r *run) String() string {
	return fmt.Sprintf("%s on %s, seed %d", r.algorithm, r.subject.Label, r.seed)
}
