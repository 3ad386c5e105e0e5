package results

// With cases or levels, a row with results is one call. It gives its case by that one's values or by its name.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// A caseIndex finds a problem's cases by their names, as a person may type them.
type caseIndex struct {
	moea.Stages
	names []string
	// found remembers the position for each text, or -1.
	found map[string]int
}

// find returns the position of the case that a text names, or -1.
func (x *caseIndex) find(text string) int {
	c, known := x.found[text]
	if !known {
		c = matchChoice(x.names, text, sheet.Cell{})
		x.found[text] = c
	}
	return c
}

// stranger returns the first row whose cell in column j has a text that names no case, or -1.
func (x *caseIndex) stranger(s *sheet.Sheet, j int) int {
	for i := range s.Len() {
		if x.find(s.Text(i, j)) < 0 && s.Text(i, j) != "" {
			return i
		}
	}
	return -1
}

// unknown is the fault of a cell that names no case.
func (x *caseIndex) unknown(s *sheet.Sheet, i, j int) error {
	return s.Fault(i, j, "it is not a case in the study; %s", suggest.Fix(s.Text(i, j), x.names))
}

// caseNames returns the column that names the cases, or -1.
func caseNames(s *sheet.Sheet, problem moea.Problem) (column int, cases *caseIndex) {
	if !problem.Staged() {
		return -1, nil
	}
	columns, err := s.Find(append(Names(problem), table.CaseColumn)...)
	if err != nil || slices.Contains(Names(problem), table.CaseColumn) {
		return -1, nil // Match names the fault
	}
	cases = &caseIndex{Stages: problem.Stages(), found: map[string]int{"": -1}}
	cases.names = lists.Map(cases.Cases, func(c moea.Case) string { return c.Name })
	return columns[len(columns)-1], cases
}

// spellCases gives a sheet that only names its cases the columns of their values.
func spellCases(s *sheet.Sheet, problem moea.Problem) error {
	j, cases := caseNames(s, problem)
	variables := lists.Keep(problem.Variables, func(v moea.Variable) bool { return v.Case })
	if j < 0 || len(variables) == 0 {
		return nil
	}
	// A sheet of ids without designs is left to a contextReader.
	columns, err := s.Find(append(moea.Problem{Variables: variables}.VariableNames(), table.IDColumn)...)
	if err != nil || slices.Max(columns[:len(variables)]) >= 0 || columns[len(variables)] >= 0 && !hasDesigns(s, problem) {
		return err
	}
	if i := cases.stranger(s, j); i >= 0 {
		return cases.unknown(s, i, j)
	}
	all := cases.Cases
	for _, v := range variables {
		s.Derive(v.Name, j, func(i int) (sheet.Cell, string) {
			c := cases.find(s.Text(i, j))
			if c < 0 {
				return sheet.Cell{}, ""
			} else if x := all[c].Values[v.Name]; v.Ordered() {
				return sheet.Cell{Kind: sheet.Number, Number: x}, table.Exact(x)
			}
			return sheet.Cell{Kind: sheet.Word}, fmt.Sprint(v.Value(all[c].Values[v.Name]))
		})
	}
	return nil
}

func hasDesigns(s *sheet.Sheet, problem moea.Problem) bool {
	columns, err := s.Find(problem.OfDesigns().VariableNames()...)
	return err != nil || slices.Max(columns) >= 0
}

func (l *Layout) findCaseNames() {
	if j, cases := caseNames(l.sheet, l.Problem); j >= 0 && l.Columns[j].Role == "" {
		l.takeCaseNames(j, cases)
	}
}

// takeCaseNames takes a column for a record if it holds only the names of the problem's cases. Those of an export may since have been dropped.
func (l *Layout) takeCaseNames(j int, cases *caseIndex) {
	if l.exported || cases.stranger(l.sheet, j) < 0 {
		l.caseName, l.cases = j, cases
		l.assign(j, Record, "names the case")
	}
}

// inferCaseNames is findCaseNames for a problem whose cases are still to be found.
func (l *Layout) inferCaseNames() {
	j := slices.IndexFunc(l.Columns, func(c Column) bool { return c.Role == "" && sheet.Fold(c.Name) == table.CaseColumn })
	if j >= 0 && (l.exported || l.survey(j).conditionKind() == moea.Categorical) {
		l.caseName = j
		l.assign(j, Record, "names the case")
	}
}

// checkCase refuses a call whose values are those of another case than it names.
func (l *Layout) checkCase(i int, x []float64) error {
	if l.cases == nil {
		return nil
	}
	named := l.cases.find(l.sheet.Text(i, l.caseName))
	if c := l.cases.Of(x).Case; named >= 0 && c >= 0 && c != named {
		return l.sheet.Fault(i, l.caseName, "the row's values are those of the case %s; correct the one or the other", l.cases.names[c])
	}
	return nil
}

