package moea

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
)

// BaselineOperator marks the calls of a problem's Baseline.
const BaselineOperator = "baseline"

// BaselineDesign returns the problem's Baseline as a design, or nil if it has none. A condition that it leaves out lies in the middle of its range.
func (p Problem) BaselineDesign() []float64 {
	if p.Baseline == nil {
		return nil
	}
	p = p.OfDesigns()
	x := make([]float64, len(p.Variables))
	for j, v := range p.Variables {
		value, given := p.Baseline[v.Name]
		switch lower, _ := v.Bounds(); {
		case given:
			x[j] = value
		case v.Given:
			x[j] = NewSpace(Problem{Variables: []Variable{v}}).Decode([]float64{0.5})[0]
		default:
			x[j] = lower
		}
	}
	return p.Align(x)
}

func (p Problem) validateBaseline() error {
	if p.Baseline == nil {
		return nil
	}
	fault := func(format string, args ...any) error {
		return &ProblemError{List: "baseline", Index: -1, Reason: "baseline: " + fmt.Sprintf(format, args...)}
	}
	designs := p.OfDesigns()
	for _, name := range slices.Sorted(maps.Keys(p.Baseline)) {
		if indexOf(designs.Variables, name) < 0 {
			return fault("%q is no variable of a design; %s", name, suggest.Fix(name, designs.VariableNames()))
		}
	}
	x := p.BaselineDesign()
	for _, v := range designs.Variables {
		if _, given := p.Baseline[v.Name]; !given && !v.Given && v.Levels() > 1 && !v.Absent(x) {
			return fault("it has no value for %s; give today's", v.Name)
		}
	}
	if err := designs.Check(x); err != nil && p.Lost() == nil {
		return fault("%v; it is evaluated, so the problem must allow it", err)
	}
	return nil
}

// Baseline returns the latest evaluation of the problem's Baseline, if it has one. With cases or levels, it is one of the Designs.
func (a *Archive) Baseline() (Solution, bool) {
	if x := a.problem.BaselineDesign(); x != nil {
		return a.Designs().Find(x)
	}
	return Solution{}, false
}
