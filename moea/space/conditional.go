package space

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// Absent reports whether the variable has no part in the design x.
func (v Variable) Absent(x []float64) bool { return v.When != nil && !v.When.Holds(x) }

// Values returns a design as its user would write it: as by [Variable.Value], with nil for what is absent.
func (d Domain) Values(x []float64) []any {
	values := make([]any, len(d.Variables))
	for j, v := range d.Variables {
		if !v.Absent(x) {
			values[j] = v.Value(x[j])
		}
	}
	return values
}

// A Chosen is the rule that a variable is present, and has one of some choices. Unlike a function, a run file can keep it.
type Chosen struct {
	variable Variable
	column   int
	choices  []string
}

// Among returns the rule that the variable with a name has one of the choices, for another's When.
// If that variable has a When of its own, it must have been given it already.
func Among(variables []Variable, name string, choices ...string) (*Chosen, error) {
	j := indexOf(variables, name)
	switch {
	case j < 0:
		return nil, fmt.Errorf("there is no variable %q; %s", name, suggest.Fix(name, namesOf(variables)))
	case variables[j].Kind != Categorical || len(choices) == 0:
		return nil, fmt.Errorf("name a variable with choices, and at least one of those, in place of %q", name)
	}
	for _, choice := range choices {
		if !slices.Contains(variables[j].Choices, choice) {
			return nil, fmt.Errorf("%s has no choice %q; %s", name, choice, suggest.Fix(choice, variables[j].Choices))
		}
	}
	return &Chosen{variables[j], j, slices.Clone(choices)}, nil
}

// Holds implements Rule.
func (c *Chosen) Holds(x []float64) bool {
	k := int(x[c.column])
	return k >= 0 && k < len(c.variable.Choices) && slices.Contains(c.choices, c.variable.Choices[k]) && !c.variable.Absent(x)
}

// Terms returns the arguments that Among was given.
func (c *Chosen) Terms() (name string, choices []string) {
	return c.variable.Name, slices.Clone(c.choices)
}

// Columns lists the variables that the rule depends on.
func (c *Chosen) Columns() []int {
	if outer, shows := c.variable.When.(interface{ Columns() []int }); shows {
		return append(outer.Columns(), c.column)
	}
	return []int{c.column}
}

// String returns the rule as a formula.
func (c *Chosen) String() string {
	quoted := lists.Map(c.choices, func(choice string) string { return fmt.Sprintf("%q", choice) })
	name := c.variable.Name
	if !plainName.MatchString(name) || formulaWord.MatchString(name) {
		name = fmt.Sprintf("$env[%q]", name)
	}
	return fmt.Sprintf("%s in [%s]", name, strings.Join(quoted, ", "))
}

var (
	plainName   = regexp.MustCompile(`^[A-Za-z]\w*$`)
	formulaWord = regexp.MustCompile(`^(in|or|and|not|let|if|else|nil|true|false|matches|contains|startsWith|endsWith)$`)
)

// DropAbsent gives the absent variables of x their lowest values, so that a design has one spelling.
func (s *Space) DropAbsent(x []float64) {
	for _, j := range s.conditional {
		if v := &s.variables[j]; v.Absent(x) {
			x[j] = v.Min
		}
	}
}

// centreAbsent moves the variables that are absent from x to the middle of the box. A model
// then finds them as near to one value as to another, and an operator that makes one present favours no end.
func (s *Space) centreAbsent(u, x []float64) {
	for _, j := range s.conditional {
		if s.variables[j].Absent(x) {
			u[j] = s.snapVariable(j, 0.5)
		}
	}
}

// canonical reports whether the absent variables of x have their lowest values.
func (s *Space) canonical(x []float64) bool {
	return !slices.ContainsFunc(s.conditional, func(j int) bool { return x[j] != s.variables[j].Min && s.variables[j].Absent(x) })
}
