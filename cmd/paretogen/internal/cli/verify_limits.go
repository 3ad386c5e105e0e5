package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// brokenLimits describes each limit that a result breaks. Limits hold for the
// means of a noisy run, so there it takes repeats that miss by two standard errors.
func (a *advice) brokenLimits(check table.Check) (broken []string) {
	problem, actual := a.problem(), check.Actual
	values := slices.Concat(actual.F, actual.G, actual.X)
	errs := make([]float64, len(values))
	if u := actual.Uncertainty; actual.Status != moea.OK || len(actual.G) != len(problem.Constraints) || u != nil && u.Repeats < 2 {
		return nil
	} else if u != nil {
		copy(errs, slices.Concat(u.FSD, u.GSD))
	}
	names := slices.Concat(problem.ObjectiveNames(), problem.ConstraintNames(), problem.VariableNames())
	for k, limit := range a.limits {
		i := slices.Index(names, limit.Name)
		if k < len(problem.Constraints) {
			i = len(problem.Objectives) + k // an objective of the same name may count in another case
		}
		if limit.Violation(values[i]) > 0 && max(limit.Min-values[i], values[i]-limit.Max) > 2*errs[i] {
			value := table.Quantity(problem, limit.Name, fmt.Sprint(values[i]))
			if len(check.Cases) > 0 && i < len(check.ActualGoverning) && check.ActualGoverning[i] >= 0 {
				value += " in the case " + check.Cases[check.ActualGoverning[i]].Name
			}
			broken = append(broken, fmt.Sprintf("%s is %s, and should be %s", limit.Name, value, table.Quantity(problem, limit.Name, describeLimits(limit))))
		}
	}
	return broken
}

// verdict returns an error that names each answer which broke a limit or gave no result.
func (v *verification) verdict(checks []table.Check) error {
	var lines []string
	failed, predicted := 0, false
	for i, check := range checks {
		line := strings.Join(check.Broken, "; ")
		if check.Actual.Status != moea.OK {
			line = fmt.Sprintf("evaluation %d %s", check.Actual.ID, describeFailure(check.Actual))
			failed++
		}
		if line == "" {
			continue
		}
		if len(checks) > 1 {
			line = fmt.Sprintf("in answer %d, %s", i+1, line)
		}
		lines = append(lines, line)
		predicted = predicted || check.Source == inverse.Predicted
	}
	if len(lines) == 0 {
		return nil
	}
	heading := "verified, and outside the limits"
	if failed > 0 {
		heading = fmt.Sprintf("%d of %s gave no result", failed, counted(len(checks), "verified design"))
		if broken := len(lines) - failed; broken > 0 {
			heading += fmt.Sprintf(", and %d broke a limit", broken)
		}
	}
	return unmetError(heading + ":\n  " + strings.Join(lines, "\n  ") + v.wayForward(predicted))
}

// wayForward says what can give a better answer. Asking again does so only if the run has learned of a wrong prediction.
func (v *verification) wayForward(predicted bool) string {
	switch {
	case v.changed != nil:
		return fmt.Sprintf("\nThe simulator is not the run's, so what was measured is kept apart and changes no answer. To search with this simulator, raise the budget and run:\n  %s",
			commandLine("run", v.study, "--out", v.path, "--simulator", "changed"))
	case predicted && !v.ownDesigns:
		return "\nThe run holds what was measured, so ask again, perhaps with a higher --confidence"
	}
	return ""
}
