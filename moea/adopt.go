package moea

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// unused stands in Extra under the name of a variable that an evaluation was made without, and has been given a value by Was.
const unused = "null"

// Adopt returns the evaluations of another problem as this one's. Variables, choices and outputs are
// matched by name, and an output may come from Extra or go there, so adopting them back loses nothing.
// A result that lacks an output becomes Incomplete, and so does one that was made with a variable which is now absent. The error lists the differences that cannot be bridged, each with a way forward.
func (p Problem) Adopt(from Problem, solutions []Solution) ([]Solution, error) {
	faults := p.removals(from, solutions)
	adopted := make([]Solution, len(solutions))
	held := map[string]bool{}
	for h, s := range solutions {
		s = s.Clone()
		if s.Extra == nil {
			s.Extra = map[string]json.RawMessage{}
		}
		if why := p.adoptDesign(from, &s); why != "" && !slices.Contains(faults, why) {
			faults = append(faults, why)
		}
		if len(faults) == 0 {
			p.adoptOutcome(from, &s, held, p.hidden(from, solutions[h], s))
		}
		if len(s.Extra) == 0 {
			s.Extra = nil
		}
		adopted[h] = s
	}
	for _, name := range p.MeasuredNames() {
		if len(held) > 0 && !held[name] && !slices.Contains(from.MeasuredNames(), name) {
			faults = append(faults, fmt.Sprintf("no result has a number for the output %q; %s, or give it a formula", name, suggest.Fix(name, slices.Sorted(maps.Keys(held)))))
		}
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("%s", strings.Join(faults[:min(len(faults), 5)], ". And "))
	}
	return adopted, nil
}

// removals names the variables that are gone, although the results differ in them.
func (p Problem) removals(from Problem, solutions []Solution) (faults []string) {
	added := lists.Keep(p.Variables, func(v Variable) bool { return indexOf(from.Variables, v.Name) < 0 })
	for i, old := range from.Variables {
		switch {
		case indexOf(p.Variables, old.Name) >= 0 || !slices.ContainsFunc(solutions, func(s Solution) bool { return s.X[i] != solutions[0].X[i] }):
		case len(added) == 1 && added[0].Was == nil:
			faults = append(faults, fmt.Sprintf("variable %q was renamed or replaced by %q; keep its name", old.Name, added[0].Name))
		default:
			faults = append(faults, fmt.Sprintf("variable %q was removed, but the results differ in it; fix it instead, with equal min and max or a single choice", old.Name))
		}
	}
	return faults
}

// adoptDesign says why the design has no place in the problem, or returns "".
func (p Problem) adoptDesign(from Problem, s *Solution) string {
	had := map[string]any{}
	for i, value := range from.Values(s.X) {
		had[from.Variables[i].Name] = value
	}
	s.X = make([]float64, len(p.Variables))
	for j, v := range p.Variables {
		var kept any
		if had[v.Name] == nil && json.Unmarshal(s.Extra[v.Name], &kept) == nil {
			if _, fits := v.Parse(kept); fits && kept != nil {
				had[v.Name] = kept
				delete(s.Extra, v.Name)
			}
		}
		fits := true
		s.X[j] = v.Min
		if had[v.Name] != nil {
			s.X[j], fits = v.Parse(had[v.Name])
		} else if v.Was != nil {
			s.X[j] = *v.Was
			if s.Extra[v.Name] == nil && s.Status != "" { // which a pending design lacks
				s.Extra[v.Name] = json.RawMessage(unused)
			}
		}
		if !fits {
			return fmt.Sprintf("variable %q is now a number, but had choices that are none; keep them as choices", v.Name)
		}
	}
	for j, v := range p.Variables {
		switch {
		case v.Absent(s.X):
			s.X[j] = v.Min
		case had[v.Name] == nil && v.Was == nil && v.Levels() > 1:
			return fmt.Sprintf("variable %q has no value in earlier results; say which it had there, with `was`", v.Name)
		case v.Value(s.X[j]) != nil:
			delete(had, v.Name)
		}
	}
	// Whatever the design can no longer hold is kept beside it.
	for name, value := range had {
		if value != nil && string(s.Extra[name]) != unused {
			s.Extra[name], _ = json.Marshal(value) // text and finite numbers always encode
		}
	}
	return ""
}

