package inverse

import (
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Borrow returns the successes of a related problem in the terms of the target, for surrogate.Options.Past. It is nil if none lies within the target's bounds.
//
// Names are matched as in [NewSourceTask]. A variable that the source lacks has one value throughout, and a constraint that it lacks is left out. It must have every objective.
func Borrow(target moea.Problem, source *moea.Archive) *moea.Archive {
	source = comparableView(target, source)
	from := source.Problem()
	problem, outputs := borrowedProblem(target, from)
	archive, err := moea.NewArchive(problem)
	if err != nil {
		return nil
	}
	variables := matchNames(target.VariableNames(), from.VariableNames())
	middle := archive.Space().Decode(slices.Repeat([]float64{0.5}, len(variables)))
	for _, s := range source.Records() {
		if s.Status != moea.OK {
			continue
		}
		x := slices.Clone(middle)
		for j, i := range variables {
			if v := target.Variables[j]; i >= 0 && v.Fidelity == nil && v.Ordered() == from.Variables[i].Ordered() {
				x[j], _ = v.Parse(from.Variables[i].Value(s.X[i])) // a choice that the target lacks is a dropped one
			}
		}
		values := from.Arrays(s)
		for i, name := range slices.Concat(from.ObjectiveNames(), from.ConstraintNames()) {
			if values[name] == nil {
				values[name] = slices.Concat(s.F, s.G)[i : i+1]
			}
		}
		measured := map[string][]float64{}
		for _, name := range problem.MeasuredNames() {
			measured[name] = values[outputs[name]]
		}
		if outcome, err := problem.Complete(x, moea.Outcome{Arrays: measured}); err == nil {
			trial := moea.Trial{ID: s.ID, X: x, Operator: s.Operator}
			_ = archive.Add(moea.Solution{Trial: trial, Outcome: outcome, Status: moea.OK}) // one that the target has no place for teaches nothing
		}
	}
	if len(archive.Points()) == 0 {
		return nil
	}
	return archive
}

// comparableView returns a source's calls at its last level if the target can tell their cases apart, and otherwise its designs.
func comparableView(target moea.Problem, source *moea.Archive) *moea.Archive {
	source = source.Source()
	unknown := func(v moea.Variable) bool { return v.Case && !slices.Contains(target.VariableNames(), v.Name) }
	if !source.Staged() || slices.ContainsFunc(source.Problem().Variables, unknown) {
		return source.Designs()
	}
	return source.Level(source.Stages().Last())
}

// borrowedProblem returns the target without its rules and stages, and with only the outputs that the source has or that formulas make of those.
// It also returns the source's name for each.
func borrowedProblem(target, source moea.Problem) (_ moea.Problem, names map[string]string) {
	names = map[string]string{}
	for k, i := range matchNames(target.OutputNames(), source.OutputNames()) {
		if i >= 0 {
			names[target.OutputNames()[k]] = source.OutputNames()[i]
		}
	}
	p := moea.Problem{Objectives: target.Objectives, Data: target.Data, Noisy: source.Noisy}
	p.Variables = lists.Map(target.Variables, func(v moea.Variable) moea.Variable {
		v.Given, v.Case, v.Fidelity = false, false, nil
		return v
	})
	known := func(name string) bool { return names[name] != "" || p.Formula(name) != nil }
	for _, f := range target.OrderedFormulas() {
		if !slices.ContainsFunc(f.Reads(), func(name string) bool { return !known(name) }) {
			p.Formulas = append(p.Formulas, f)
		}
	}
	for _, c := range target.Constraints {
		if c.Size = 0; known(c.Name) {
			p.Constraints = append(p.Constraints, c)
		}
	}
	return p, names
}
