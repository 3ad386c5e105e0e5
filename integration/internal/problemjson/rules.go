package problemjson

import (
	"cmp"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

type (
	// A storedRule is a formula, or else the name of a Go function with the evaluated designs that it refused.
	storedRule struct {
		Formula  string      `json:"formula,omitempty"`
		Function string      `json:"function,omitempty"`
		BrokenBy [][]float64 `json:"broken_by,omitempty"`
	}
	storedMixture struct {
		Of    []string `json:"of"`
		Total float64  `json:"total"`
	}
)

func (s *storedProblem) encodeRules(p moea.Problem) {
	s.Formulas = map[string]string{}
	for _, f := range p.Formulas {
		if _, text := f.(*formula.Output); text {
			s.Formulas[f.Name()] = f.String()
		}
	}
	for _, m := range p.Mixtures {
		s.Mixtures = append(s.Mixtures, storedMixture(m))
	}
	for _, rule := range p.Rules {
		if IsFormula(rule) {
			s.Rules = append(s.Rules, storedRule{Formula: rule.String()})
		} else {
			lost, _ := rule.(space.LostRule)
			s.Rules = append(s.Rules, storedRule{Function: rule.String(), BrokenBy: lost.BrokenBy})
		}
	}
}

// withRules adds the conditions, formulas, mixtures and rules to a problem that has its variables.
func (s *storedProblem) withRules(p moea.Problem) (moea.Problem, error) {
	if err := p.Validate(); err != nil {
		return p, err
	}
	for j, v := range s.Variables {
		if v.When != "" {
			p.Variables[j].When = space.LostRule{Name: v.When, Text: true}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Formulas)) {
		p.Rules = append(p.Rules, space.LostRule{Name: s.Formulas[name], Text: true, Output: name})
	}
	for _, m := range s.Mixtures {
		p.Mixtures = append(p.Mixtures, moea.Mixture(m))
	}
	for _, r := range s.Rules {
		p.Rules = append(p.Rules, space.LostRule{Name: cmp.Or(r.Formula, r.Function), Text: r.Formula != "", BrokenBy: r.BrokenBy})
	}
	return formula.Revive(p)
}

// IsFormula reports whether a rule is text, and so can be kept.
func IsFormula(rule moea.Rule) bool {
	_, is := rule.(*formula.Rule)
	return is
}
