package runfile

import (
	"database/sql"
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
		if isFormula(rule) {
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

func isFormula(rule moea.Rule) bool {
	_, is := rule.(*formula.Rule)
	return is
}

// withVerdicts returns the problem as a file keeps it: each function is replaced by what it makes of the designs.
func withVerdicts(p moea.Problem, designs [][]float64) moea.Problem {
	p.Rules = slices.Clone(p.Rules)
	for i, rule := range p.Rules {
		if !isFormula(rule) {
			p.Rules[i] = moea.LostRule{Name: rule.String(), BrokenBy: slices.DeleteFunc(slices.Clone(designs), rule.Holds)}
		}
	}
	return p
}

// refusedDesigns returns the designs of the solutions that break a rule which is no formula.
func refusedDesigns(p moea.Problem, solutions ...moea.Solution) (designs [][]float64) {
	for _, s := range solutions {
		if slices.ContainsFunc(p.Rules, func(rule moea.Rule) bool { return !isFormula(rule) && !rule.Holds(s.X) }) {
			designs = append(designs, s.X)
		}
	}
	return designs
}

// writeVerdicts stores the problem with the designs that its functions have refused so far.
func (f *File) writeVerdicts(tx *sql.Tx) error {
	_, err := tx.Exec(`UPDATE run SET value = ? WHERE key = 'problem'`, encodeProblem(withVerdicts(f.codec.problem, f.refused)))
	return err
}

// reviewVerdicts brings the stored verdicts up to date, since a function may change and keep its name.
func (f *File) reviewVerdicts(stored *contents) error {
	f.refused = refusedDesigns(f.codec.problem, stored.Solutions...)
	if encodeProblem(withVerdicts(f.codec.problem, f.refused)) == encodeProblem(stored.Problem) {
		return nil
	}
	return f.writer.commit(f.writeVerdicts)
}
