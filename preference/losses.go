package preference

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// Near prefers the design closest to these objective values, in the user's units. An objective that is left out does not count.
type Near map[string]float64

// selectionBias is the number of deviations by which a prediction is expected to flatter a design that was chosen for it.
const selectionBias = 0.2

// Goal implements Preference.
func (n Near) Goal(problem moea.Problem, scale moea.Scale) (Goal, error) {
	wish := slices.Repeat([]float64{math.NaN()}, len(problem.Objectives))
	for i, o := range problem.Objectives {
		if v, named := n[o.Name]; named {
			// Beyond this bound only the direction matters, and squares would lose the design's part.
			wish[i] = min(max(scale.Of(i, o.Minimized(v)), -1e6), 1e6)
		}
	}
	return Whole(problem).Towards(wish), check("near", n, "an objective", problem.ObjectiveNames())
}

// Towards returns the goal with the same limits, whose loss is the distance from a scaled point.
func (g Goal) Towards(wish []float64) Goal {
	g.Wish, g.Loss = wish, func(z, sd []float64) float64 {
		squares := 0.0
		for i, v := range wish {
			if !math.IsNaN(v) {
				miss := math.Abs(z[i]-v) + selectionBias*sd[i]
				squares += miss*miss + sd[i]*sd[i]
			}
		}
		return math.Sqrt(squares)
	}
	return g
}

// Weights prefers the design whose largest weighted shortfall from the best value is least. An objective that is left out has weight 0.
type Weights map[string]float64

// softness rounds off the largest shortfall, so that it has a gradient. It moves an answer by about that share of the front.
const softness = 1e-3

// Goal implements Preference.
func (w Weights) Goal(problem moea.Problem, _ moea.Scale) (Goal, error) {
	g, weights := Whole(problem), make([]float64, len(problem.Objectives))
	if err := check("weights", w, "an objective", problem.ObjectiveNames()); err != nil {
		return g, err
	}
	for i, o := range problem.Objectives {
		if weights[i] = w[o.Name]; weights[i] < 0 {
			return g, fmt.Errorf("weights: %s is %v; give 0 or more (a maximised objective needs no minus sign)", o.Name, weights[i])
		}
	}
	heaviest := slices.Max(weights)
	if heaviest == 0 {
		return g, errors.New("weights: all are 0; make at least one positive")
	}
	g.Loss = func(z, sd []float64) float64 {
		largest, sum := math.Inf(-1), 0.0
		for i, weight := range weights {
			if shortfall := weight / heaviest * (z[i] + sd[i]); weight > 0 {
				top := max(largest, shortfall)
				largest, sum = top, sum*math.Exp((largest-top)/softness)+math.Exp((shortfall-top)/softness)
			}
		}
		return largest + softness*math.Log(sum)
	}
	return g, nil
}

// Best prefers the design that is best in the objective of this name.
type Best string

// Goal implements Preference.
func (b Best) Goal(problem moea.Problem, scale moea.Scale) (Goal, error) {
	if err := check("best", map[string]float64{string(b): 1}, "an objective", problem.ObjectiveNames()); err != nil {
		return Goal{}, err
	}
	return Weights{string(b): 1}.Goal(problem, scale)
}

// Func prefers the design for which it is least. It is given the objectives in the user's units and signs,
// one with a target as its distance from that, and should be smooth.
type Func func(f []float64) float64

// Goal implements Preference. The loss is scaled by how much it changes across the front.
func (fn Func) Goal(problem moea.Problem, scale moea.Scale) (Goal, error) {
	g, m := Whole(problem), len(problem.Objectives)
	// doubtful adds the root sum square of the most that a deviation in each objective could cost.
	doubtful := func(z, sd []float64) (loss, doubt float64) {
		at := func(z []float64) float64 { return fn(problem.Signed(scale.Values(z))) }
		loss, moved := at(z), slices.Clone(z)
		for i, v := range z {
			worst := loss
			for _, moved[i] = range []float64{v - sd[i], v + sd[i], v} {
				worst = max(worst, at(moved))
			}
			doubt = math.Hypot(doubt, worst-loss)
		}
		return loss, doubt
	}
	middle := slices.Repeat([]float64{0.5}, m)
	_, unit := doubtful(middle, middle)
	if !(unit > 0 && unit < math.Inf(1)) {
		unit = 1
	}
	g.Loss = func(z, sd []float64) float64 {
		loss, doubt := doubtful(z, sd)
		if math.IsNaN(loss + doubt) {
			return math.Inf(1)
		}
		return (loss + doubt) / (2 * unit)
	}
	return g, nil
}
