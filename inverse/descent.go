package inverse

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lbfgs"
	"github.com/paretogen/paretogen/internal/linalg"
)

// A descent moves one design down the forward model's gradients, towards a
// target for its weighted objectives. Constraints and limits enter by the
// augmented Lagrangian method.
type descent struct {
	*inquiry
	// x holds the design's features, which stay within lower and upper.
	x, lower, upper []float64
	target          []float64
	// slack marks the objectives that the target does not pull. They get a weak pull of their own.
	slack  []bool
	fences []*fence
	// exact makes beating the target count as a miss.
	exact bool
	// margin is the number of deviations that an output keeps from its fence.
	margin float64
}

// A fence is one side of a constraint or limit.
type fence struct {
	output int
	// side is 1 for a maximum and -1 for a minimum.
	side, at float64
	// unit converts the output to a distance in the box.
	unit, multiplier float64
}

// The weights in a descent's cost, beside the squared miss of its target.
const (
	// stiffness weighs the square of the distance beyond a fence.
	stiffness = 3
	// varianceWeight is below doubtWeight, so that a descent explores a little more than is accepted.
	varianceWeight = 1.5
	// sideWeight is the pull of the objectives that have slack.
	sideWeight = 0.005
)

func (s *inquiry) newDescent(start *contender) *descent {
	space := s.archive.Space()
	d := &descent{inquiry: s, x: space.Features(start.u), target: make([]float64, len(start.z)), margin: normalQuantile(s.goal.confidence) + 0.1}
	d.exact = s.goal.wish != nil && s.goal.partial()
	d.lower, d.upper = slices.Clone(d.x), slices.Clone(d.x)
	for _, w := range s.goal.weight {
		d.slack = append(d.slack, w == 0)
	}
	at := 0
	for _, j := range space.Free() {
		if !space.Ordered(j) {
			at += int(space.Levels(j))
			continue
		}
		d.lower[at], d.upper[at] = 0, 1
		at++
	}
	d.raiseFences(s.forecaster.estimates([][]float64{start.u})[0])
	return d
}

// raiseFences adds those that the design is near or beyond. The others would only cost time.
func (d *descent) raiseFences(outputs []Estimate) {
	for i, limit := range d.goal.limits {
		for _, f := range []fence{{output: i, side: 1, at: limit.Max}, {output: i, side: -1, at: limit.Min}} {
			if f.side*(outputs[i].At(f.side*(d.margin+2))-f.at) < -0.01*d.forecaster.span[i] ||
				slices.ContainsFunc(d.fences, func(g *fence) bool { return g.output == i && g.side == f.side }) {
				continue
			}
			grad := make([]float64, len(d.x))
			d.forecaster.tangent(i, d.x).AddGradient(grad, 0, 1)
			if slope := max(math.Sqrt(linalg.Dot(grad, grad)), 1e-3*d.forecaster.span[i]); slope > 0 {
				f.unit = 1 / slope
				d.fences = append(d.fences, &f)
			}
		}
	}
}

// overshoot returns how far an estimate, with the margin, lies beyond a fence.
func (d *descent) overshoot(f *fence, t Tangent) float64 {
	return f.side * (t.At(f.side*d.margin) - f.at) * f.unit
}

// cost is the squared miss of the target, the variance and the fences' penalties.
func (d *descent) cost(x, grad []float64) (cost float64) {
	clear(grad)
	tangents := make([]Tangent, len(d.target))
	for i, w := range d.goal.weight {
		t, span := d.forecaster.tangent(i, x), d.scale.span[i]
		tangents[i] = t
		z := d.scale.of(i, t.At(caution))
		if d.slack[i] {
			cost += sideWeight * z
			t.AddGradient(grad, caution, sideWeight/span)
		}
		if w == 0 {
			continue
		}
		if miss := w*z - d.target[i]; miss > 0 || d.exact {
			cost += miss * miss
			t.AddGradient(grad, caution, 2*miss*w/span)
		}
		sd := w * t.SD() / span
		cost += varianceWeight * sd * sd
		t.AddGradient(grad, 2, varianceWeight*sd*w/span/2)
		t.AddGradient(grad, -2, -varianceWeight*sd*w/span/2)
	}
	for _, f := range d.fences {
		var t Tangent
		if f.output < len(tangents) {
			t = tangents[f.output]
		} else {
			t = d.forecaster.tangent(f.output, x)
		}
		if over := d.overshoot(f, t) + f.multiplier; over > 0 {
			cost += stiffness * over * over
			t.AddGradient(grad, f.side*d.margin, 2*stiffness*over*f.side*f.unit)
		}
	}
	return cost
}

