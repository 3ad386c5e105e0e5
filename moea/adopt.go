package moea

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea/record"
)

// Adopt returns the evaluations of another problem as this one's, by reading their observations again. Adopting them back loses nothing.
// The error lists the differences that cannot be bridged, each with a way forward.
func (p Problem) Adopt(from Problem, solutions []Solution) ([]Solution, error) {
	faults := p.removals(from, solutions)
	adopted := make([]Solution, len(solutions))
	numbers := map[string]bool{}
	for i, old := range solutions {
		o := from.observeNumbers(old)
		s, err := p.read(o, old.Arrays)
		if err != nil && !slices.Contains(faults, err.Error()) {
			faults = append(faults, err.Error())
		}
		if o.Measured && len(faults) == 0 {
			noteNumbers(numbers, p.observeNumbers(s).Outputs)
			for name := range s.Arrays {
				numbers[name] = true
			}
		}
		s.Labels = old.Labels
		adopted[i] = s
	}

	for _, name := range p.MeasuredNames() {
		if len(numbers) > 0 && !numbers[name] && !slices.Contains(from.MeasuredNames(), name) {
			faults = append(faults, fmt.Sprintf("no result has a number for the output %q; %s, or give it a formula", name, suggest.Fix(name, slices.Sorted(maps.Keys(numbers)))))
		}
	}
	// Formulas that fit no stored array would fit no new one, and each call would be paid for in vain.
	succeeded := func(s Solution) bool { return s.Status == OK }
	if at := slices.IndexFunc(solutions, succeeded); at >= 0 && !slices.ContainsFunc(adopted, succeeded) {
		if err := p.withoutSizes().checkFormulas(adopted[at].Arrays); err != nil {
			faults = append(faults, err.Error())
		}
	}
	if len(faults) > 0 {
		return nil, errors.New(strings.Join(faults[:min(len(faults), 5)], ". And "))
	}
	return adopted, nil
}

// noteNumbers adds to a set the names of the outputs that are numbers.
func noteNumbers(names map[string]bool, outputs record.Outputs) {
	for name := range outputs {
		if _, is := outputs.Number(name); is {
			names[name] = true
		}
	}
}

// removals names the variables that are gone, although the results differ in them.
func (p Problem) removals(from Problem, solutions []Solution) (faults []string) {
	added := lists.Keep(p.Variables, func(v Variable) bool { return indexOf(from.Variables, v.Name) < 0 })
	for i, old := range from.Variables {
		switch {
		case indexOf(p.Variables, old.Name) >= 0:
		case old.Fidelity != nil && slices.ContainsFunc(solutions, func(s Solution) bool { return from.coarse(s.X) }):
			faults = append(faults, fmt.Sprintf("the fidelity %q was removed or renamed, but some results are coarse; keep it, if only with its last level", old.Name))
		case !slices.ContainsFunc(solutions, func(s Solution) bool { return s.X[i] != solutions[0].X[i] }):
		case len(added) == 1 && added[0].Was == nil:
			faults = append(faults, fmt.Sprintf("variable %q was renamed or replaced by %q; keep its name", old.Name, added[0].Name))
		case old.Case:
			faults = append(faults, fmt.Sprintf("%q was removed from the cases, but the results differ in it; keep it, if only with one value", old.Name))
		default:
			faults = append(faults, fmt.Sprintf("variable %q was removed, but the results differ in it; fix it instead, with equal min and max or a single choice", old.Name))
		}
	}
	return faults
}

// Including returns the same evaluations with further outputs from Extra in their G, so that those are modelled too.
// It is the same archive if it needs none of them.
func (a *Archive) Including(names ...string) (*Archive, error) {
	p := a.problem.clone()
	p.Constraints = slices.Clone(a.declared)
	for _, name := range names {
		if !slices.Contains(p.OutputNames(), name) && indexOf(p.Variables, name) < 0 && slices.Contains(a.ExtraNames(), name) {
			p.Constraints = append(p.Constraints, Output(name))
		}
	}
	if len(p.Constraints) == len(a.problem.Constraints) {
		return a, nil
	}

	wider := a.emptied(p)
	for _, old := range a.solutions {
		s, err := p.read(a.problem.observeNumbers(old), old.Arrays)
		// A value such as Infinity is a verdict on the design, as it would be for a constraint. One that is missing is none.
		if s.Status == Incomplete && slices.ContainsFunc(names, record.Outputs(s.Extra).NotFinite) {
			s.Status = Failed
		}
		if err == nil {
			err = wider.add(&s, nil, DesignKey{})
		}
		if err != nil {
			return nil, err
		}
	}
	return wider, p.Validate()
}

// ExtraNames returns, in order, the names in Extra under which a successful evaluation has a number.
func (a *Archive) ExtraNames() []string {
	names := map[string]bool{}
	for i := range a.solutions {
		if a.solutions[i].Status == OK {
			noteNumbers(names, a.solutions[i].Extra)
		}
	}
	return slices.Sorted(maps.Keys(names))
}
