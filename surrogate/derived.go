package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A derivation gives an output from the design and other outputs, with no model of its own:
// that of a formula, or the distance from a target, which has a kink where the output itself is smooth.
type derivation struct {
	output int
	inputs []int
	value  func(x, inputs []float64) float64
	bounds *output // nil unless it is a distance
}

// derivationsOf lists each after those that it reads.
func derivationsOf(problem moea.Problem) (all []derivation) {
	m := len(problem.Objectives)
	for _, formula := range problem.OrderedFormulas() {
		var inputs []int
		var signs []float64
		for _, name := range formula.Reads() {
			input, sign := problem.Locate(name)
			inputs, signs = append(inputs, input), append(signs, sign)
		}
		add := func(output int, sign float64) {
			all = append(all, derivation{output: output, inputs: inputs, value: func(x, inputs []float64) float64 {
				inputs = slices.Clone(inputs)
				linalg.Scale(inputs, signs)
				return sign * formula.Value(x, inputs)
			}})
		}
		if i, sign := problem.Locate(formula.Name()); i < m {
			add(i, sign)
		}
		for k, limit := range problem.Limits() {
			if limit.Name == formula.Name() {
				add(m+k, 1)
			}
		}
	}
	for i, o := range problem.Objectives {
		if input, _ := problem.Locate(o.Name); o.Targeted {
			distance := func(_, inputs []float64) float64 { return o.Minimized(inputs[0]) }
			all = append(all, derivation{output: i, inputs: []int{input}, value: distance, bounds: &output{high: math.Inf(1)}})
		}
	}
	return all
}

// estimate takes the value at the inputs' medians. Its variance adds up what a deviation in each input does to that.
func (d derivation) estimate(x []float64, inputs []Estimate) Estimate {
	values := At(inputs, 0)
	e, variance := Estimate{mean: d.value(x, values), output: d.bounds}, 0.0
	for k, input := range inputs {
		median, squares, sides := values[k], 0.0, 0.0
		for _, z := range []float64{-1, 1} {
			values[k] = input.At(z)
			if change := d.value(x, values) - e.mean; math.Abs(change) < math.Inf(1) {
				squares, sides = squares+change*change, sides+1
			}
		}
		values[k], variance, e.tails = median, variance+squares/max(sides, 1), max(e.tails, input.tails)
	}
	e.sd = math.Sqrt(variance)
	return e
}

// gradient is estimate with slopes, which are found by differences. It takes the deviation as constant.
func (d derivation) gradient(space *moea.Space, features []float64, inputs []Gradient) Gradient {
	const step = 1e-6
	x, estimates := space.Relax(features), lists.Map(inputs, func(g Gradient) Estimate { return g.Estimate })
	g := Gradient{Estimate: d.estimate(x, estimates), byMean: make([]float64, len(features)), bySD: make([]float64, len(features))}
	slope := func(value, by float64) float64 {
		if slope := (value - g.mean) / by; math.Abs(slope) < math.Inf(1) {
			return slope
		}
		return 0
	}
	values := At(estimates, 0)
	for k, input := range inputs {
		median, by := values[k], step*(math.Abs(values[k])+input.SD())
		values[k] += by
		input.Add(g.byMean, 0, slope(d.value(x, values), by))
		values[k] = median
	}
	for _, j := range space.Free() {
		if d.bounds == nil && space.Ordered(j) {
			column, moved := space.Column(j), slices.Clone(features)
			by := math.Copysign(step, 0.5-features[column])
			moved[column] += by
			g.byMean[column] += slope(d.value(space.Relax(moved), values), by)
		}
	}
	return g
}

// derive fills in the outputs that have no model. A design at which one has no value is never chosen.
func (s *Surrogate) derive(p *Prediction, place []float64) {
	if len(s.derived) == 0 {
		return
	}
	x := s.space.Relax(s.space.Features(place))
	for _, d := range s.derived {
		e := d.estimate(x, lists.Map(d.inputs, func(i int) Estimate { return *p.output(i) }))
		if !e.valid() {
			e, p.Success = Normal(s.training[0].Output(d.output), 0), 0
		}
		*p.output(d.output) = e
	}
}
