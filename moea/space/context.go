package space

import (
	"fmt"
	"math"
	"slices"
)

// ByCase returns a variable that takes each of its values or choices in turn, such as a temperature. One design must stand in all these cases.
// It follows the design's variables and the conditions.
func ByCase(v Variable) Variable {
	v.Case = true
	return v
}

// A Level is one value of a fidelity, and what a call at it costs, in any unit.
type Level struct{ Value, Cost float64 }

// Fidelity returns a variable that says how finely a call is made, such as the size of a mesh. The levels' costs rise, and the last is the truth.
// It is a problem's last variable.
func Fidelity(name string, levels ...Level) Variable {
	values := make([]float64, len(levels))
	for k, level := range levels {
		values[k] = level.Value
	}
	v := Catalogue(name, values...)
	v.Fidelity = append([]Level{}, levels...)
	return v
}

// Context reports whether the variable belongs to a call, and not to its design.
func (v Variable) Context() bool { return v.Case || v.Fidelity != nil }

// Designed returns the number of variables that a design has. The context of a call follows them.
func (d Domain) Designed() int {
	n := len(d.Variables)
	for n > 0 && d.Variables[n-1].Context() {
		n--
	}
	return n
}

func (d Domain) validateContext() error {
	designed := d.Designed()
	for j, v := range d.Variables {
		if !v.Context() {
			continue
		}
		why := v.contextFault()
		switch {
		case j < designed, v.Fidelity != nil && j < len(d.Variables)-1:
			why = "list the design's variables first, then those of the cases, and one fidelity last"
		case slices.ContainsFunc(d.Mixtures, func(m Mixture) bool { return slices.Contains(m.Of, v.Name) }):
			why = "it is no part of a design, so it cannot be in a mixture"
		}
		if why != "" {
			return &ProblemError{List: "variables", Index: j, Name: v.Name, Field: "values", Reason: why}
		}
	}
	const reads = "it reads %s, which differs among the calls of one design; make it a constraint with a formula"
	for i, rule := range d.Rules {
		if j := lastColumn(rule); j >= designed {
			return &ProblemError{List: "rules", Index: i, Name: rule.String(), Reason: fmt.Sprintf(reads, d.Variables[j].Name)}
		}
	}
	for i, v := range d.Variables {
		if j := lastColumn(v.When); j >= designed {
			return &ProblemError{List: "variables", Index: i, Name: v.Name, Field: "when", Reason: fmt.Sprintf("a design has the same variables in all its calls, so its when cannot read %s", d.Variables[j].Name)}
		}
	}
	return nil
}

// lastColumn returns the last variable that a rule is known to read, or -1.
func lastColumn(rule Rule) int {
	if shows, can := rule.(interface{ Columns() []int }); can {
		return slices.Max(append(slices.Clip(shows.Columns()), -1))
	}
	return -1
}

func (v Variable) contextFault() string {
	switch {
	case v.Given || v.When != nil || v.Case && v.Fidelity != nil:
		return "a variable of the cases or a fidelity can be nothing else, and takes no when"
	case math.IsInf(v.Levels(), 1):
		return "a range has no cases; list its values"
	case v.Fidelity != nil && float64(len(v.Fidelity)) != v.Levels():
		return fmt.Sprintf("there are %v values, but %d costs; give a cost for each", v.Levels(), len(v.Fidelity))
	}
	for k, level := range v.Fidelity {
		switch {
		case v.Check(level.Value) != nil || slices.ContainsFunc(v.Fidelity[:k], func(other Level) bool { return other.Value == level.Value }):
			return "each level must be another of its values"
		case !(level.Cost > 0) || !finite(level.Cost):
			return fmt.Sprintf("a cost is %v; give positive numbers", level.Cost)
		case k > 0 && level.Cost <= v.Fidelity[k-1].Cost:
			return fmt.Sprintf("the cost goes from %v to %v; list the levels from the cheapest to the truth, with costs that rise", v.Fidelity[k-1].Cost, level.Cost)
		case level.Cost*mostCostRatio < v.Fidelity[len(v.Fidelity)-1].Cost:
			return fmt.Sprintf("the last level costs over %d times as much as another; give that one a higher cost, which covers the search's own time", mostCostRatio)
		}
	}
	return ""
}

// mostCostRatio bounds the calls that a budget pays for.
const mostCostRatio = 10_000
