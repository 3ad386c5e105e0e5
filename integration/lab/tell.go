package lab

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A Result is what came of one experiment.
type Result struct {
	// ID is the suggested design's, or 0 for an experiment that has none.
	ID int
	// X is the design as it was really made. With an ID, nil means as suggested.
	X []float64
	// Context holds, by name, the case's values and the level in which a design that is as suggested was really tried.
	// It needs an ID and no X, and whatever it lacks is as suggested too.
	Context map[string]float64
	moea.Outcome
	// Failure, if not empty, says why the experiment gave no values, or only its Partial ones. Without
	// it, NaN stands for a value that is still to come: the result is then incomplete, until it is told with that. An array that is still to come is left out.
	Failure string
}

// An Effect is what telling a result did.
type Effect int

// The effects of a result.
const (
	Recorded Effect = iota // it is new to the run
	Replaced               // it took the place of another, which is kept aside
	Known                  // the run has it already
	SetAside               // the run has it already, and it stays retracted
	Begun                  // it is new to the run, and lacks some values
)

// A Receipt says what became of one result.
type Receipt struct {
	ID     int
	Effect Effect
	// Altered says that the design is not as it was suggested.
	Altered bool
	// Scaled says that its rounded shares were scaled to add up.
	Scaled bool
	// Outside says why the problem does not allow the design, if so. A success then
	// only trains the models, and a failure is recorded at the nearest allowed design.
	Outside error
}

// ErrConflict is wrapped in a ResultError to say that the run has another result for the same experiment.
var ErrConflict = errors.New("the run has another result")

// A ResultError locates the result for which Tell refused all.
type ResultError struct {
	// Index is the result's position in the list.
	Index int
	Err   error
}

func (e *ResultError) Error() string { return fmt.Sprintf("result %d: %v", e.Index+1, e.Err) }
func (e *ResultError) Unwrap() error { return e.Err }

// Tell records results in the run file at path, and returns a receipt for each.
// Telling a result again adds nothing. One that conflicts with the run's is
// refused, unless replace is set. After an error nothing has changed.
//
// A result without an ID is matched by its design. If that design has another
// result, it is a conflict, unless the problem is noisy or that other result is told too.
func Tell(path string, results []Result, replace bool) ([]Receipt, error) {
	editor := runfile.Edit(path)
	defer editor.Close()
	return TellThrough(editor, results, replace)
}

// TellThrough is Tell for a program that tells results one at a time, and would otherwise read the whole run for each.
func TellThrough(editor *runfile.Editor, results []Result, replace bool) ([]Receipt, error) {
	t := &telling{replace: replace, receipts: make([]Receipt, len(results))}
	err := editor.Amend(func(run runfile.Run) (runfile.Amendment, error) {
		t.problem, t.space, t.trialIndex = run.Problem, moea.NewSpace(run.Problem), newTrialIndex(run)
		t.sizes = newSizes(run, results, replace)
		err := t.plan(results)
		return t.change, err
	})
	if err != nil {
		return nil, err
	}
	return t.receipts, nil
}

// A telling is the work of one call of Tell.
type telling struct {
	*trialIndex
	problem  moea.Problem
	space    *moea.Space
	sizes    *sizes
	replace  bool
	change   runfile.Amendment
	receipts []Receipt
}

func (t *telling) plan(results []Result) error {
	told, about, first := make([]moea.Solution, len(results)), make([]*entry, len(results)), map[int]int{}
	for i, r := range results {
		var err error
		if about[i] = t.entry(r.ID); r.ID != 0 && about[i] == nil {
			err = fmt.Errorf("the run has no design with the id %d; an experiment that was not suggested takes no id", r.ID)
		} else if r.X, err = t.call(r, about[i]); err == nil {
			r.X, t.receipts[i].Scaled = t.unround(t.problem.Align(r.X), about[i])
			told[i], t.receipts[i].Outside, err = t.solution(r, about[i])
		}
		if err != nil {
			return &ResultError{i, err}
		}
		if twin, seen := first[r.ID]; seen {
			if why := difference(t.problem, told[twin], told[i]); why != "" {
				return &ResultError{i, fmt.Errorf("the id %d comes twice (%s); if this is a repeat of the experiment, leave out its id", r.ID, why)}
			}
		} else if r.ID != 0 {
			first[r.ID], about[i].claimed = i, true
		}
	}
	// The surer matches are made first, so that the order of the results does not matter.
	for _, matches := range []func(*entry, moea.Solution) bool{
		func(e *entry, s moea.Solution) bool {
			return e.Status != "" && difference(t.problem, e.Solution, s) == ""
		},
		func(e *entry, s moea.Solution) bool { return e.Status == "" || e.continuedBy(t.problem, s) },
		func(e *entry, s moea.Solution) bool {
			return !t.problem.Noisy && e.Reason == "" && e.Status == moea.OK && s.Status == moea.OK
		},
	} {
		for i, s := range told {
			if about[i] == nil {
				about[i] = t.claim(s.X, func(e *entry) bool { return matches(e, s) })
			}
		}
	}
	for i, s := range told {
		if twin, seen := first[results[i].ID]; seen && twin != i {
			t.receipts[i] = Receipt{ID: results[i].ID, Effect: Known}
		} else if err := t.enter(s, about[i], &t.receipts[i]); err != nil {
			return &ResultError{i, err}
		}
	}
	return nil
}