// lacksContext reports whether a sheet is one of designs, although the problem has cases or levels.
func lacksContext(s *sheet.Sheet, problem moea.Problem) bool {
	names, designed := Names(problem), problem.Designed()
	columns, err := s.Find(names...)
	return err == nil && problem.Staged() && slices.Max(columns[designed:len(problem.Variables)]) < 0 && !resembles(s, columns, names[designed:len(problem.Variables)])
}

// noContext explains why results need the columns of their calls' context.
func noContext(s *sheet.Sheet, problem moea.Problem) error {
	name := problem.Variables[problem.Designed()].Name
	if isExport(s) {
		return fmt.Errorf("%s has no column %q, so its rows are not calls of the study; export without --front lists those", s.Source, name)
	}
	return fmt.Errorf("%s has no column %q; with cases or levels, a row with results is one call, and must say in which it was made", s.Source, name)
}

// checkContextNamed refuses an export of calls that would be taken for one of designs.
func checkContextNamed(s *sheet.Sheet, hints Hints) error {
	if isExport(s) && slices.Contains(s.Columns, table.CostColumn) && len(hints.Cases) == 0 && hints.Fidelity == "" {
		return fmt.Errorf("%s lists calls in several cases or at several levels; give their columns in --cases and --fidelity, or use a study", s.Source)
	}
	return nil
}

// inferContext makes the columns that the hints name the last variables, and lists the cases that the rows have.
func (l *Layout) inferContext(hints Hints, columns []int, imposed map[int]moea.Kind) error {
	for k, j := range columns {
		v, err := l.survey(j).listed(imposed[j] == moea.Categorical)
		if v.Name = l.Columns[j].Name; err == nil && k == len(hints.Cases) {
			v.Fidelity, err = levelsOf(v, hints.Costs)
		}
		if err != nil {
			return err
		}
		v.Case = v.Fidelity == nil
		l.Problem.Variables, l.x = append(l.Problem.Variables, v), append(l.x, j)
	}
	if len(hints.Cases) == 0 {
		return nil
	}
	r, designed, seen := newRowReader(l), len(l.x)-len(columns), map[string]bool{}
	names := map[string]int{}
	for i := range l.sheet.Len() {
		c := moea.Case{Values: map[string]float64{}}
		for k := designed; k < designed+len(hints.Cases); k++ {
			if x, err := r.value(i, k); err == nil { // Read names any fault
				c.Values[l.Problem.Variables[k].Name] = x
			}
		}
		if key := fmt.Sprint(c.Values); len(c.Values) == len(hints.Cases) && !seen[key] && !l.setAside(i) {
			seen[key] = true
			if l.caseName >= 0 {
				c.Name = sheet.Tidy(l.sheet.Text(i, l.caseName))
			}
			names[c.Name]++
			l.Problem.Cases = append(l.Problem.Cases, c)
		}
	}
	// A name that several cases share is a label of something else.
	for c := range l.Problem.Cases {
		if own := &l.Problem.Cases[c]; names[own.Name] > 1 {
			own.Name = ""
		}
	}
	return nil
}

// listed returns the variable that has just the column's values.
func (s *survey) listed(asChoices bool) (moea.Variable, error) {
	if asChoices || s.conditionKind() == moea.Categorical {
		return s.as(moea.Categorical)
	}
	if _, err := s.as(moea.Continuous); err != nil {
		return moea.Variable{}, err
	}
	values := slices.Compact(slices.Sorted(slices.Values(s.numbers)))
	if len(values) > moea.MaxCases {
		return moea.Variable{}, fmt.Errorf("%s: %s has more than %d different values, which are too many for cases or levels", s.sheet.Source, s.sheet.Label(s.j), moea.MaxCases)
	}
	return moea.Catalogue("", values...), nil
}

// levelsOf returns a variable's values from the cheapest up, given the cost of each by its text.
func levelsOf(v moea.Variable, costs map[string]float64) ([]moea.Level, error) {
	levels := make([]moea.Level, int(v.Levels()))
	texts := make([]string, len(levels))
	for k := range levels {
		levels[k].Value = v.Level(float64(k))
		texts[k] = fmt.Sprint(v.Value(levels[k].Value))
	}
	for _, text := range slices.Sorted(maps.Keys(costs)) {
		var cell sheet.Cell
		if x, err := table.ParseNumber(text); err == nil {
			cell = sheet.Cell{Kind: sheet.Number, Number: x}
		}
		k := matchChoice(texts, text, cell)
		if k < 0 {
			return nil, fmt.Errorf("--costs: no row has %s at %q; %s", v.Name, text, suggest.Fix(text, texts))
		} else if costs[text] <= 0 {
			return nil, errors.New("--costs: give positive numbers")
		}
		levels[k].Cost = costs[text]
	}
	if k := slices.IndexFunc(levels, func(l moea.Level) bool { return l.Cost == 0 }); k >= 0 {
		return nil, fmt.Errorf("the level %s of %s has no cost; give one for each as --costs LEVEL=COST,..., where the dearest is the truth", texts[k], v.Name)
	}
	slices.SortStableFunc(levels, func(a, b moea.Level) int { return cmp.Compare(a.Cost, b.Cost) })
	return levels, nil
}
