package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// errBroken says that --verify found an answer outside what the query asked for.
var errBroken = errors.New("verified, and outside the limits")

// brokenLimits describes each limit that a result breaks. Limits hold for the
// means of a noisy run, so there it takes repeats that miss by two standard errors.
func (a *advice) brokenLimits(actual moea.Solution) (broken []string) {
	problem := a.archive.Problem()
	values := slices.Concat(actual.F, actual.G, actual.X)
	errs := make([]float64, len(values))
	if u := actual.Uncertainty; actual.Status != moea.OK || len(actual.G) != len(problem.Constraints) || u != nil && u.Repeats < 2 {
		return nil
	} else if u != nil {
		copy(errs, slices.Concat(u.FSD, u.GSD))
	}
	names := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames(), problem.VariableNames())
	for _, limit := range a.limits {
		if i := slices.Index(names, limit.Name); limit.Violation(values[i]) > 0 && max(limit.Min-values[i], values[i]-limit.Max) > 2*errs[i] {
			broken = append(broken, fmt.Sprintf("%s is %v, and should be %s", limit.Name, values[i], describeLimits(limit)))
		}
	}
	return broken
}

func brokenError(checks []table.Check) error {
	var lines []string
	for i, check := range checks {
		if len(check.Broken) == 0 {
			continue
		}
		line := strings.Join(check.Broken, "; ")
		if len(checks) > 1 {
			line = fmt.Sprintf("in answer %d, %s", i+1, line)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%w:\n  %s\nThe run holds what was measured, so ask again, perhaps with a higher --confidence", errBroken, strings.Join(lines, "\n  "))
}
