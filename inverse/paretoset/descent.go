package paretoset

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/surrogate"
)

// A descent moves one anchor down the surrogate's gradients. Choices stay as they are.
type descent struct {
	*Lesson
	loss  func(z []float64) float64
	units []float64
	start []float64
	// origin holds the start's features, and radius the distance from there that the surrogate is trusted for.
	origin    []float64
	radius    float64
	gradients func(features []float64) []surrogate.Gradient
}

const (
	// calls bounds the gradients of one descent. The next training goes on from where it ends.
	calls = 10
	// Beyond a limit, the loss rises by steepness for each range of that output. The corner is rounded over limitWidth.
	steepness, limitWidth = 10, 0.002
	// margin is the number of deviations that an anchor keeps from a limit.
	margin = 0.5
)

// leastSuccess is the chance of a result below which an anchor turns back.
const leastSuccess = 0.8

// run returns the valid design where the descent ends, and the root mean square of its move, which is at most about reach.
func (d *descent) run(reach float64) (place []float64, move float64) {
	space := d.Archive.Space()
	d.start = slices.Clone(d.start)
	d.Goal.Confine(d.start)
	d.origin = space.Features(d.start)
	features, lower, upper, movable := slices.Clone(d.origin), slices.Clone(d.origin), slices.Clone(d.origin), 0.0
	for _, j := range space.Free() {
		if space.Ordered(j) {
			at := space.Column(j)
			if lower[at], upper[at] = d.Goal.Range(j); lower[at] < upper[at] {
				movable++
			}
		}
	}
	if movable == 0 {
		return d.start, 0
	}
	d.gradients = d.Surrogate.Around(d.origin)
	d.radius = reach * math.Sqrt(movable)
	lbfgs.Problem{Func: d.cost, Lower: lower, Upper: upper, MaxStep: reach, Tolerance: 1e-5}.Minimize(features, calls)
	for share := min(1, d.radius/linalg.Dist(features, d.origin)); share > 0.1; share /= 2 {
		place = space.FromFeatures(linalg.Between(d.origin, features, share))
		if space.Snap(place) && d.Surrogate.Success(place) >= leastSuccess {
			return place, linalg.Dist(space.Features(place), d.origin) / math.Sqrt(movable)
		}
	}
	return d.start, 0
}

func (d *descent) cost(features, grad []float64) float64 {
	clear(grad)
	outputs, z := d.gradients(features), make([]float64, len(d.Scale.Ideal))
	for i := range z {
		z[i] = d.Scale.Of(i, outputs[i].At(0))
	}
	cost := d.loss(z)
	for i, at := range z {
		// The loss is cheap beside the surrogate, so its slopes are found by differences.
		const step = 1e-7
		z[i] += step
		if g := outputs[i]; g.At(0) == g.Unbounded(0) {
			g.Add(grad, 0, (d.loss(z)-cost)/step*d.Scale.Slope(i, g.At(0)))
		}
		z[i] = at
	}
	for i, limit := range d.Goal.Limits {
		for k, bound := range [2]float64{limit.Min, limit.Max} {
			side := float64(2*k - 1)
			if over := side * (outputs[i].Unbounded(side*margin) - bound) * d.units[i] / limitWidth; over > -30 {
				cost += steepness * limitWidth * (max(over, 0) + math.Log1p(math.Exp(-math.Abs(over))))
				outputs[i].Add(grad, side*margin, steepness*side*d.units[i]/(1+math.Exp(-over)))
			}
		}
	}
	// A soft wall keeps the steps near the radius, and run cuts off the rest.
	away := linalg.Dist(features, d.origin)
	if beyond := away/d.radius - 1; beyond > 0 {
		cost += d.radius * beyond * beyond
		linalg.Axpy(2*beyond/away, linalg.Sub(features, d.origin), grad)
	}
	return cost
}
