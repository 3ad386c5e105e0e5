package inverse

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// DefaultConfidence is the Confidence of a query that sets none.
const DefaultConfidence = 0.9

// A Query asks for one Pareto design. Set one of Near, Weights and Best, and
// any limits. Values are in the user's units and signs, by name.
type Query struct {
	// Near asks for the design closest to these objective values, each scaled by
	// the front's range. An objective that is left out does not count.
	Near map[string]float64
	// Weights gives the objectives' importances. The answer has the least
	// weighted shortfall from the best value, in the objective where that is
	// largest. An objective that is left out has weight 0.
	Weights map[string]float64
	// Best names the objective to make as good as the limits allow.
	Best string
	// AtLeast and AtMost limit objectives or constraint values.
	AtLeast, AtMost map[string]float64
	// Confidence is the least probability, below 1, with which a predicted
	// design must meet the limits and the constraints. 0 means DefaultConfidence.
	Confidence float64
}

// A Source says whether an answer's values were measured.
type Source string

// The sources of an answer.
const (
	Predicted Source = "predicted"
	Evaluated Source = "evaluated"
)

// An Answer is a design and what to expect of it, in the user's units and signs.
type Answer struct {
	X []float64
	// F and G are the objective and constraint values; FSD and GSD their
	// standard deviations, which are 0 for an evaluated design. For a noisy
	// problem they are estimated means and their deviations, evaluated or not.
	F, FSD, G, GSD []float64
	// PFeasible is the probability that the design meets the constraints and the query's limits.
	PFeasible float64
	Source    Source
	// ID is the evaluation's, if the design is evaluated.
	ID int
	// Note, if not empty, says how the answer falls short of the query.
	Note string
}

// Validate returns an error, with the fix, unless the query suits the problem.
func (q Query) Validate(problem moea.Problem) error {
	kinds := 0
	for _, set := range []bool{len(q.Near) > 0, len(q.Weights) > 0, q.Best != ""} {
		if set {
			kinds++
		}
	}
	if kinds != 1 {
		return errors.New("a query needs exactly one of near, weights and best")
	}
	if !(q.Confidence >= 0 && q.Confidence < 1) {
		return fmt.Errorf("confidence is %v; give a probability above 0 and below 1", q.Confidence)
	}
	outputs := outputNames(problem)
	objectives := outputs[:len(problem.Objectives)]
	if q.Best != "" && !slices.Contains(objectives, q.Best) {
		return fmt.Errorf("best: %q is not an objective; %s", q.Best, suggest.Fix(q.Best, objectives))
	}
	for _, part := range []struct {
		name, kind string
		values     map[string]float64
		known      []string
	}{
		{"near", "an objective", q.Near, objectives},
		{"weights", "an objective", q.Weights, objectives},
		{"at least", "an objective or constraint", q.AtLeast, outputs},
		{"at most", "an objective or constraint", q.AtMost, outputs},
	} {
		for _, name := range slices.Sorted(maps.Keys(part.values)) {
			if !slices.Contains(part.known, name) {
				return fmt.Errorf("%s: %q is not %s; %s", part.name, name, part.kind, suggest.Fix(name, part.known))
			}
			if v := part.values[name]; math.IsNaN(v) || math.IsInf(v, 0) {
				return fmt.Errorf("%s: %s is %v; give a finite number", part.name, name, v)
			}
		}
	}
	return q.checkValues(outputs)
}

func (q Query) checkValues(outputs []string) error {
	total := 0.0
	for _, name := range outputs {
		if total += q.Weights[name]; q.Weights[name] < 0 {
			return fmt.Errorf("weights: %s is %v; give 0 or more (a maximised objective needs no minus sign)", name, q.Weights[name])
		}
		if lower, upper := q.limits(name); lower > upper {
			return fmt.Errorf("%s cannot be at least %v and at most %v", name, lower, upper)
		}
	}
	if len(q.Weights) > 0 && total == 0 {
		return errors.New("weights: all are 0; make at least one positive")
	}
	return nil
}

// limits returns the range that the query allows an output.
func (q Query) limits(name string) (lower, upper float64) {
	lower, upper = math.Inf(-1), math.Inf(1)
	if v, set := q.AtLeast[name]; set {
		lower = v
	}
	if v, set := q.AtMost[name]; set {
		upper = v
	}
	return lower, upper
}

// outputNames lists the objectives, then the constraints.
func outputNames(problem moea.Problem) []string {
	return slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames())
}
