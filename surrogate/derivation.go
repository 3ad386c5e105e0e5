package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A derivation says how each output of a point follows from the measured ones: it is one of them, repeats an earlier output, or has a formula.
type derivation struct {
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

func newDerivation(problem moea.Problem) *derivation {
	m := len(problem.Objectives)
	names := slices.Concat(problem.ObjectiveNames(), moea.Problem{Constraints: problem.Limits()}.ConstraintNames())
	r := &derivation{origin: make([]int, len(names)), negated: make([]bool, len(names)), linked: make([]bool, len(names))}
	for i, name := range names {
		r.origin[i] = i
		if i >= m {
			origin, sign := problem.Locate(name)
			r.origin[i] = origin
			r.negated[i] = sign < 0
		}
	}
	for _, given := range problem.OrderedFormulas() {
		name := given.Name()
		if isArray(problem, name) || reduces(problem, name) {
			continue
		}
		output, sign := problem.Locate(name)
		c := newChain(problem, name, func(read string) bool { return isArray(problem, read) })
		r.add(problem, output, c.leaves, func(x, inputs []float64) float64 { return sign * c.number(x, inputs) })
	}
	for i, o := range problem.Objectives {
		if o.Targeted {
			r.add(problem, i, []string{o.Name}, func(_, inputs []float64) float64 { return o.Minimized(inputs[0]) })
		}
	}
	return r
}

func (r *derivation) add(problem moea.Problem, output int, reads []string, value func(x, inputs []float64) float64) {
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

// evaluate works out the formulas in each draw of the outputs, for the design x.
func (r *derivation) evaluate(x []float64, drawn [][]float64) {
	room := make([]float64, len(r.origin))
	for _, outputs := range drawn {
		for _, f := range r.formulas {
			inputs := room[:len(f.inputs)]
			for k, input := range f.inputs {
				inputs[k] = f.signs[k] * outputs[input]
			}
			outputs[f.output] = f.value(x, inputs)
		}
	}
}

// values returns the formula's value in each draw that has one.
func (f formula) values(drawn [][]float64) []float64 {
	values := lists.Map(drawn, func(outputs []float64) float64 { return outputs[f.output] })
	return slices.DeleteFunc(values, notFinite)
}

func notFinite(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }

// estimateFormulas passes draws of the measured outputs through the formulas. A draw in which one has no value is a failure.
func (r *derivation) estimateFormulas(p *Prediction, x []float64, draws *Draws) {
	p.drawn = linalg.New(draws.Len(), len(r.origin)).ToRows()
	for i := range r.origin {
		if i < len(p.F) || r.linked[i] {
			draws.fill(p.drawn, i, *p.output(i))
		}
	}
	r.evaluate(x, p.drawn)

	sound := lists.Keep(p.drawn, func(outputs []float64) bool { return !slices.ContainsFunc(outputs, notFinite) })
	p.Success *= float64(len(sound)) / float64(len(p.drawn))
	if len(sound) > 0 {
		for k := range p.drawn {
			p.drawn[k] = sound[k%len(sound)]
		}
	}

	for _, f := range r.formulas {
		values := f.values(p.drawn)
		unknown := slices.ContainsFunc(f.inputs, func(i int) bool { return p.output(i).unknown })
		if unknown || len(values) < draws.Len() {
			*p.output(f.output) = Estimate{unknown: true}
			draws.fill(p.drawn, f.output, Estimate{})
		} else {
			*p.output(f.output) = draws.estimateOf(values)
		}
	}
}

// complete fills in the outputs of a prediction that are not measured.
func (r *derivation) complete(p *Prediction, x []float64, draws *Draws) {
	p.derivation = r
	if len(r.formulas) > 0 {
		r.estimateFormulas(p, x, draws)
	}
	for i, origin := range r.origin {
		if origin != i {
			*p.output(i) = *p.output(origin)
			p.output(i).negated = r.negated[i]
		}
	}
}

// merged moves the limits on an output that repeats another onto that one, or its risk would count twice.
func (r *derivation) merged(limits []moea.Constraint) []moea.Constraint {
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
