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
	// problem has the size of each output that a result has given so far.
	problem moea.Problem
}

// newSizes takes them from the run's first success that is not about to be replaced.
func newSizes(run runfile.Run, told []Result, replace bool) *sizes {
	z := &sizes{run.Problem}
	z.problem.Constraints = slices.Clone(run.Problem.Constraints)
	at := slices.IndexFunc(run.Solutions, func(s moea.Solution) bool {
		return s.Status == moea.OK && (!replace || !slices.ContainsFunc(told, func(r Result) bool { return r.ID == s.ID }))
	})
	if at >= 0 {
		z.learn(measured(run.Problem, run.Solutions[at].Outcome))
	}
	return z
}

// learn reports whether the values have an output whose size was not known.
func (z *sizes) learn(values map[string][]float64) (learned bool) {
	for i, c := range z.problem.Constraints {
		if size := len(values[c.Name]); size > 0 && z.problem.Size(c.Name) == 0 {
			z.problem.Constraints[i].Size, learned = size, true
		}
	}
	return learned
}

func (z *sizes) check(r Result) error {
	for _, name := range slices.Sorted(maps.Keys(r.Arrays)) {
		if !slices.Contains(z.problem.MeasuredNames(), name) {
			return fmt.Errorf("the problem measures no output %q", name)
		}
		if err := moea.CheckArray(r.Arrays[name]); err != nil {
			return fmt.Errorf("output %q %w", name, err)
		}
	}
	if r.Failure != "" {
		return nil
	}
	values := measured(z.problem, r.Outcome)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if size, want := len(values[name]), z.problem.Size(name); want > 0 && size != want {
			return fmt.Errorf("the length of output %q is %d here, but must be %d, as in the study or in other results", name, size, want)
		}
	}
	if z.learn(values) && len(z.problem.Formulas) > 0 && z.problem.Lost() == nil {
		return z.problem.Validate() // whose formulas may not fit these sizes
	}
	return nil
}
