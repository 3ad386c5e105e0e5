package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// An Output is a formula that gives an objective or a constraint. Unlike a function, a run file can keep it.
type Output struct {
	name, text string
	root       *term
	reads      []string
	designed   int // the number of variables
}

var _ moea.ArrayFormula = (*Output)(nil)

// Output returns the formula for the output with a name, such as "3 * pipe + 0.1 * power" or "max(abs(stress))".
func (s Scope) Output(name, text string) (*Output, error) {
	o, err := s.output(name, text, true)
	if err != nil || !slices.ContainsFunc(s.Variables, func(v moea.Variable) bool { return v.When != nil }) {
		return o, err
	}
	// A call would be lost on each design for which it has no value.
	space := moea.NewSpace(moea.Problem{Variables: s.Variables})
	for _, u := range space.LatinHypercube(200, moea.NewRNG(0, 0)) {
		x := append(space.Decode(u), slices.Repeat([]float64{1}, len(o.reads))...)
		if o.root.readsAbsent(x) {
			v := s.Variables[o.root.absentee(x).column]
			return nil, fmt.Errorf(`it reads %s, which is absent from some designs; say what counts there, as in (coat == "paint" ? 2 * depth : 0)`, cmp.Or(v.Array, v.Name))
		}
	}
	return o, nil
}

func (s Scope) output(name, text string, strict bool) (_ *Output, err error) {
	o := &Output{name: name, text: strings.TrimSpace(text), designed: len(s.Variables)}
	if o.root, _, err = s.read(o.text, number, strict); err != nil {
		return nil, err
	}
	// The outputs that it reads follow the design.
	o.root.walk(func(t *term) {
		if t.output {
			read := s.Outputs[t.column-o.designed]
			if !slices.Contains(o.reads, read) {
				o.reads = append(o.reads, read)
			}
			t.from = slices.Index(o.reads, read)
			t.column = o.designed + t.from
		}
	})
	return o, nil
}

// Name implements moea.Formula.
func (o *Output) Name() string { return o.name }

// Reads implements moea.Formula.
func (o *Output) Reads() []string { return o.reads }

// Value implements moea.Formula, for outputs that are numbers. It is NaN where the formula has no value, as after a division by zero.
func (o *Output) Value(x, outputs []float64) float64 {
	return o.root.at(slices.Concat(x, outputs)).value
}

// Size implements moea.ArrayFormula.
func (o *Output) Size(outputs []int) (int, error) {
	return o.root.size(func(k int) int { return outputs[k] })
}

// Values implements moea.ArrayFormula.
func (o *Output) Values(dst, x []float64, outputs [][]float64) []float64 {
	if !o.root.several && !slices.ContainsFunc(outputs, func(values []float64) bool { return len(values) > 1 }) {
		return append(dst, o.Value(x, slices.Concat(outputs...))) // which allows for rounding, as rules do
	}
	e := newEvaluation(x, outputs)
	defer e.release()
	return append(dst, e.of(o.root)...)
}

// Pull implements moea.ArrayFormula.
func (o *Output) Pull(x []float64, outputs [][]float64, weights, byX []float64, byOutputs [][]float64) {
	e := newEvaluation(x, outputs)
	defer e.release()
	e.of(o.root)
	slopes{e, byX, byOutputs}.pull(o.root, weights)
}

// Data names the data that the formula reads.
func (o *Output) Data() (names []string) {
	o.root.walk(func(t *term) {
		if t.isData() && !slices.Contains(names, t.source) {
			names = append(names, t.source)
		}
	})
	return names
}

// TakesArrays reports whether the formula has an index, a slice or a function of one array.
func (o *Output) TakesArrays() (takes bool) {
	o.root.walk(func(t *term) { takes = takes || t.reduces() || t.op == "slice" || t.op == "diff" })
	return takes
}

// String returns the formula.
func (o *Output) String() string { return o.text }
