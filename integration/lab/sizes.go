package lab

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// sizes refuses the arrays that a search would make failures of, since a person can still correct them.
type sizes struct {
	run runfile.Run
	// replaced holds the IDs whose results are about to go, and so bind no others.
	replaced map[int]bool
	// levels holds, for each level, the problem with the size of each output that a result has given there.
	levels map[float64]*moea.Problem
}

func newSizes(run runfile.Run, told []Result, replace bool) *sizes {
	z := &sizes{run: run, replaced: map[int]bool{}, levels: map[float64]*moea.Problem{}}
	for _, r := range told {
		z.replaced[r.ID] = replace
	}
	return z
}

// at returns the problem at the level of a call. It starts with the sizes of the run's first success there.
func (z *sizes) at(x []float64) *moea.Problem {
	level := z.run.Problem.LevelOf(x)
	if known := z.levels[level]; known != nil {
		return known
	}
	problem := z.run.Problem.SizedFor(x)
	problem.Constraints = slices.Clone(problem.Constraints)
	first := slices.IndexFunc(z.run.Solutions, func(s moea.Solution) bool {
		return s.Status == moea.OK && !z.replaced[s.ID] && problem.LevelOf(s.X) == level
	})
	if first >= 0 {
		learnSizes(&problem, measured(problem, z.run.Solutions[first].Outcome))
	}
	z.levels[level] = &problem
	return &problem
}

// learnSizes reports whether the values have an output whose size was not known.
func learnSizes(problem *moea.Problem, values map[string][]float64) (learned bool) {
	for i, c := range problem.Constraints {
		if size := len(values[c.Name]); size > 0 && problem.Size(c.Name) == 0 {
			problem.Constraints[i].Size, learned = size, true
		}
	}
	return learned
}

// check judges the result of the call x.
func (z *sizes) check(x []float64, r Result) error {
	for _, name := range slices.Sorted(maps.Keys(r.Arrays)) {
		if !slices.Contains(z.run.Problem.MeasuredNames(), name) {
			return fmt.Errorf("the problem measures no output %q", name)
		}
		if err := moea.CheckArray(r.Arrays[name]); err != nil {
			return fmt.Errorf("output %q %w", name, err)
		}
	}
	if r.Failure != "" {
		return nil
	}
	problem := z.at(x)
	values := measured(*problem, r.Outcome)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if size, want := len(values[name]), problem.Size(name); want > 0 && size != want {
			return fmt.Errorf("the length of output %q is %d here, but must be %d, as in the study or in other results%s", name, size, want, atLevel(*problem))
		}
	}
	if learnSizes(problem, values) && len(problem.Formulas) > 0 && problem.Lost() == nil {
		return problem.Validate() // whose formulas may not fit these sizes
	}
	return nil
}

// atLevel says how far a size holds, if the problem has levels.
func atLevel(problem moea.Problem) string {
	v := problem.Variables[len(problem.Variables)-1]
	if v.Fidelity == nil {
		return ""
	}
	return fmt.Sprintf(" at this %s", v.Name)
}
