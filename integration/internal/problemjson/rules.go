package problemjson

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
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
			lost, _ := rule.(moea.LostRule)
			s.Rules = append(s.Rules, storedRule{Function: rule.String(), BrokenBy: lost.BrokenBy})
		}
	}
}

// decodeRules adds the conditions, formulas, mixtures and rules to a problem that has its variables.
func (s *storedProblem) decodeRules(p *moea.Problem) error {
	if err := p.Validate(); err != nil {
		return err
	}
	when := map[string]string{}
	for _, v := range s.Variables {
		if v.When != "" {
			when[v.Name] = v.When
		}
	}
	if err := formula.RestoreWhen(p.Variables, when); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Formulas)) {
		f, err := formula.RestoreOutput(name, s.Formulas[name], p.Variables, p.OutputNames())
		if err != nil {
			return fmt.Errorf("the formula for %q: %w", name, err)
		}
		p.Formulas = append(p.Formulas, f)
	}
	for _, m := range s.Mixtures {
		p.Mixtures = append(p.Mixtures, moea.Mixture(m))
	}
	for _, stored := range s.Rules {
		if stored.Formula == "" {
			p.Rules = append(p.Rules, moea.LostRule{Name: stored.Function, BrokenBy: stored.BrokenBy})
			continue
		}
		rule, err := formula.Restore(stored.Formula, p.Variables)
		if err != nil {
			return fmt.Errorf("rule %.60q: %w", stored.Formula, err)
		}
		p.Rules = append(p.Rules, rule)
	}
	return p.Validate()
}

// IsFormula reports whether a rule is text, and so can be kept.
func IsFormula(rule moea.Rule) bool {
	_, is := rule.(*formula.Rule)
	return is
}
