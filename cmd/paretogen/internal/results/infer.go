package results

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// infeasibleName is the constraint that stands in for those behind a feasible column.
const infeasibleName = "infeasible"

// Hints is what the user says of a table's columns.
type Hints struct {
	Objectives  []moea.Objective
	Constraints []moea.Constraint
	Ignore      []string
	Conditions  []string
	// Cases names the columns that tell the cases apart, and Fidelity that of the levels, whose Costs go by their text.
	Cases    []string
	Fidelity string
	Costs    map[string]float64
	// Kinds names columns that are variables of a given kind, whatever they look like.
	Kinds map[moea.Kind][]string
	// Draft allows fewer objectives than a problem needs.
	Draft bool
}

// Infer takes every other column for a variable, with the type and bounds that
// its values show, unless it only labels or describes the rows.
// The problem is noisy if a design comes again with other results.
func Infer(s *sheet.Sheet, hints Hints) (*Layout, error) {
	if err := checkContextNamed(s, hints); err != nil {
		return nil, err
	}
	arrayOf, err := reshapeInferred(s, &hints)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(s, moea.Problem{Objectives: hints.Objectives, Constraints: hints.Constraints}, hints.Ignore)
	if err != nil {
		return nil, err
	}
	imposed := map[int]moea.Kind{}
	for _, kind := range []moea.Kind{moea.Continuous, moea.Integer, moea.Categorical} {
		columns, err := l.need(hints.Kinds[kind])
		if err != nil {
			return nil, err
		}
		for _, j := range columns {
			if l.Columns[j].Role != "" {
				return nil, fmt.Errorf("%s: %s is given two roles or types; keep one", s.Source, s.Label(j))
			}
			imposed[j] = kind
			l.assign(j, Variable, "")
		}
	}
	conditions, err := l.need(hints.Conditions)
	if err != nil {
		return nil, err
	}
	context, err := l.need(lists.Keep(append(slices.Clip(hints.Cases), hints.Fidelity), func(name string) bool { return name != "" }))
	if err != nil {
		return nil, err
	}
	named := slices.Concat(conditions, context)
	for k, j := range named {
		if role := l.Columns[j].Role; role != "" && role != Variable || k >= len(conditions) && slices.Contains(named[:k], j) {
			return nil, fmt.Errorf("%s: %s is given two roles; keep one", s.Source, s.Label(j))
		}
		l.assign(j, Variable, "")
	}
	l.findRecords()
	if len(hints.Cases) > 0 {
		l.inferCaseNames()
	}
	l.findCodes(nil)
	l.prefix = l.variablePrefix()
	if err := l.keepInfeasibility(); err != nil {
		return nil, err
	}
	for j := range l.Columns {
		if slices.Contains(context, j) {
			continue
		}
		kind, given := imposed[j]
		condition := slices.Contains(conditions, j)
		if condition && !given {
			kind, given = l.survey(j).conditionKind(), true
		}
		if !given && (l.Columns[j].Role != "" || l.blank(j)) {
			continue
		}
		if reason := l.bookkeeping(j); !given && reason != "" && arrayOf[s.Columns[j]] == "" {
			l.assign(j, Extra, reason)
			continue
		}
		if err := s.CheckCalculated(j); err != nil {
			return nil, err
		}
		var v moea.Variable
		if given {
			v, err = l.survey(j).as(kind)
		} else {
			v, l.Columns[j].Role, l.Columns[j].Remark, err = l.survey(j).infer()
		}
		if err != nil {
			return nil, err
		}
		if l.Columns[j].Role != Variable && arrayOf[s.Columns[j]] != "" {
			return nil, fmt.Errorf("%s: it is unclear what kind of variable %s is; name it in --real or --integer, or give --study", s.Source, arrayOf[s.Columns[j]])
		}
		if l.Columns[j].Role == Variable {
			v.Name, v.Given, v.Array = l.Columns[j].Name, condition, arrayOf[s.Columns[j]]
			l.Problem.Variables, l.x = append(l.Problem.Variables, v), append(l.x, j)
		}
	}
	if len(l.x) == 0 {
		return nil, fmt.Errorf("%s has no column that looks like a design variable; add them, or name them with --real, --integer or --choices", s.Source)
	}
	l.inferWhens()
	if err := l.inferContext(hints, context, imposed); err != nil {
		return nil, err
	}
	if err := l.validateInferred(hints.Draft); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	l.Problem.Noisy = l.repeatsDiffer()
	return l, nil
}

// keepInfeasibility makes a constraint of the feasible column, if no other is
// known. Without it, the rows that broke a limit would join the front.
func (l *Layout) keepInfeasibility() error {
	if l.feasible < 0 || len(l.g) > 0 {
		return nil
	}
	var err error
	marked := l.firstRow(func(i int) bool {
		var excess float64
		if l.succeeded(i) {
			excess, err = l.infeasibility(i)
		}
		return excess > 0 || err != nil
	})
	if marked >= 0 {
		l.Problem.Constraints, l.g = []moea.Constraint{moea.AtMost(infeasibleName, 0)}, []int{l.feasible}
		l.measured.Constraints, l.Columns[l.feasible].Role = l.Problem.Constraints, Constraint
		l.Columns[l.feasible].Remark = fmt.Sprintf("as %q; real limits predict better", infeasibleName)
		if j := slices.Index(l.sheet.Columns, infeasibleName); j >= 0 && l.Columns[j].Role == "" && l.exported {
			l.assign(j, Record, "paretogen's own") // from an earlier round
		}
	}
	return err
}
