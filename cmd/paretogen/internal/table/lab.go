package table

import (
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// Worksheet lists designs for a person to make, with an empty column for each result.
func Worksheet(problem moea.Problem, trials []moea.Trial) Table {
	b := newBuilder(problem, trials)
	b.form = true
	b.own(IDColumn, func(t moea.Trial) any { return int64(t.ID) })
	b.variables(func(t moea.Trial) []float64 { return t.X })
	// A list in one cell suits the length at every level.
	levels := slices.ContainsFunc(problem.Variables, func(v moea.Variable) bool { return len(v.Fidelity) > 1 })
	for _, name := range problem.MeasuredNames() {
		b.column(name, func(moea.Trial) any { return nil })
		if size := problem.Size(name); size > 1 && !levels {
			b.arrays[name] = arrayColumn{output: name, size: size}
		}
	}
	return b.Table
}

// History is Evaluations for a whole run. What is set aside comes before the
// current result of its ID, with the reason for its status.
func History(archive *moea.Archive, aside []moea.Aside) Table {
	var solutions []moea.Solution
	for _, a := range aside {
		if a.Status = moea.Status(a.Reason); a.X != nil {
			solutions = append(solutions, a.Solution)
		}
	}
	solutions = append(solutions, archive.Solutions()...)
	slices.SortStableFunc(solutions, func(a, b moea.Solution) int { return a.ID - b.ID })
	return Evaluations(archive, solutions)
}
