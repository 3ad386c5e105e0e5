package moea

import "slices"

// VariableNames returns the names of the variables, in order.
func (p Problem) VariableNames() []string {
	return namesOf(p.Variables, func(v Variable) string { return v.Name })
}

// Unit returns that of a variable or an output, or "". An element has its array's.
func (p Problem) Unit(name string) string {
	if j := indexOf(p.Variables, name); j >= 0 && p.Variables[j].Array != "" {
		name = p.Variables[j].Array
	}
	return p.Units[name]
}

// ObjectiveNames returns the names of the objectives, in order.
func (p Problem) ObjectiveNames() []string {
	return namesOf(p.Objectives, func(o Objective) string { return o.Name })
}

// ConstraintNames returns the names of the constraints, in order.
func (p Problem) ConstraintNames() []string {
	return namesOf(p.Constraints, func(c Constraint) string { return c.Name })
}

// OutputNames returns the names of the objectives and then of the other constraints, each once.
func (p Problem) OutputNames() []string {
	names := p.ObjectiveNames()
	for _, c := range p.Constraints {
		if !slices.Contains(names[:len(p.Objectives)], c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// MeasuredNames returns the OutputNames that no formula gives.
func (p Problem) MeasuredNames() []string {
	derived := p.derivedNames()
	return slices.DeleteFunc(p.OutputNames(), func(name string) bool { return derived[name] })
}

func (p Problem) derivedNames() map[string]bool {
	if len(p.Formulas) == 0 {
		return nil
	}
	return setOf(namesOf(p.Formulas, Formula.Name))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func namesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
