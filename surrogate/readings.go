package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// readings says how each output of a point follows from the measured ones: it is one of them, repeats an earlier output, or has a formula.
type readings struct {
	// origin holds for each output the first that has its name, and negated says that it has the other sign.
	origin  []int
	negated []bool
	// formulas lists each after those that it reads.
	formulas []formula
	// linked marks the outputs that a formula gives or reads, and inputs lists the measured ones among those.
	linked []bool
	inputs []int
}

// A formula gives an output from the design and other outputs, with no model of its own. The distance
// from a target is one too, since it has a kink where the output itself is smooth.
type formula struct {
	output int
	inputs []int
	// signs turns the inputs into the user's values.
	signs []float64
	value func(x, inputs []float64) float64
}

func newReadings(problem moea.Problem) *readings {
	m := len(problem.Objectives)
	names := slices.Concat(problem.ObjectiveNames(), moea.Problem{Constraints: problem.Limits()}.ConstraintNames())
	r := &readings{origin: make([]int, len(names)), negated: make([]bool, len(names)), linked: make([]bool, len(names))}
	for i, name := range names {
		r.origin[i] = i
		if i >= m {
			origin, sign := problem.Locate(name)
			r.origin[i] = origin
			r.negated[i] = sign < 0
		}
	}
	for _, given := range problem.OrderedFormulas() {
		output, sign := problem.Locate(given.Name())
		r.add(problem, output, given.Reads(), func(x, inputs []float64) float64 { return sign * given.Value(x, inputs) })
	}
	for i, o := range problem.Objectives {
		if o.Targeted {
			r.add(problem, i, []string{o.Name}, func(_, inputs []float64) float64 { return o.Minimized(inputs[0]) })
		}
	}
	return r
}

func (r *readings) add(problem moea.Problem, output int, reads []string, value func(x, inputs []float64) float64) {
	f := formula{output: output, value: value}
	for _, name := range reads {
		input, sign := problem.Locate(name)
		f.inputs = append(f.inputs, input)
		f.signs = append(f.signs, sign)
		if !r.linked[input] {
			r.inputs = append(r.inputs, input)
		}
		r.linked[input] = true
	}
	r.linked[output] = true
	r.formulas = append(r.formulas, f)
}

// evaluate works out the formulas in a row of outputs. room has a place for each output.
func (r *readings) evaluate(x, outputs, room []float64) {
	for _, f := range r.formulas {
		inputs := room[:len(f.inputs)]
		for k, input := range f.inputs {
			inputs[k] = f.signs[k] * outputs[input]
		}
		outputs[f.output] = f.value(x, inputs)
	}
}

// draw returns a row of outputs for each draw of the measured ones in p, with the formulas worked out for the design x.
func (r *readings) draw(p Prediction, x []float64, draws *Draws) [][]float64 {
	drawn := linalg.New(draws.Len(), len(r.origin)).ToRows()
	room := make([]float64, len(r.origin))
	for k, outputs := range drawn {
		for i := range outputs {
			if i < len(p.F) || r.linked[i] {
				outputs[i] = p.output(i).At(draws.scores[k][i])
			}
		}
		r.evaluate(x, outputs, room)
	}
	return drawn
}

// complete fills in the outputs of a prediction that are not measured. A draw in which a formula has no value is a failure.
func (r *readings) complete(p *Prediction, x []float64, draws *Draws) {
	p.readings = r
	if len(r.formulas) > 0 {
		p.drawn = r.draw(*p, x, draws)
		sound := slices.DeleteFunc(slices.Clone(p.drawn), func(outputs []float64) bool {
			return slices.ContainsFunc(outputs, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) })
		})
		p.Success *= float64(len(sound)) / float64(len(p.drawn))
		if len(sound) == 0 {
			sound = [][]float64{make([]float64, len(r.origin))}
		}
		for k := range p.drawn {
			p.drawn[k] = sound[k%len(sound)]
		}
	}
	for _, f := range r.formulas {
		values := make([]float64, len(p.drawn))
		for k, outputs := range p.drawn {
			values[k] = outputs[f.output]
		}
		*p.output(f.output) = draws.estimateOf(values)
	}
	for i, origin := range r.origin {
		if origin != i {
			*p.output(i) = *p.output(origin)
			p.output(i).negated = r.negated[i]
		}
	}
}

// merged moves the limits on an output that repeats another onto that one, or its risk would count twice.
func (r *readings) merged(limits []moea.Constraint) []moea.Constraint {
	merged := limits
	for i, limit := range limits {
		origin := r.origin[i]
		if origin == i {
			continue
		}
		if &merged[0] == &limits[0] {
			merged = slices.Clone(limits)
		}
		if r.negated[i] {
			limit.Min, limit.Max = -limit.Max, -limit.Min
		}
		merged[origin].Min = max(merged[origin].Min, limit.Min)
		merged[origin].Max = min(merged[origin].Max, limit.Max)
		merged[i] = moea.Output(limit.Name)
	}
	return merged
}
