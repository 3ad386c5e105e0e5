package moea

import (
	"cmp"
	"fmt"
	"maps"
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
	// Value is given those outputs in that order, with all the values of an array in its place. It must depend on nothing else, leave its
	// arguments as they are, and be safe for concurrent use. A search also calls it between a variable's steps.
	Value(x, outputs []float64) float64
	String() string
}

// An ArrayFormula knows which of its outputs are arrays, and may give one. Package integration/formula makes them of text.
type ArrayFormula interface {
	Formula
	// Size returns how many values it gives, from how many each output has. 0 stands for a size that is not known.
	Size(outputs []int) (int, error)
	// Values appends them to dst, for outputs whose sizes it accepts.
	Values(dst, x []float64, outputs [][]float64) []float64
	// Pull adds to byX and byOutputs the slopes of the sum of its values, each times its weight.
	Pull(x []float64, outputs [][]float64, weights, byX []float64, byOutputs [][]float64)
}

// AppendValues appends what any formula gives to dst.
func AppendValues(dst []float64, f Formula, x []float64, outputs [][]float64) []float64 {
	if whole, can := f.(ArrayFormula); can {
		return whole.Values(dst, x, outputs)
	}
	return append(dst, f.Value(x, slices.Concat(outputs...)))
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

// checkFormulas refuses formulas that have no order, or whose shapes do not match the sizes that are declared, or those of some arrays.
func (p Problem) checkFormulas(arrays map[string][]float64) error {
	order, err := p.formulaOrder()
	sizes := map[string]int{}
	for name, array := range arrays {
		sizes[name] = len(array)
	}
	for _, i := range order {
		f := p.Formulas[i]
		given := lists.Map(f.Reads(), func(name string) int { return cmp.Or(sizes[name], p.Size(name)) })
		if sizes[f.Name()], err = p.sizeOf(f, given); err != nil {
			return &ProblemError{List: "formulas", Index: i, Name: f.Name(), Field: "formula", Reason: err.Error()}
		}
	}
	return err
}

// sizeOf returns how many values a formula gives, from how many each output that it reads has.
func (p Problem) sizeOf(f Formula, outputs []int) (size int, err error) {
	size = 1
	if whole, can := f.(ArrayFormula); can {
		if size, err = whole.Size(outputs); err != nil {
			return 0, fmt.Errorf("in the formula %.100q for %q, %w", f, f.Name(), err)
		}
	}
	return size, p.checkSize(f.Name(), size)
}

// derive returns by name the values of an outcome and those of the formulas, as far as the first that has none.
func (p Problem) derive(x []float64, outcome Outcome) (map[string][]float64, error) {
	values := map[string][]float64{}
	for name, value := range p.Measurements(outcome) {
		values[name] = []float64{value}
	}
	maps.Copy(values, outcome.Arrays)
	for _, f := range p.OrderedFormulas() {
		inputs := lists.Map(f.Reads(), func(name string) []float64 { return values[name] })
		sizes := lists.Map(inputs, func(values []float64) int { return len(values) })
		if k := slices.Index(sizes, 0); k >= 0 {
			return values, fmt.Errorf("output %q has no finite value", f.Reads()[k])
		}
		if _, err := p.sizeOf(f, sizes); err != nil {
			return values, err
		}
		given := AppendValues(nil, f, x, inputs)
		if CheckArray(given) != nil {
			return values, fmt.Errorf("the formula for %q has no value here, as after a division by zero", f.Name())
		}
		values[f.Name()] = given
	}
	return values, nil
}
