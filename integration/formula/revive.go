package formula

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

// Textual implements space.Textual.
func (*Rule) Textual() {}

// Textual implements space.Textual.
func (*Output) Textual() {}

func (*condition) Textual() {}

// Revive returns a problem that was read from JSON with its rules, conditions and formulas parsed again. Go functions stay lost.
func Revive(p moea.Problem) (moea.Problem, error) {
	when, rules := map[string]string{}, p.Rules
	p.Variables, p.Formulas, p.Rules = slices.Clone(p.Variables), slices.Clip(p.Formulas), nil
	for j, v := range p.Variables {
		if lost, _ := v.When.(space.LostRule); lost.Text || v.When != nil && Storable(v.When) {
			when[v.Name], p.Variables[j].When = v.When.String(), nil
		}
	}
	if err := restoreWhen(p.Variables, when); err != nil {
		return p, err
	}
	scope := ScopeOf(p)
	for _, rule := range rules {
		var err error
		lost, _ := rule.(space.LostRule)
		if lost.Text && lost.Output != "" {
			var output *Output
			output, err = scope.output(lost.Output, lost.Name, false)
			p.Formulas = append(p.Formulas, output)
		} else {
			if lost.Text {
				rule, err = scope.rule(lost.Name, false)
			}
			p.Rules = append(p.Rules, rule)
		}
		if err != nil {
			return p, fmt.Errorf("the formula %.60q: %w", lost.Name, err)
		}
	}
	return p, p.Validate()
}
