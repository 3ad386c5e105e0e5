// Package lab runs a study whose evaluator is a person, over days or weeks.
// Suggest hands out designs, Tell takes back what was made and measured, and
// Retract sets a wrong result aside. All that lasts between calls is the run file.
package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// MaxRound is the most designs that one call of Suggest returns.
const MaxRound = 10_000

// A Round is the designs to make next.
type Round struct {
	// Trials holds the designs in order of ID. The first Again of them were suggested before.
	Trials []moea.Trial
	Again  int
	// Pending counts all designs that await a result, and Results the successful evaluations so far.
	Pending, Results int
	// Begun lists the IDs of earlier designs that have been told only some of their results.
	Begun []int
	// Notes holds what the search had to report.
	Notes []moea.Note
}

// Suggest returns the next n designs of the run file at path, which it creates if
// need be, and remembers them as pending. Those that are still pending come
// first, so asking again gives the same designs. New ones are bred from all results so far.
//
// There are fewer than n only if a budget or a finite space runs out. The
// options' Store and batch size are not used.
func Suggest(ctx context.Context, path string, problem moea.Problem, options paretogen.Options, n int) (Round, error) {
	return SuggestGiven(ctx, path, problem, options, n, nil)
}

// SuggestGiven is Suggest under some of the problem's conditions, by name. Designs that are pending under others stay so, and are left out.
func SuggestGiven(ctx context.Context, path string, problem moea.Problem, options paretogen.Options, n int, conditions map[string]float64) (round Round, err error) {
	given, err := problem.Given(conditions)
	if err != nil {
		return round, err
	}
	if err := checkRound(n); err != nil {
		return round, err
	}
	file, notes, err := open(path, problem, options)
	if err != nil {
		return round, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	solutions, checkpoint, err := file.Load()
	if err != nil {
		return round, err
	}
	round.Begun = Unfinished(solutions)
	options.Store, options.Algorithm.Batch = forgetful{file}, max(n-len(under(given, checkpoint.Pending)), 1)
	engine, err := paretogen.NewEngine(problem, options)
	if err != nil {
		return round, err
	}
	round.Again = min(n, len(under(given, engine.Pending())))
	if given.X != nil {
		_, err = engine.AskGiven(ctx, n-round.Again, conditions)
	} else if round.Again < n {
		_, err = engine.Ask(ctx, n)
	}
	if err != nil {
		return Round{}, err
	}
	pending := under(given, engine.Pending())
	round.Trials, round.Pending = pending[:min(n, len(pending))], len(pending)
	round.Results, round.Notes = len(engine.Archive().Points()), slices.Concat(notes, engine.Notes())
	if round.Results == 0 {
		round.Results = len(engine.Archive().Outside()) // which Points leaves out while there is no other
	}
	return round, nil
}

// under returns those of the trials that are made under the given conditions.
func under(given moea.Given, trials []moea.Trial) []moea.Trial {
	return lists.Keep(trials, func(t moea.Trial) bool { return slices.Equal(given.Design(t.X), t.X) })
}

func checkRound(n int) error {
	if n < 1 || n > MaxRound {
		return fmt.Errorf("cannot suggest %d designs; ask for 1 to %d", n, MaxRound)
	}
	return nil
}

// open creates a run or gives it the problem, without forgetting a design that a person may be making.
func open(path string, problem moea.Problem, options paretogen.Options) (file *runfile.File, notes []moea.Note, err error) {
	// A file that cannot be read is for Open to create or refuse.
	if old, err := runfile.Read(path); err == nil {
		if err := errors.Join(problem.Validate(), old.CheckPending(problem)); err != nil {
			return nil, nil, fmt.Errorf("run file %s: %w", path, err)
		}
		if notes, err = settle(path, problem, options.Start, old); err != nil {
			return nil, nil, err
		}
	}
	if file, err = runfile.Open(path, problem, options.Seed); err != nil {
		return nil, nil, err
	}
	if err := file.NoteProgress(runner.Progress{Budget: options.Budget}); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, notes, nil
}

// Unfinished returns the IDs of the designs that have been told only some of their results.
func Unfinished(solutions []moea.Solution) (ids []int) {
	for _, s := range solutions {
		if s.Status == moea.Incomplete && s.Log == toldLog {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// lineUp gives a run the problem, unless it has it, so that their vectors mean the same.
func lineUp(path string, problem moea.Problem, old runfile.Run) error {
	if slices.Equal(problem.Clauses(), old.Problem.Clauses()) {
		return nil
	}
	file, err := runfile.Open(path, problem, old.Seed)
	if err != nil {
		return err
	}
	return file.Close()
}

// settle records the known results of pending designs, and withdraws those that the problem
// no longer allows. The engine would forget them, although a person may be making them.
func settle(path string, problem moea.Problem, start []moea.KnownDesign, old runfile.Run) (notes []moea.Note, err error) {
	if len(old.Pending) == 0 && len(Unfinished(old.Solutions)) == 0 {
		return nil, nil
	}
	if err := lineUp(path, problem, old); err != nil {
		return nil, err
	}
	run, err := runfile.Read(path)
	if err != nil {
		return nil, err
	}
	told := settledBy(start, problem, run)
	if _, err := Tell(path, told, false); err != nil {
		return nil, err
	}
	var ids []int
	for _, before := range old.Pending {
		why := errors.New("its choice is no longer listed")
		if at := slices.IndexFunc(run.Pending, func(t moea.Trial) bool { return t.ID == before.ID }); at >= 0 {
			why = problem.Check(run.Pending[at].X)
		}
		if why != nil && !slices.ContainsFunc(told, func(r Result) bool { return r.ID == before.ID }) {
			message := fmt.Sprintf("withdrew the pending design %d (%v); if it is made already, its result is still accepted", before.ID, why)
			ids, notes = append(ids, before.ID), append(notes, moea.Note{Message: message, Count: 1})
		}
	}
	if len(ids) > 0 {
		_, err = Retract(path, ids...)
	}
	return notes, err
}

// settledBy returns the known results that are those of a run's pending designs,
// as when a person adds this week's rows to the table that the study starts from.
func settledBy(start []moea.KnownDesign, problem moea.Problem, run runfile.Run) (results []Result) {
	book := newTrialIndex(run)
	for _, s := range knownResults(problem, start) {
		// A pending repeat is not settled by the measurement that came before it.
		if book.claim(s.X, func(e *entry) bool { return sameValues(e.F, s.F) }) != nil {
			continue
		}
		if e := book.claim(s.X, func(e *entry) bool {
			return (e.Status == "" || e.continuedBy(problem, s)) && slices.Equal(e.X, s.X)
		}); e != nil {
			results = append(results, Result{ID: e.ID, Outcome: s.Outcome})
		}
	}
	return results
}

// knownResults returns the starting designs that fit the problem and have all their results.
func knownResults(problem moea.Problem, start []moea.KnownDesign) (results []moea.Solution) {
	for _, known := range start {
		if known.F == nil && known.Arrays == nil || known.Check(problem) != nil {
			continue
		}
		x := problem.Align(known.X)
		outcome, lacking := problem.Complete(x, moea.Outcome{F: known.F, G: known.G, Arrays: known.Arrays, Extra: known.Extra})
		if lacking == nil {
			results = append(results, moea.Solution{Trial: moea.Trial{X: x}, Outcome: outcome, Status: moea.OK})
		}
	}
	return results
}

// A forgetful store withholds the engine's state, whose queue was bred before the latest results.
type forgetful struct{ moea.Store }

func (f forgetful) Load() ([]moea.Solution, moea.Checkpoint, error) {
	solutions, checkpoint, err := f.Store.Load()
	checkpoint.State = nil
	return solutions, checkpoint, err
}
