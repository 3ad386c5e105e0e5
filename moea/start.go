package moea

import (
	"fmt"
	"slices"
)

// A KnownDesign is a design to start from. With results it costs no call;
// without (F and G nil) it is evaluated first.
type KnownDesign struct {
	X, F, G []float64
}

func (k KnownDesign) evaluated() bool { return k.F != nil || k.G != nil }

func checkStart(problem Problem, start []KnownDesign) error {
	space, first := NewSpace(problem), map[DesignKey]int{}
	for i, known := range start {
		err := problem.Check(known.X)
		if err == nil && known.evaluated() {
			err = problem.CheckOutcome(Outcome{F: known.F, G: known.G})
		}
		if err != nil {
			return fmt.Errorf("starting design %d: %w", i+1, err)
		}
		if !known.evaluated() {
			continue
		}
		key := KeyOf(space.Encode(known.X))
		if twin, seen := first[key]; !seen {
			first[key] = i
		} else if !slices.Equal(start[twin].F, known.F) || !slices.Equal(start[twin].G, known.G) {
			return fmt.Errorf("starting designs %d and %d are the same but have different results; keep one", twin+1, i+1)
		}
	}
	return nil
}

// importStart records the known results that the archive lacks.
func (e *Engine) importStart() error {
	for _, known := range e.config.Start {
		if !known.evaluated() {
			continue
		}
		if held, found := e.archive.Find(known.X); found && held.Status == OK {
			continue
		}
		trial, err := e.Submit(known.X, ImportedOperator)
		if err != nil {
			return err
		}
		if _, err := e.Tell(trial.ID, Report{Outcome: Outcome{F: known.F, G: known.G}}); err != nil {
			return err
		}
	}
	return nil
}

// addStart adds the known designs that await evaluation, exactly as they were given.
func (b *batch) addStart() {
	e := b.engine
	for _, known := range e.config.Start {
		if known.evaluated() {
			continue
		}
		if key := e.keyOf(known.X); !e.known(key) {
			e.planned[key] = true
			b.trials = append(b.trials, Trial{X: slices.Clone(known.X), Operator: StartOperator})
		}
	}
}
