package formula

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

// A condition says where a variable is present. Unlike a Rule, it is false where it is undecided.
type condition struct {
	text  string
	root  *term
	terms int
}

func (c *condition) Holds(x []float64) bool { return c.root.at(x).value == 1 }
func (c *condition) Columns() []int         { return c.root.columns() }
func (c *condition) String() string         { return c.text }

// SetWhen gives variables their When, from formulas by name, such as `coat == "paint"`. Call it
// before any other formula over those variables is parsed. An error is a *moea.ProblemError.
func SetWhen(variables []moea.Variable, when map[string]string) error {
	return setWhen(variables, when, true)
}

// restoreWhen is SetWhen for stored formulas, which keep their reading.
func restoreWhen(variables []moea.Variable, when map[string]string) error {
	return setWhen(variables, when, false)
}

func setWhen(variables []moea.Variable, when map[string]string, strict bool) error {
	names := moea.Problem{Variables: variables}.VariableNames()
	for name := range when {
		if !slices.Contains(names, name) {
			return &moea.ProblemError{List: "variables", Index: -1, Reason: fmt.Sprintf("there is no variable %q to give a when", name)}
		}
	}
	fault := func(j int, why string) error {
		return &moea.ProblemError{List: "variables", Index: j, Name: names[j], Field: "when", Reason: "when: " + why}
	}
	compile := func(j int) (*condition, error) {
		text, given := when[names[j]]
		if !given {
			return nil, nil
		}
		c := &condition{text: strings.TrimSpace(text)}
		var err error
		if c.root, c.terms, err = (Scope{Variables: variables}).read(c.text, truth, strict); err != nil {
			return nil, fault(j, err.Error())
		}
		return c, nil
	}
	needs := make([][]int, len(variables))
	for j := range variables {
		if c, err := compile(j); err != nil {
			return err
		} else if c != nil {
			needs[j] = c.root.mentions()
		}
	}
	order, cycle := lists.Order(len(variables), func(j int) []int { return needs[j] })
	if cycle != nil {
		return fault(cycle[0], fmt.Sprintf("the conditions go round in a cycle (%s); write one of them without the next", strings.Join(lists.Pick(names, cycle), " needs ")))
	}
	// Each is compiled again once the variables in it have their own.
	for _, j := range order {
		if c, err := compile(j); err != nil {
			return err
		} else if c != nil {
			variables[j].When = c
		}
	}
	return nil
}

// Storable reports whether a rule is wholly given by its text.
func Storable(rule moea.Rule) bool {
	_, chosen := rule.(*space.Chosen)
	_, text := rule.(space.Textual)
	return chosen || text
}
