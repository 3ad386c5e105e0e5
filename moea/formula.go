package moea

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// A Formula gives an objective or a constraint from the design and other outputs. That output is exact, and is never modelled.
type Formula interface {
	// Name is that of the output.
	Name() string
	// Reads names the outputs that it depends on.
	Reads() []string
	// Value is given those outputs in that order. It must depend on nothing else, leave its
	// arguments as they are, and be safe for concurrent use. A search also calls it between a variable's steps.
	Value(x, outputs []float64) float64
	String() string
}

// Derive makes a Formula of a function, which is called often and should be quick.
func Derive(name string, value func(x, outputs []float64) float64, reads ...string) Formula {
	if value == nil {
		return nil // Validate reports it
	}
	return function{name, reads, value}
}

type function struct {
	name  string
	reads []string
	value func(x, outputs []float64) float64
}

func (f function) Name() string                       { return f.name }
func (f function) Reads() []string                    { return f.reads }
func (f function) Value(x, outputs []float64) float64 { return f.value(x, outputs) }
func (f function) String() string                     { return "a function of " + fmt.Sprint(f.reads) }

// Formula returns the one that gives the output with a name, or nil if that is measured.
func (p Problem) Formula(name string) Formula {
	for _, f := range p.Formulas {
		if f.Name() == name {
			return f
		}
	}
	return nil
}

// OrderedFormulas returns those of a valid problem, each after the ones that it reads.
func (p Problem) OrderedFormulas() []Formula {
	order, _ := p.formulaOrder()
	return lists.Pick(p.Formulas, order)
}

func (p Problem) formulaOrder() ([]int, error) {
	if len(p.Formulas) == 0 {
		return nil, nil
	}
	if i := slices.Index(p.Formulas, nil); i >= 0 {
		return nil, &ProblemError{List: "formulas", Index: i, Reason: "it is nil"}
	}
	outputs := p.OutputNames()
	names := lists.Map(p.Formulas, Formula.Name)
	fault := func(i int, format string, args ...any) error {
		return &ProblemError{List: "formulas", Index: i, Name: names[i], Field: "formula", Reason: fmt.Sprintf(format, args...)}
	}
	isOutput := setOf(outputs)
	formulaOf := make(map[string]int, len(names))
	for i, f := range p.Formulas {
		if _, taken := formulaOf[f.Name()]; taken {
			return nil, fault(i, "the output has two formulas; remove one")
		}
		formulaOf[f.Name()] = i
		for _, name := range append([]string{f.Name()}, f.Reads()...) {
			if !isOutput[name] {
				return nil, fault(i, "%q is no objective or constraint; %s", name, suggest.Fix(name, outputs))
			}
		}
	}
	order, cycle := lists.Order(len(names), func(i int) (needs []int) {
		for _, name := range p.Formulas[i].Reads() {
			if k, derived := formulaOf[name]; derived {
				needs = append(needs, k)
			}
		}
		return needs
	})
	if cycle != nil {
		return nil, fault(cycle[0], "the formulas go round in a cycle (%s); write one of them without the next", strings.Join(lists.Pick(names, cycle), " needs "))
	}
	return order, nil
}

// derive returns an outcome's values with those of the formulas in their places.
func (p Problem) derive(x []float64, outcome Outcome) (f, g []float64, err error) {
	values := p.Measurements(outcome)
	derived := p.derivedNames()
	f, g = slices.Clone(outcome.F), slices.Clone(outcome.G)
	for _, formula := range p.OrderedFormulas() {
		inputs := make([]float64, len(formula.Reads()))
		for k, name := range formula.Reads() {
			var known bool
			inputs[k], known = values[name]
			if !known && err == nil {
				err = fmt.Errorf("output %q has no finite value", name)
			}
		}
		value := math.NaN()
		if err == nil {
			value = formula.Value(x, inputs)
			if !finite(value) {
				err = fmt.Errorf("the formula for %q has no value here, as after a division by zero", formula.Name())
			}
		}
		values[formula.Name()] = value
	}
	for i, o := range p.Objectives {
		if derived[o.Name] {
			f[i] = values[o.Name]
		}
	}
	for i, c := range p.Constraints {
		if derived[c.Name] {
			g[i] = values[c.Name]
		}
	}
	return f, g, err
}