// call returns a result's X or, if it has a Context, the suggested design in that.
func (t *telling) call(r Result, e *entry) ([]float64, error) {
	if len(r.Context) == 0 {
		return r.X, nil
	}
	if e == nil || r.X != nil {
		return nil, errors.New("a result with a Context needs an ID and no X; otherwise X ends in the case's values and the level")
	}
	if e.X == nil {
		return nil, fmt.Errorf("the design with the id %d no longer fits the problem; give it in full", e.ID)
	}
	x, names := slices.Clone(e.X), t.problem.VariableNames()
	for _, name := range slices.Sorted(maps.Keys(r.Context)) {
		j := slices.Index(names, name)
		if j < t.problem.Designed() {
			return nil, fmt.Errorf("%q is neither a key of the cases nor the fidelity", name)
		}
		x[j] = r.Context[name]
	}
	return x, nil
}

// unround returns a told design with the digits that its mixtures need: those that
// a spreadsheet cut from a design of the run, or else by scaling the shares.
func (t *telling) unround(x []float64, e *entry) (_ []float64, scaled bool) {
	design, scaled := t.problem.Domain().Unround(x)
	if !scaled {
		return x, false
	}
	candidates := []*entry{e}
	if e == nil {
		candidates = t.like(x)
	}
	for _, held := range candidates {
		if sameValues(held.X, x) {
			return held.X, false
		}
	}
	return design, true
}

// solution returns a result as the run can hold it, and why its design is not allowed, if so.
func (t *telling) solution(r Result, e *entry) (s moea.Solution, outside, err error) {
	s = moea.Solution{Trial: moea.Trial{X: slices.Clone(r.X), Operator: moea.ImportedOperator}.Classified(), Outcome: r.Outcome, Status: moea.OK}
	if e != nil && r.X == nil {
		s.X = e.X
	} else if e != nil && sameValues(e.X, r.X) {
		s.X = e.X // with the digits that a spreadsheet dropped
	}
	if err := t.sizes.check(s.X, r); err != nil {
		return s, nil, err
	}
	if r.Failure != "" {
		s.F, s.G, s.Status, s.Error = nil, nil, moea.Failed, r.Failure
		if s.Partial == nil && s.Arrays != nil {
			s.Partial = map[string]float64{}
		}
	} else if len(s.X) == len(t.problem.Variables) {
		infinite := slices.ContainsFunc(slices.Concat(s.F, s.G), func(v float64) bool { return math.IsInf(v, 0) })
		if s.Outcome, err = t.problem.Complete(s.X, s.Outcome); err != nil && (len(s.Partial)+len(s.Arrays) == 0 || infinite) {
			return s, nil, err
		} else if err != nil {
			s.Status, s.Error = moea.Incomplete, t.problem.Lacking(s.Outcome, err)
		}
	}
	if outside = t.problem.Check(s.X); outside == nil {
		return s, nil, nil
	}
	// The limits on a design to learn from serve for a failure too, which has no values of its own.
	plain := moea.Problem{Variables: t.problem.Variables, Objectives: []moea.Objective{{}}}
	if err := (moea.KnownDesign{X: s.X, F: []float64{0}}).Check(plain); err != nil || !s.Status.Failure() || s.Partial != nil {
		return s, outside, err
	}
	s.Error += fmt.Sprintf(" (as made: %v)", outside)
	if s.X = t.space.Decode(t.space.Encode(s.X)); t.problem.Lost() != nil || t.problem.Check(s.X) != nil {
		return s, outside, outside
	}
	return s, outside, nil
}

// enter adds to the change what a solution means for its entry, which is nil for a new experiment.
func (t *telling) enter(s moea.Solution, e *entry, receipt *Receipt) error {
	if s.Status == moea.Incomplete {
		receipt.Effect = Begun
	}
	if e == nil {
		s.ID, s.Log, receipt.ID = t.nextID, toldLog, t.nextID
		t.nextID++
		t.change.Record = append(t.change.Record, s)
		return nil
	}
	s.Trial = moea.Trial{ID: e.ID, X: s.X, Operator: e.Operator, Origin: e.Origin, Cost: e.Cost, Retry: e.Retry}
	s.Log = toldLog
	receipt.ID = e.ID
	s.Extra = moea.WithLabels(s.Extra, e.Labels)
	if e.continuedBy(t.problem, s) && difference(t.problem, e.Solution, s) != "" {
		t.change.Record = append(t.change.Record, e.continued(t.problem, s))
		if t.change.Record[len(t.change.Record)-1].Status == moea.OK {
			receipt.Effect = Recorded
		}
		return nil
	}
	if e.Status == "" {
		if receipt.Altered = !sameValues(e.X, s.X); e.Reason == moea.Withdrawn {
			t.change.Restore = append(t.change.Restore, e.ID) // it was made after all
		}
		t.change.Record = append(t.change.Record, s)
		return nil
	}
	switch why := difference(t.problem, e.Solution, s); {
	case e.Reason == "" && (why == "" || s.Status == moea.Incomplete && agrees(t.problem, e.Solution, s, true)):
		receipt.Effect = Known
	case why == "":
		receipt.Effect = SetAside
	case !t.replace:
		return fmt.Errorf("%w for the id %d (%s)", ErrConflict, e.ID, why)
	default:
		if receipt.Effect = Replaced; e.Reason == "" {
			t.change.SetAside = append(t.change.SetAside, moea.Aside{Solution: e.Solution, Reason: moea.Replaced})
		}
		t.change.Record = append(t.change.Record, s)
	}
	return nil
}
