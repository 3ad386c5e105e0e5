package descent

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/surrogate"
)

// A bound is one side of a constraint or limit.
type bound struct {
	output int
	// side is 1 for a maximum and -1 for a minimum.
	side, at float64
	// unit converts the output to a distance in the box.
	unit, multiplier float64
}

func (b *bound) of(gradients []surrogate.Gradient) surrogate.Gradient {
	return gradients[b.output].Towards(b.side)
}

// The stiffness grows after each round, or two bounds at a sharp angle would never both be met.
const firstStiffness, stiffening = 25, 3

// shareRisk sets the margin at which so many bounds all hold with the confidence.
func (d *Descent) shareRisk(bounds float64) {
	d.margin = math.Sqrt2*math.Erfinv(2*min(math.Pow(d.Confidence, 1/bounds), 1-1e-15)-1) + d.ExtraMargin*math.Sqrt(d.Movable())
}

// addBounds adds those that the design is beyond, or within a long step of. The others would only cost time.
func (d *Descent) addBounds() {
	var gradients []surrogate.Gradient
	for i, limit := range d.Goal.Limits {
		for _, b := range []bound{{output: i, side: 1, at: limit.Max}, {output: i, side: -1, at: limit.Min}} {
			if math.IsInf(b.at, 0) || slices.ContainsFunc(d.bounds, func(other *bound) bool { return other.output == i && other.side == b.side }) {
				continue
			}
			if gradients == nil {
				gradients = d.around.Gradients(d.x, nil)
			}
			g := gradients[i].Towards(b.side)
			grad := make([]float64, len(d.x))
			g.Add(grad, 0, 1)
			// Where the output is flat, the way to the bound is still no longer than the box.
			slope := max(math.Sqrt(linalg.Dot(grad, grad)), math.Abs(g.Unbounded(0)-b.at), g.SD())
			b.unit = 1 / slope
			if slope > 0 && (d.wanted[i] || d.overshoot(&b, g) > -2*longestStep) {
				d.bounds = append(d.bounds, &b)
				d.wanted[i] = true
			}
		}
	}
}

// overshoot returns how far an estimate, with the margin, lies beyond a bound.
func (d *Descent) overshoot(b *bound, g surrogate.Gradient) float64 {
	return b.side*(g.Unbounded(b.side*d.margin)-b.at)*b.unit + d.Clearance
}

// penalty returns the bounds' part of the cost, and adds its gradient to grad.
func (d *Descent) penalty(gradients []surrogate.Gradient, grad []float64) (cost float64) {
	for _, b := range d.bounds {
		g := b.of(gradients)
		if over := d.overshoot(b, g) + b.multiplier; over > 0 {
			cost += d.stiffness * over * over
			g.Add(grad, b.side*d.margin, 2*d.stiffness*over*b.side*b.unit)
		}
	}
	return cost
}

// Bounds returns the number of limits that the design is near.
func (d *Descent) Bounds() int { return len(d.bounds) }

// Tighten ends a round. It reports whether a bound holds the design back, and shares the permitted risk among those that do.
func (d *Descent) Tighten() (pressed bool) {
	d.addBounds()
	if len(d.bounds) == 0 {
		return false
	}
	holding := 0.0
	gradients := d.around.Gradients(d.x, d.wanted)
	for _, b := range d.bounds {
		b.multiplier = max(b.multiplier+d.overshoot(b, b.of(gradients)), 0) / stiffening
		if b.multiplier > 0 {
			holding++
		}
	}
	d.stiffness *= stiffening
	d.shareRisk(max(holding, 1))
	return holding > 0
}

// Retreat returns a place nearby that is inside all bounds, if projecting on each in turn finds any.
func (d *Descent) Retreat() []float64 {
	const passes = 8
	d.addBounds()
	x := slices.Clone(d.x)
	for pass, moved := 0, len(d.bounds) > 0; pass < passes && moved; pass++ {
		moved = false
		gradients := d.around.Gradients(x, d.wanted)
		for _, b := range d.bounds {
			// Going a little too far ends the zigzag between two bounds.
			if d.project(x, b, b.of(gradients), 1.05+0.1*float64(pass)) {
				moved = true
				gradients = d.around.Gradients(x, d.wanted)
			}
		}
	}
	return d.Space.FromFeatures(x)
}

// project moves x some share of the way to a bound that it lies beyond, and reports whether it did.
func (d *Descent) project(x []float64, b *bound, g surrogate.Gradient, share float64) bool {
	over := d.overshoot(b, g)
	if over <= 0 {
		return false
	}
	grad := make([]float64, len(x))
	g.Add(grad, b.side*d.margin, b.side*b.unit)
	for j, v := range x {
		if v <= d.lower[j] && grad[j] > 0 || v >= d.upper[j] && grad[j] < 0 {
			grad[j] = 0
		}
	}
	square := linalg.Dot(grad, grad)
	if !(square > 0) {
		return false
	}
	linalg.Axpy(-share*(over+1e-9)/square, grad, x)
	for j, v := range x {
		x[j] = min(max(v, d.lower[j]), d.upper[j])
	}
	return true
}
