package simulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An Input is a number or an array that is worked out for each call, and that the simulator gets like a variable.
type Input struct {
	Name string
	// Formula may read the variables, the problem's data, other inputs, and PARETOGEN_ID, PARETOGEN_SEED and PARETOGEN_ATTEMPT.
	Formula string
}

// The limits on a simulator's inputs, and so on the time to prepare a call.
const (
	maxInputs      = 2000
	maxInputValues = 1_000_000
)

// CheckInputs names the problem's data that the Inputs read. Its error is a [*moea.ProblemError] with the place of the first that is wrong.
func (c Config) CheckInputs(problem moea.Problem) (data []string, _ error) {
	l, err := newLayout(problem, c.Inputs)
	if err != nil {
		return nil, err
	}
	for _, in := range l.inputs {
		data = append(data, in.formula.Data()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(data))), nil
}

// A computed input knows its place among a call's values.
type computed struct {
	formula  *formula.Output
	form     formula.Form
	reads    []*computed
	from, to int
}

func inputFault(inputs []Input, i int, format string, args ...any) error {
	return &moea.ProblemError{List: "inputs", Index: i, Name: inputs[i].Name, Reason: fmt.Sprintf(format, args...)}
}

func (l *layout) parseInputs(inputs []Input, data map[string][]float64) ([]*computed, error) {
	if len(inputs) > maxInputs {
		return nil, inputFault(inputs, maxInputs, "there may be at most %d inputs; join like ones into an array", maxInputs)
	}
	scope := formula.Scope{Variables: l.variables, Data: data}
	for i, in := range inputs {
		if strings.TrimSpace(in.Name) == "" {
			return nil, inputFault(inputs, i, "the name is empty; give one")
		} else if owner := ownerOf(in.Name, scope); owner != "" {
			return nil, inputFault(inputs, i, "the name is already that of %s; rename the input", owner)
		}
		scope.Outputs = append(scope.Outputs, in.Name)
	}
	all := make([]*computed, len(inputs))
	for i, in := range inputs {
		parsed, err := scope.Output(in.Name, in.Formula)
		if err != nil {
			return nil, inputFault(inputs, i, "%s", strings.Replace(err.Error(), "there is no variable", "there is no variable, data or input", 1))
		}
		all[i] = &computed{formula: parsed}
	}
	return all, nil
}

// ownerOf says what has a name among all that an input may read, or returns "".
func ownerOf(name string, scope formula.Scope) string {
	j := slices.IndexFunc(scope.Variables, func(v moea.Variable) bool { return v.Name == name || v.Array == name })
	switch {
	case Reserved(name):
		return "a number of each call"
	case scope.Data[name] != nil:
		return "data"
	case slices.Contains(scope.Outputs, name):
		return "another input"
	case j < 0:
		return ""
	case scope.Variables[j].Case:
		return "a key of the cases"
	case scope.Variables[j].Fidelity != nil:
		return "the fidelity"
	}
	return "a " + scope.Variables[j].Role()
}

// addInputs gives each input its place, after those that it reads.
func (l *layout) addInputs(inputs []Input, data map[string][]float64) error {
	all, err := l.parseInputs(inputs, data)
	if err != nil {
		return err
	}
	names := lists.Map(inputs, func(in Input) string { return in.Name })
	needs := func(i int) []int {
		return lists.Map(all[i].formula.Reads(), func(name string) int { return slices.Index(names, name) })
	}
	order, cycle := lists.Order(len(all), needs)
	if cycle != nil {
		return inputFault(inputs, cycle[0], "the inputs go round in a cycle (%s); write one of them without the next", strings.Join(lists.Pick(names, cycle), " needs "))
	}
	next := len(l.variables)
	for _, i := range order {
		in := all[i]
		in.reads = lists.Pick(all, needs(i))
		size, err := in.formula.Size(lists.Map(in.reads, func(read *computed) int { return read.to - read.from }))
		if err != nil {
			return inputFault(inputs, i, "%v", err)
		}
		in.form = in.formula.Form(l.variables, lists.Map(in.reads, func(read *computed) formula.Form { return read.form }))
		in.from, in.to = next, next+size
		if next += size; next-len(l.variables) > maxInputValues {
			return inputFault(inputs, i, "the inputs may have %d values in all; put constant ones in a file for the simulator to read", maxInputValues)
		}
	}
	l.inputs = lists.Pick(all, order)
	for i, in := range all {
		m := member{name: names[i], array: in.form.Array, input: in}
		for j := in.from; j < in.to; j++ {
			m.columns = append(m.columns, j)
		}
		l.members = append(l.members, m)
	}
	return nil
}

// appendTo works out the input from the values before it.
func (in *computed) appendTo(values []float64, variables int) ([]float64, error) {
	reads := lists.Map(in.reads, func(read *computed) []float64 { return values[read.from:read.to] })
	own := in.formula.Values(nil, values[:variables:variables], reads)
	if err := moea.CheckArray(own); err != nil {
		return nil, valueError{in.formula.Name(), fmt.Errorf("%w, as after a division by zero, or the log or root of a negative number", err)}
	}
	return append(values, own...), nil
}

// A valueError says that an input has no value for a design.
type valueError struct {
	name  string
	cause error
}

func (e valueError) Error() string { return fmt.Sprintf("input %q %v", e.name, e.cause) }