func (d *descent) minimize(calls int) {
	lbfgs.Problem{Func: d.cost, Lower: d.lower, Upper: d.upper, MaxStep: 0.25, Tolerance: 1e-11}.Minimize(d.x, calls)
}

// objectives returns the design's scaled objectives, as cost sees them.
func (d *descent) objectives() []float64 {
	z := make([]float64, len(d.target))
	for i := range z {
		z[i] = d.scale.of(i, d.forecaster.tangent(i, d.x).At(caution))
	}
	return z
}

// updateMultipliers also shares the permitted risk among the fences that hold the design back.
func (d *descent) updateMultipliers() {
	holding := 0.0
	for _, f := range d.fences {
		if f.multiplier = max(f.multiplier+d.overshoot(f, d.forecaster.tangent(f.output, d.x)), 0); f.multiplier > 0 {
			holding++
		}
	}
	d.margin = normalQuantile(math.Pow(d.goal.confidence, 1/max(holding, 1))) + 0.1
}

// pressed reports whether a fence holds the design back.
func (d *descent) pressed() bool {
	return slices.ContainsFunc(d.fences, func(f *fence) bool {
		return f.multiplier > 0 || d.overshoot(f, d.forecaster.tangent(f.output, d.x)) > 0
	})
}

// extraRounds is the allowance for fences, whose multipliers need a round to settle.
func (d *descent) extraRounds() int { return min(len(d.fences), 1) }

// land enters the valid design nearest to where the descent stands, and returns
// it, or nil. Integers and stepped variables stay as they are rounded.
func (d *descent) land() *contender {
	space := d.archive.Space()
	c := d.enter([][]float64{space.FromFeatures(d.x)}, nil)[0]
	if c == nil {
		return nil
	}
	d.x = space.Features(c.u)
	for _, j := range space.Free() {
		if space.Ordered(j) && !math.IsInf(space.Levels(j), 1) {
			at := space.Column(j)
			d.lower[at], d.upper[at] = d.x[at], d.x[at]
		}
	}
	if c.point != nil || c.probability >= d.goal.confidence {
		return c
	}
	d.raiseFences(c.outputs)
	return d.enter([][]float64{space.FromFeatures(d.retreat())}, nil)[0]
}

// retreat returns features nearby that are inside all fences, if projecting on each in turn finds any.
func (d *descent) retreat() []float64 {
	x, grad := slices.Clone(d.x), make([]float64, len(d.x))
	for pass, moved := 0, true; pass < 8 && moved; pass++ {
		moved = false
		for _, f := range d.fences {
			t := d.forecaster.tangent(f.output, x)
			over := d.overshoot(f, t)
			if over <= 0 {
				continue
			}
			clear(grad)
			t.AddGradient(grad, f.side*d.margin, f.side*f.unit)
			for j, v := range x {
				if v <= d.lower[j] && grad[j] > 0 || v >= d.upper[j] && grad[j] < 0 {
					grad[j] = 0
				}
			}
			if square := linalg.Dot(grad, grad); square > 0 {
				// Going a little too far ends the zigzag between two fences.
				linalg.Axpy(-(1.05+0.1*float64(pass))*(over+1e-9)/square, grad, x)
				moved = true
			}
			for j, v := range x {
				x[j] = min(max(v, d.lower[j]), d.upper[j])
			}
		}
	}
	return x
}
