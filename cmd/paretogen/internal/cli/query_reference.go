package cli

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// referenceNote says how an answer falls short of beating the design of --no-worse-than, or returns "".
func referenceNote(advisor *answer.Advisor, problem moea.Problem, design []float64, own inverse.Answer) (string, error) {
	design = slices.Clone(problem.Align(design))
	for _, j := range problem.Conditions() {
		design[j] = own.X[j]
	}
	if slices.Equal(design, own.X) {
		return "the answer is the design of --no-worse-than itself, since none is known to beat it. " +
			"A lower --confidence may give one to verify. To search for one, run on with its values as the limits of a `focus`.", nil
	}
	if own.Cases == nil {
		return "", nil
	}
	reference, err := advisor.Predict(design, inverse.Query{})
	if err != nil {
		return "", err
	}
	losses := lossesByCase(problem, own.Cases, reference.Cases)
	if losses == nil {
		return "", nil
	}
	return "--no-worse-than compares each objective's worst case or mean. Case by case, the answer is worse in " + listed(losses) + ".", nil
}

// lossesByCase describes each objective and case in which a design is worse than a reference.
func lossesByCase(problem moea.Problem, own, reference []inverse.CaseAnswer) (losses []string) {
	for c, theirs := range reference {
		for i, o := range problem.Objectives {
			value, limit := own[c].F[i], theirs.F[i]
			if o.Minimized(value) > o.Minimized(limit) {
				losses = append(losses, fmt.Sprintf("%s at %s (%s against %s)",
					o.Name, theirs.Name, caseValue(problem, own[c], i, limit), caseValue(problem, theirs, i, value)))
			}
		}
	}
	return losses
}

// caseValue spells the i-th objective so that it differs from another value.
func caseValue(problem moea.Problem, c inverse.CaseAnswer, i int, other float64) string {
	text := quantity(problem, problem.Objectives[i].Name, c.F[i], other)
	if c.Source == inverse.Predicted {
		return "a predicted " + text
	}
	return text
}
