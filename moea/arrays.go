package moea

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
)

// MaxSize is the most values that an array may hold.
const MaxSize = 100_000

// Array returns an output that has so many values, such as a spectrum. An [Output] takes the size of its first result.
func Array(name string, size int) Constraint {
	c := Output(name)
	c.Size = size
	return c
}

// ArrayFunc makes an Evaluator of a function that gives every measured output by name. A number is an array of one value. It may modify x.
type ArrayFunc func(ctx context.Context, x []float64) (map[string][]float64, error)

// Evaluate calls the function on a copy of the design.
func (fn ArrayFunc) Evaluate(ctx context.Context, trial Trial) (Outcome, error) {
	outputs, err := fn(ctx, slices.Clone(trial.X))
	return Outcome{Arrays: outputs}, err
}

// Size returns how many values an output has, or 0 if only a result can tell. The problem of an archive knows every array, once a call has succeeded.
func (p Problem) Size(name string) int {
	if slices.ContainsFunc(p.Objectives, func(o Objective) bool { return o.Name == name }) {
		return 1
	}
	for _, c := range p.Constraints {
		if c.Name == name && !c.Limited() {
			return c.Size
		}
	}
	return 1
}

// ArrayNames returns the outputs that are known to be arrays, measured or not.
func (p Problem) ArrayNames() (names []string) {
	for _, c := range p.Constraints {
		if c.IsArray() {
			names = append(names, c.Name)
		}
	}
	return names
}

// Arrays returns the arrays of an evaluation: those that were measured, and those that formulas make of them. Read them only.
func (p Problem) Arrays(s Solution) map[string][]float64 {
	values, _ := p.withoutSizes().derive(s.X, s.Outcome) // an evaluation that failed has those before the fault
	maps.DeleteFunc(values, func(_ string, values []float64) bool { return len(values) < 2 })
	return values
}

// placeArrays returns the outcome with 0 in the place of each array, and with arrays of one value as numbers.
// It leaves out the arrays that could not be stored, and the error names the first that is wrong.
func (p Problem) placeArrays(outcome Outcome) (_ Outcome, err error) {
	given := outcome.Arrays
	outcome.F, outcome.G = slices.Clone(outcome.F), slices.Clone(outcome.G)
	outcome.Arrays = nil
	measured := p.MeasuredNames()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		values := given[name]
		fault := CheckArray(values)
		if !slices.Contains(measured, name) {
			fault = fmt.Errorf("is none that the problem measures; %s", suggest.Fix(name, measured))
		}
		switch {
		case fault != nil:
			p.place(outcome, name, nil)
		case len(values) == 1:
			p.place(outcome, name, values)
		default:
			p.place(outcome, name, values)
			if outcome.Arrays == nil {
				outcome.Arrays = map[string][]float64{}
			}
			outcome.Arrays[name] = values
		}
		if fault != nil && err == nil {
			err = fmt.Errorf("output %q %w", name, fault)
		}
	}
	return outcome, err
}

// CheckArray returns what is wrong with some values, worded to follow their name.
func CheckArray(values []float64) error {
	at := slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
	switch {
	case len(values) == 0:
		return errors.New("is an empty array")
	case len(values) > MaxSize:
		return fmt.Errorf("has %d values, and an array may have %d; give fewer", len(values), MaxSize)
	case at >= 0 && len(values) == 1:
		return fmt.Errorf("is %v", values[0])
	case at >= 0:
		return fmt.Errorf("holds %v at position %d, counted from 0", values[at], at)
	}
	return nil
}

// checkSize returns an error if the problem gives an output another size.
func (p Problem) checkSize(name string, size int) error {
	want := p.Size(name)
	switch {
	case want == 0 || size == 0 || size == want:
		return nil
	case want > 1:
		return fmt.Errorf("output %q has %s, but its size is %d", name, countOf(size), want)
	case p.Formula(name) != nil:
		return fmt.Errorf("the formula for %q gives %s, where one number is needed; reduce them with min, max, sum or mean", name, countOf(size))
	}
	return fmt.Errorf("output %q has %s, where one number is needed; list it under outputs, and use a formula such as max(%[1]s)", name, countOf(size))
}

func countOf(values int) string {
	if values == 1 {
		return "one value"
	}
	return fmt.Sprint(values, " values")
}
