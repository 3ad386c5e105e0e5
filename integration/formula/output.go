package formula

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// An Output is a formula that gives an objective or a constraint. Unlike a function, a run file can keep it.
type Output struct {
	name, text string
	root       *term
	reads      []string
}

var _ moea.Formula = (*Output)(nil)

// ParseOutput returns the formula for the output with a name, such as "3 * pipe + 0.1 * power".
// It is for a problem with exactly these variables, and may read any of these outputs.
func ParseOutput(name, text string, variables []moea.Variable, outputs []string) (*Output, error) {
	o, err := parseOutput(name, text, variables, outputs, true)
	if err != nil || !slices.ContainsFunc(variables, func(v moea.Variable) bool { return v.When != nil }) {
		return o, err
	}
	// A call would be lost on each design for which it has no value.
	space, values := moea.NewSpace(moea.Problem{Variables: variables}), slices.Repeat([]float64{1}, len(o.reads))
	for _, u := range space.LatinHypercube(200, moea.NewRNG(0, 0)) {
		if o.root.at(append(space.Decode(u), values...)).absent {
			return nil, errors.New("it reads a variable that is absent from some designs; say what counts there, as in (coat == \"paint\" ? 2 * depth : 0)")
		}
	}
	return o, nil
}

// restoreOutput is to ParseOutput what Restore is to Parse.
func restoreOutput(name, text string, variables []moea.Variable, outputs []string) (*Output, error) {
	return parseOutput(name, text, variables, outputs, false)
}

func parseOutput(name, text string, variables []moea.Variable, outputs []string, strict bool) (*Output, error) {
	o, d, known := &Output{name: name, text: strings.TrimSpace(text)}, len(variables), slices.Grow(slices.Clip(variables), len(outputs))
	for _, output := range outputs {
		known = append(known, moea.Real(output, -math.MaxFloat32, math.MaxFloat32))
	}
	var err error
	if o.root, _, err = read(o.text, known, number, strict); err != nil {
		return nil, err
	}
	// The outputs that it reads follow the design.
	o.root.walk(func(t *term) {
		if t.op == "variable" && t.column >= d {
			if !slices.Contains(o.reads, known[t.column].Name) {
				o.reads = append(o.reads, known[t.column].Name)
			}
			t.column = d + slices.Index(o.reads, known[t.column].Name)
		}
	})
	return o, nil
}

// Name implements moea.Formula.
func (o *Output) Name() string { return o.name }

// Reads implements moea.Formula.
func (o *Output) Reads() []string { return o.reads }

// Value implements moea.Formula. It is NaN where the formula has no value, as after a division by zero.
func (o *Output) Value(x, outputs []float64) float64 {
	return o.root.at(slices.Concat(x, outputs)).value
}

// String returns the formula.
func (o *Output) String() string { return o.text }
