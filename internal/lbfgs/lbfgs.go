// Package lbfgs minimises a smooth function within bounds, with a fixed limit
// on its evaluations. gonum's optimisers have no bounds.
package lbfgs

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Problem is a function to minimise over a box.
type Problem struct {
	// Func returns the value at x and fills grad. It returns +Inf or NaN where it has no value.
	Func         func(x, grad []float64) float64
	Lower, Upper []float64
	// MaxStep limits how far any coordinate moves in one step.
	MaxStep float64
	// Tolerance ends the search after two steps in a row that each gain no more than this.
	Tolerance float64
}

const (
	history        = 8    // the pairs of steps and gradient changes that are kept
	sufficientGain = 1e-4 // Armijo's constant
	paceCalls      = 5    // the evaluations over which a race's pace is taken
)

// Minimize improves x in place with at most calls evaluations, by projected
// L-BFGS with backtracking, and returns the value there.
func (p Problem) Minimize(x []float64, calls int) float64 { return p.Race(x, calls, math.Inf(1)) }

// Race is Minimize, but gives up once the pace of the latest evaluations,
// kept up through all that remain, would not bring the value below rival.
func (p Problem) Race(x []float64, calls int, rival float64) float64 {
	n := len(x)
	for i := range x {
		x[i] = min(max(x[i], p.Lower[i]), p.Upper[i])
	}
	grad, next, nextGrad := make([]float64, n), make([]float64, n), make([]float64, n)
	value := p.Func(x, grad)
	if !(value < math.Inf(1)) {
		return math.Inf(1)
	}
	var pairs []pair
	var trail []float64 // the value reached with each number of evaluations
	for used, idle := 1, 0; used < calls && idle < 2; {
		for len(trail) < used {
			trail = append(trail, value)
		}
		if used > paceCalls && value-(trail[used-1-paceCalls]-value)/paceCalls*float64(calls-used) > rival {
			break
		}
		direction := p.direction(x, grad, pairs)
		longest := 0.0
		for _, d := range direction {
			longest = max(longest, math.Abs(d))
		}
		if !(longest > 0) {
			break
		}
		length := p.MaxStep / longest
		if len(pairs) > 0 {
			length = min(length, 1)
		}
		for {
			if used++; used > calls || length*longest < 1e-12 {
				return value
			}
			slope := 0.0
			for i := range x {
				next[i] = min(max(x[i]+length*direction[i], p.Lower[i]), p.Upper[i])
				slope += grad[i] * (next[i] - x[i])
			}
			reached := p.Func(next, nextGrad)
			if reached <= value+sufficientGain*min(slope, 0) {
				if idle++; value-reached > p.Tolerance {
					idle = 0
				}
				value = reached
				break
			}
			// The minimum of the parabola through both values, kept within reason.
			shrink := -slope / (2 * (reached - value - slope))
			if !(shrink > 0.1) {
				shrink = 0.1
			}
			length *= min(shrink, 0.5)
		}
		pairs = remember(pairs, x, next, grad, nextGrad)
		copy(x, next)
		copy(grad, nextGrad)
	}
	return value
}

type pair struct {
	step, change []float64
	curvature    float64 // step . change
}

func remember(pairs []pair, x, next, grad, nextGrad []float64) []pair {
	step, change := slices.Clone(next), slices.Clone(nextGrad)
	for i := range step {
		step[i] -= x[i]
		if change[i] -= grad[i]; step[i] == 0 {
			change[i] = 0 // a coordinate held at a bound says nothing of the curvature along the step
		}
	}
	curvature := linalg.Dot(step, change)
	if !(curvature > 1e-10*math.Sqrt(linalg.Dot(step, step)*linalg.Dot(change, change))) {
		return pairs
	}
	pairs = append(pairs, pair{step, change, curvature})
	return pairs[max(0, len(pairs)-history):]
}

// direction applies the two-loop recursion to the coordinates that no bound holds.
func (p Problem) direction(x, grad []float64, pairs []pair) []float64 {
	d := make([]float64, len(x))
	linalg.Axpy(-1, grad, d)
	hold := func() {
		for i := range d {
			if x[i] == p.Lower[i] && grad[i] >= 0 || x[i] == p.Upper[i] && grad[i] <= 0 {
				d[i] = 0
			}
		}
	}
	hold()
	if len(pairs) == 0 {
		return d
	}
	weights := make([]float64, len(pairs))
	for k, q := range slices.Backward(pairs) {
		weights[k] = linalg.Dot(q.step, d) / q.curvature
		linalg.Axpy(-weights[k], q.change, d)
	}
	last := pairs[len(pairs)-1]
	scale := last.curvature / linalg.Dot(last.change, last.change)
	for i := range d {
		d[i] *= scale
	}
	for k, q := range pairs {
		linalg.Axpy(weights[k]-linalg.Dot(q.change, d)/q.curvature, q.step, d)
	}
	hold()
	return d
}
