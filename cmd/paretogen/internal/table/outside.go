package table

import (
	"fmt"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Outside counts the results whose designs, cases or levels the problem does not allow, and says
// what becomes of them. It returns "" if there are none.
func Outside(archive *moea.Archive) string {
	outside := archive.Outside()
	if len(outside) == 0 {
		return ""
	}
	problem := archive.Problem()
	stages, designs := problem.Stages(), problem.OfDesigns()
	var ofDesigns, ofCases, ofLevels []moea.Solution
	for _, s := range outside {
		switch stage := stages.Of(s.X); {
		case stage.Case >= 0 && stage.Level >= 0, designs.Check(s.X[:problem.Designed()]) != nil:
			ofDesigns = append(ofDesigns, s)
		case stage.Case < 0:
			ofCases = append(ofCases, s)
		default:
			ofLevels = append(ofLevels, s)
		}
	}
	notes := []string{
		disallowed(problem, ofDesigns),
		unlisted(problem, ofCases, "in a case", func(v moea.Variable) bool { return v.Case }),
		unlisted(problem, ofLevels, "at a level", func(v moea.Variable) bool { return v.Fidelity != nil }),
	}
	return strings.Join(lists.Keep(notes, func(note string) bool { return note != "" }), " ")
}

func disallowed(problem moea.Problem, outside []moea.Solution) string {
	if len(outside) == 0 {
		return ""
	}
	id, why := outside[0].ID, problem.Check(outside[0].X)
	if len(outside) == 1 {
		return fmt.Sprintf("1 result is for a design that the study does not allow (id %d: %v). "+
			"It is kept and trains the models, but cannot be on the front or an answer until the study allows it.", id, why)
	}
	return fmt.Sprintf("%d results are for designs that the study does not allow (such as id %d: %v). "+
		"They are kept and train the models, but cannot be on the front or answers until the study allows them.", len(outside), id, why)
}

// unlisted words the calls that were made where the problem makes none. The variables that pass a test say where.
func unlisted(problem moea.Problem, calls []moea.Solution, where string, says func(moea.Variable) bool) string {
	if len(calls) == 0 {
		return ""
	}
	first := calls[0]
	var values []string
	for j, v := range problem.Variables {
		if !says(v) {
			continue
		}
		value := v.Value(first.X[j])
		if value == nil { // a choice that is no longer listed is kept among the extras
			value = strings.Trim(string(first.Extra[v.Name]), `"`)
		}
		values = append(values, fmt.Sprintf("%s=%v", v.Name, value))
	}
	example := OneLine(fmt.Sprintf("id %d: %s", first.ID, strings.Join(values, " ")))
	if len(calls) == 1 {
		return fmt.Sprintf("1 result is from a call %s that the study does not list (%s). "+
			"It is kept, and counts for its design once the study lists that.", where, example)
	}
	return fmt.Sprintf("%d results are from calls %s that the study does not list (such as %s). "+
		"They are kept, and count for their designs once the study lists that.", len(calls), where, example)
}
