package moea

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Signed returns a copy of f with the maximised objectives negated. That turns
// the user's values into ones to minimise, and back, unless an objective has a target.
func (p Problem) Signed(f []float64) []float64 {
	signed := slices.Clone(f)
	for i, o := range p.Objectives {
		signed[i] *= o.Sign()
	}
	return signed
}

// Minimized returns the user's objective values as a Point has them.
func (p Problem) Minimized(f []float64) []float64 {
	minimized := make([]float64, len(f))
	for i, o := range p.Objectives {
		minimized[i] = o.Minimized(f[i])
	}
	return minimized
}

// Limits describes the G of a Point: the constraints, and then the output behind each objective that has a target.
func (p Problem) Limits() []Constraint {
	limits := slices.Clip(p.Constraints)
	for _, o := range p.Objectives {
		if o.Targeted {
			limits = append(limits, Output(o.Name))
		}
	}
	return limits
}

// limited returns the G of a Point.
func (p Problem) limited(f, g []float64) []float64 {
	for i, o := range p.Objectives {
		if o.Targeted {
			g = append(slices.Clip(g), f[i])
		}
	}
	return g
}

// Reported turns the F and G of a Point into the user's values.
func (p Problem) Reported(pointF, pointG []float64) (f, g []float64) {
	return p.ReportedSD(p.Signed(pointF), pointG)
}

// ReportedSD is Reported for standard deviations, which have no sign.
func (p Problem) ReportedSD(pointF, pointG []float64) (f, g []float64) {
	f = slices.Clone(pointF)
	targeted := pointG[len(p.Constraints):]
	for i, o := range p.Objectives {
		if o.Targeted {
			f[i], targeted = targeted[0], targeted[1:]
		}
	}
	return f, slices.Clone(pointG[:len(p.Constraints)])
}

// Locate returns which Point.Output holds the output with a name, or -1, and the factor that gives it the user's sign.
func (p Problem) Locate(name string) (output int, sign float64) {
	for i, o := range p.Objectives {
		if o.Name == name && !o.Targeted {
			return i, o.Sign()
		}
	}
	if i := slices.IndexFunc(p.Limits(), func(c Constraint) bool { return c.Name == name }); i >= 0 {
		return len(p.Objectives) + i, 1
	}
	return -1, 1
}

// CheckOutcome returns an error unless the outcome has a finite value for every output.
func (p Problem) CheckOutcome(outcome Outcome) error {
	if err := p.checkCounts(outcome); err != nil {
		return err
	}
	for i, f := range outcome.F {
		if !finite(f) {
			return fmt.Errorf("objective %q is %v", p.Objectives[i].Name, f)
		}
	}
	for i, g := range outcome.G {
		if !finite(g) {
			return fmt.Errorf("constraint %q is %v", p.Constraints[i].Name, g)
		}
	}
	return nil
}

func (p Problem) checkCounts(outcome Outcome) error {
	if len(outcome.F) != len(p.Objectives) || len(outcome.G) != len(p.Constraints) {
		return fmt.Errorf("got %d objective and %d constraint values, but the problem has %d and %d",
			len(outcome.F), len(outcome.G), len(p.Objectives), len(p.Constraints))
	}
	return nil
}

// Measurements returns by name the finite numbers of an outcome that no formula gave. Its arrays are not among them.
func (p Problem) Measurements(outcome Outcome) map[string]float64 {
	values := map[string]float64{}
	derived := p.derivedNames()
	note := func(name string, value float64) {
		if finite(value) && !derived[name] && outcome.Arrays[name] == nil {
			values[name] = value
		}
	}
	for name, value := range outcome.Partial {
		note(name, value)
	}
	if p.checkCounts(outcome) == nil {
		for i, o := range p.Objectives {
			note(o.Name, outcome.F[i])
		}
		for i, c := range p.Constraints {
			note(c.Name, outcome.G[i])
		}
	}
	return values
}

// Arrange returns values by name as the F and G of an outcome, with NaN for any that is lacking.
func (p Problem) Arrange(values map[string]float64) (f, g []float64) {
	value := func(name string) float64 {
		if v, given := values[name]; given {
			return v
		}
		return math.NaN()
	}
	for _, o := range p.Objectives {
		f = append(f, value(o.Name))
	}
	for _, c := range p.Constraints {
		g = append(g, value(c.Name))
	}
	return f, g
}

// Complete returns the outcome of the design x with its formulas worked out. If an output
// then has no finite value, the error names it, and the outcome has the others as its Partial.
func (p Problem) Complete(x []float64, outcome Outcome) (Outcome, error) {
	p = p.SizedFor(x)
	if outcome.F == nil && outcome.G == nil && outcome.Arrays != nil {
		outcome.F, outcome.G = p.Arrange(nil)
	}
	err := p.checkCounts(outcome)
	if err != nil {
		outcome.F, outcome.G, outcome.Arrays = nil, nil, nil
		return outcome, err
	}
	if len(p.Formulas) > 0 || outcome.Arrays != nil {
		outcome, err = p.placeArrays(outcome)
	}
	for _, c := range p.Constraints {
		if c.IsArray() && err == nil && outcome.Arrays[c.Name] == nil && p.Formula(c.Name) == nil {
			err = fmt.Errorf("output %q is no array of %d values", c.Name, c.Size)
		}
	}
	if outcome.Arrays != nil { // sorting would allocate for every plain call
		for _, name := range slices.Sorted(maps.Keys(outcome.Arrays)) {
			err = cmp.Or(err, p.checkSize(name, len(outcome.Arrays[name])))
		}
	}
	if err == nil && len(p.Formulas) > 0 {
		var values map[string][]float64
		values, err = p.derive(x, outcome)
		for _, f := range p.Formulas {
			p.place(outcome, f.Name(), values[f.Name()])
		}
	}
	if err == nil {
		err = p.CheckOutcome(outcome)
	}
	outcome.Partial = nil
	if err != nil {
		outcome.Partial = p.Measurements(outcome)
		outcome.F, outcome.G = nil, nil
	}
	return outcome, err
}

// place writes an output into an outcome's F and G: NaN if it has no value, and 0 if it has several.
func (p Problem) place(outcome Outcome, name string, values []float64) {
	value := 0.0
	switch len(values) {
	case 0:
		value = math.NaN()
	case 1:
		value = values[0]
	}
	for i, o := range p.Objectives {
		if o.Name == name {
			outcome.F[i] = value
		}
	}
	for i, c := range p.Constraints {
		if c.Name == name {
			outcome.G[i] = value
		}
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Lacking words the Error of an Incomplete result, from the outcome and the error that Complete gave.
func (p Problem) Lacking(outcome Outcome, err error) string {
	lacking := slices.DeleteFunc(p.MeasuredNames(), func(name string) bool {
		_, has := outcome.Partial[name]
		return has || outcome.Arrays[name] != nil
	})
	if len(lacking) == 0 {
		return err.Error()
	}
	return "it has no " + strings.Join(lacking, ", ")
}