// voided reports whether all of a result's outputs are in Extra, since they are not those of its design.
func voided(s Solution) bool { return s.Partial != nil && len(s.Partial) == 0 }

// hidden names a variable that an evaluation was made with, and that its adopted design lacks.
// The simulator may give other outputs without it.
func (p Problem) hidden(from Problem, old, adopted Solution) string {
	for _, v := range p.Variables {
		i := indexOf(from.Variables, v.Name)
		kept := adopted.Extra[v.Name]
		if i >= 0 && v.Absent(adopted.X) && kept != nil && string(kept) != unused && (voided(old) || !from.Variables[i].Absent(old.X)) {
			return v.Name
		}
	}
	return ""
}

// adoptOutcome needs the adopted design. It notes in held the outputs that the evaluation has numbers for.
// With a hidden variable, they all go to Extra, where neither the front nor a model sees them.
func (p Problem) adoptOutcome(from Problem, s *Solution, held map[string]bool, hidden string) {
	if s.Status != OK && s.Partial == nil { // a pending design, or a true failure
		return
	}
	values := from.Measurements(s.Outcome)
	wanted := p.MeasuredNames()
	if hidden != "" {
		wanted = nil
	}
	for name, text := range s.Extra {
		value, err := strconv.ParseFloat(string(text), 64)
		if _, measured := values[name]; err == nil && finite(value) && !measured {
			held[name] = true
			if slices.Contains(wanted, name) {
				values[name] = value
				delete(s.Extra, name)
			}
		}
	}
	for name, value := range values {
		held[name] = true
		if !slices.Contains(wanted, name) {
			s.Extra[name] = strconv.AppendFloat(nil, value, 'g', -1, 64)
		}
	}
	if hidden != "" {
		s.F = nil
		s.G = nil
		s.Partial = map[string]float64{}
		if !s.Status.Failure() {
			s.Status = Incomplete
			s.Error = fmt.Sprintf("it was made with a value for %s, which the study now leaves out of this design", hidden)
		}
		return
	}
	s.F, s.G = p.Arrange(values)
	var err error
	switch s.Outcome, err = p.Complete(s.X, s.Outcome); {
	case err == nil:
		s.Status, s.Error = OK, ""
	case !s.Status.Failure():
		s.Status = Incomplete
		s.Error = p.Lacking(s.Partial, err)
	}
}

// measuredBy returns the values of an evaluation by name, even if it is voided.
func (p Problem) measuredBy(s Solution) map[string]float64 {
	values := p.Measurements(s.Outcome)
	if !voided(s) {
		return values
	}
	for _, name := range p.MeasuredNames() {
		if value, err := strconv.ParseFloat(string(s.Extra[name]), 64); err == nil {
			values[name] = value
		}
	}
	return values
}

// Lacking words the Error of an Incomplete result, which has these values and that error of Complete.
func (p Problem) Lacking(partial map[string]float64, err error) string {
	lacking := slices.DeleteFunc(p.MeasuredNames(), func(name string) bool { _, has := partial[name]; return has })
	if len(lacking) == 0 {
		return err.Error()
	}
	return "it has no " + strings.Join(lacking, ", ")
}

// Including returns an archive in which the outputs with these names are modelled too, if the evaluations have them in Extra.
// It is the same archive if it needs none of them.
func (a *Archive) Including(names ...string) (*Archive, error) {
	p := a.problem.clone()
	for _, name := range names {
		if !slices.Contains(p.OutputNames(), name) && indexOf(p.Variables, name) < 0 && slices.Contains(a.ExtraNames(), name) {
			p.Constraints = append(p.Constraints, Output(name))
		}
	}
	if len(p.Constraints) == len(a.problem.Constraints) {
		return a, nil
	}
	solutions, err := p.Adopt(a.problem, a.solutions)
	if err != nil {
		return nil, err
	}
	return NewArchive(p, solutions...)
}

// ExtraNames returns, in order, the names in Extra under which a successful evaluation has a number.
func (a *Archive) ExtraNames() []string {
	names := map[string]bool{}
	for i := range a.solutions {
		for name, text := range a.solutions[i].Extra {
			if _, err := strconv.ParseFloat(string(text), 64); err == nil && a.solutions[i].Status == OK {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
