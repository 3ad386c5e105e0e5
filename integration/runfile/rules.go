package runfile

import (
	"database/sql"
	"slices"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

// withVerdicts returns the problem as a file keeps it: each function is replaced by what it makes of the designs.
func withVerdicts(p moea.Problem, designs [][]float64) moea.Problem {
	p.Rules = slices.Clone(p.Rules)
	for i, rule := range p.Rules {
		if !problemjson.IsFormula(rule) {
			p.Rules[i] = space.LostRule{Name: rule.String(), BrokenBy: slices.DeleteFunc(slices.Clone(designs), rule.Holds)}
		}
	}
	return p
}

// refusedDesigns returns the designs of the solutions that break a rule which is no formula.
func refusedDesigns(p moea.Problem, solutions ...moea.Solution) (designs [][]float64) {
	for _, s := range solutions {
		if slices.ContainsFunc(p.Rules, func(rule moea.Rule) bool { return !problemjson.IsFormula(rule) && !rule.Holds(s.X) }) {
			designs = append(designs, s.X)
		}
	}
	return designs
}

// writeVerdicts stores the problem with the designs that its functions have refused so far.
func (f *File) writeVerdicts(tx *sql.Tx) error {
	_, err := tx.Exec(`UPDATE run SET value = ? WHERE key = 'problem'`, problemjson.Encode(withVerdicts(f.codec.problem, f.refused)))
	return err
}

// reviewVerdicts brings the stored verdicts up to date, since a function may change and keep its name.
func (f *File) reviewVerdicts(stored *contents) error {
	f.refused = refusedDesigns(f.codec.problem, stored.Solutions...)
	if problemjson.Encode(withVerdicts(f.codec.problem, f.refused)) == problemjson.Encode(stored.Problem) {
		return nil
	}
	return f.writer.commit(f.writeVerdicts)
}
