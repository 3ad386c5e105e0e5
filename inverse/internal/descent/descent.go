// Package descent follows the surrogate's gradients. It serves the learned set, through that the batches, and queries, with another aim for each.
package descent

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// A Problem is what all descents of one kind share.
type Problem struct {
	Surrogate *surrogate.Surrogate
	Space     *moea.Space
	Scale     moea.Scale
	// Goal gives the limits on the outputs, which are to hold together with the probability Confidence, and those on the variables.
	Goal       preference.Goal
	Confidence float64
	// ExtraMargin widens the margin to each limit by so many deviations times the root of the number of variables.
	ExtraMargin float64
	// Clearance is a further margin, as a distance in the unit box.
	Clearance float64
	// Precision ends a descent once its steps gain less than that share of what the deviations add to the aim.
	Precision float64
	// Reach, if positive, is the root mean square of the move that the surrogate is trusted for. The deviations are then taken as constant.
	Reach float64
}

// A Descent moves one design down the surrogate's gradients. Choices stay as they are. Limits enter by the augmented Lagrangian method.
type Descent struct {
	Problem
	// Aim is what to make small, given the scaled objectives and their deviations. It should change about as fast as they do.
	Aim func(z, sd []float64) float64

	around *surrogate.Neighbourhood
	// x holds the design's features, which stay within lower and upper, and within radius of origin if that is positive.
	x, lower, upper, origin []float64
	radius                  float64
	bounds                  []*bound
	// wanted marks the objectives, and the outputs that have a bound.
	wanted []bool
	// margin is the normal score of the quantile that must keep within each bound.
	margin float64
	// stiffness weighs the square of the distance beyond a bound against the aim.
	stiffness float64
	// tolerance is the least gain that a step must make. It is 0 until the aim is known.
	tolerance float64
}

// longestStep bounds a step in any feature.
const longestStep = 0.25

// From starts a descent at a place.
func (g Problem) From(place []float64) *Descent {
	place = slices.Clone(place)
	g.Goal.Confine(place)
	x := g.Space.Features(place)
	d := &Descent{Problem: g, x: x, origin: slices.Clone(x), lower: slices.Clone(x), upper: slices.Clone(x), stiffness: firstStiffness}
	for _, j := range g.Space.Free() {
		if g.Space.Ordered(j) {
			column := g.Space.Column(j)
			d.lower[column], d.upper[column] = g.Goal.Range(j)
		}
	}
	d.radius = g.Reach * math.Sqrt(d.Movable())
	d.around = g.Surrogate.Around(x, g.Reach > 0)
	d.wanted = make([]bool, len(g.Goal.Limits))
	for i := range g.Scale.Ideal {
		d.wanted[i] = true
	}
	d.shareRisk(1)
	d.addBounds()
	return d
}

// Movable returns the number of variables that the descent may change.
func (d *Descent) Movable() (count float64) {
	for j, lower := range d.lower {
		if lower < d.upper[j] {
			count++
		}
	}
	return count
}

// Objectives returns the scaled medians and deviations where the descent stands.
func (d *Descent) Objectives() (z, sd []float64) { return d.scaled(d.around.Gradients(d.x, d.wanted)) }

func (d *Descent) scaled(gradients []surrogate.Gradient) (z, sd []float64) {
	for i, g := range gradients[:len(d.Scale.Ideal)] {
		z = append(z, d.Scale.Of(i, g.At(0)))
		sd = append(sd, ScaledSD(d.Scale, i, g.Estimate))
	}
	return z, sd
}

// ScaledSD is an objective's deviation on a front's scale.
func ScaledSD(scale moea.Scale, objective int, e surrogate.Estimate) float64 {
	return (scale.Of(objective, e.Unbounded(2)) - scale.Of(objective, e.Unbounded(-2))) / 4
}

// Minimize takes steps, with at most so many calls of the surrogate.
func (d *Descent) Minimize(calls int) {
	step := longestStep
	if d.Reach > 0 {
		step = d.Reach
	}
	if d.tolerance == 0 {
		d.tolerance = d.leastGain()
	}
	lbfgs.Problem{Func: d.cost, Lower: d.lower, Upper: d.upper, MaxStep: step, Tolerance: d.tolerance}.Minimize(d.x, calls)
	if away := linalg.Dist(d.x, d.origin); d.radius > 0 && away > d.radius {
		d.x = linalg.Between(d.origin, d.x, d.radius/away)
	}
}

func (d *Descent) leastGain() float64 {
	const rounding = 1e-9
	if d.Precision == 0 {
		return rounding
	}
	z, sd := d.Objectives()
	return max(d.Precision*(d.Aim(z, sd)-d.Aim(z, make([]float64, len(sd)))), rounding)
}

// cost is the aim and the penalties.
func (d *Descent) cost(x, grad []float64) float64 {
	clear(grad)
	gradients := d.around.Gradients(x, d.wanted)
	z, sd := d.scaled(gradients)
	// The aim is cheap beside the surrogate, so its slopes are found by differences.
	slope := func(v *float64) float64 {
		const step = 1e-6
		at := *v
		*v = at + step
		above := d.Aim(z, sd)
		*v = at - step
		below := d.Aim(z, sd)
		*v = at
		return (above - below) / (2 * step)
	}
	for i, g := range gradients[:len(z)] {
		add := func(score, weight float64) { g.Add(grad, score, weight*d.Scale.Slope(i, g.Unbounded(score))) }
		// An estimate that its sign holds back gains nothing by going further, but may come back.
		if byZ := slope(&z[i]); (g.Unbounded(0)-g.At(0))*byZ >= 0 {
			add(0, byZ)
		}
		if bySD := slope(&sd[i]) / 4; bySD != 0 {
			add(2, bySD)
			add(-2, -bySD)
		}
	}
	cost := d.Aim(z, sd) + d.penalty(gradients, grad)
	// A soft wall keeps the steps near the radius, and Minimize cuts off the rest.
	if away := linalg.Dist(x, d.origin); d.radius > 0 && away > d.radius {
		beyond := away/d.radius - 1
		cost += d.radius * beyond * beyond
		linalg.Axpy(2*beyond/away, linalg.Sub(x, d.origin), grad)
	}
	return cost
}

// Place returns where the descent stands. It still needs a Snap.
func (d *Descent) Place() []float64 { return d.Space.FromFeatures(d.x) }

// Land moves the descent to a valid design nearby. Integers and stepped variables then stay as they are rounded.
func (d *Descent) Land(place []float64) {
	d.x = d.Space.Features(place)
	d.around = d.Surrogate.Around(d.x, d.Reach > 0)
	for _, j := range d.Space.Free() {
		if d.Space.Ordered(j) && !math.IsInf(d.Space.Levels(j), 1) {
			column := d.Space.Column(j)
			d.lower[column] = d.x[column]
			d.upper[column] = d.x[column]
		}
	}
}
