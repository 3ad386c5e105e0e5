package moea

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// A KnownDesign is a design to start from. With results it costs no call;
// without (F and G nil) it is evaluated first. If X lacks the context of a call, that is done in every case, at the last level.
//
// One with results may lie outside the bounds or between the steps. It then only
// trains the models: it is never a parent, on the front or an answer. A value that
// misses a bound or a step only by rounding error is moved onto it.
//
// NaN stands for an output that the evaluation failed to give. The others then train their models.
type KnownDesign struct {
	X, F, G []float64
	// Arrays is as in an Outcome.
	Arrays map[string][]float64
	// Extra holds its other outputs and its labels, which its result keeps even if that is still to come.
	Extra map[string]json.RawMessage
}

func (k KnownDesign) evaluated() bool { return k.F != nil || k.G != nil || k.Arrays != nil }

// Check returns an error, naming the variable or output, unless a run of the problem can start from k.
func (k KnownDesign) Check(problem Problem) error {
	if !k.evaluated() && len(k.X) == problem.Designed() {
		problem = problem.OfDesigns()
	}
	k.X = problem.Align(k.X)
	if !k.evaluated() {
		return problem.Check(k.X)
	}
	if err := problem.Domain().CheckImported(k.X); err != nil {
		return err
	}
	if outcome, err := problem.Complete(k.X, Outcome{F: k.F, G: k.G, Arrays: k.Arrays}); len(outcome.Partial)+len(outcome.Arrays) == 0 {
		return err
	}
	return nil
}

func checkStart(problem Problem, start []KnownDesign) error {
	for i, known := range start {
		if err := known.Check(problem); err != nil {
			return fmt.Errorf("starting design %d: %w", i+1, err)
		}
	}
	return nil
}

// importStart records the known results that the archive lacks. A design that
// comes again with other results is recorded again, since either may be the right one.
func (e *Engine) importStart() error {
	if !slices.ContainsFunc(e.config.Start, KnownDesign.evaluated) {
		return nil
	}
	problem := e.config.Problem
	held := map[DesignKey][]map[string]float64{}
	keyOf := func(x []float64) DesignKey {
		x = problem.Align(x)
		if len(x) == len(problem.Variables) {
			e.archive.space.DropAbsent(x)
		}
		return ExactKey(x)
	}
	for _, s := range slices.Concat(e.archive.solutions, e.aside) {
		if s.Status == OK || s.Partial != nil {
			held[keyOf(s.X)] = append(held[keyOf(s.X)], problem.measuredBy(s))
		}
	}
	for _, known := range e.config.Start {
		known.X = e.config.Problem.Align(known.X)
		key := keyOf(known.X)
		outcome := Outcome{F: known.F, G: known.G, Arrays: known.Arrays, Extra: known.Extra}
		if !known.evaluated() {
			continue
		}
		complete, _ := problem.Complete(known.X, outcome) // one that lacks an output still has the others
		values := problem.measuredBy(Solution{Outcome: complete})
		same := func(other map[string]float64) bool { return maps.Equal(other, values) }
		if at := slices.IndexFunc(held[key], same); at >= 0 {
			if problem.Noisy { // measurements that happen to agree each count
				held[key] = slices.Delete(held[key], at, at+1)
			}
			continue
		}
		if !problem.Noisy {
			if len(held[key]) > 0 {
				(&Generation{engine: e}).Note("a starting design repeats an earlier one with other results; the models learn from both")
			}
			held[key] = append(held[key], values)
		}
		var trial Trial
		if e.config.Problem.Check(known.X) != nil {
			trial = e.issue(new(e.planOf(Trial{X: known.X, Operator: ImportedOperator})))
		} else {
			trial, _ = e.Submit(known.X, ImportedOperator) // it refuses only what Check does
		}
		if _, err := e.Tell(trial.ID, Report{Outcome: outcome}); err != nil {
			return err
		}
	}
	return nil
}

// addStart adds the baseline and the known designs that await evaluation, as they were given but for rounding error.
func (b *batch) addStart() {
	e := b.engine
	add := func(design []float64, operator string) {
		for _, x := range e.config.Problem.callsOf(design) {
			x = e.config.Problem.Align(x)
			if !e.known(e.keyOf(x)) && !slices.ContainsFunc(e.state.Rounded, func(asked []float64) bool { return slices.Equal(asked, x) }) {
				b.accept(e.planOf(Trial{X: x, Operator: operator}))
			}
		}
	}
	if x := e.config.Problem.BaselineDesign(); x != nil {
		add(x, BaselineOperator)
	}
	for _, known := range e.config.Start {
		if !known.evaluated() {
			add(known.X, StartOperator)
		}
	}
}

// measuredBy returns the values of an evaluation by name, even if it is voided. An array has a checksum.
func (p Problem) measuredBy(s Solution) map[string]float64 {
	values := p.Measurements(s.Outcome)
	for name, array := range s.Arrays {
		values[fmt.Sprint(name, ExactKey(array))] = 0
	}
	if !voided(s) {
		return values
	}
	for _, name := range p.MeasuredNames() {
		if value, is := record.Outputs(s.Extra).Number(name); is {
			values[name] = value
		}
	}
	return values
}
