// Package results reads a sheet as the evaluations of a problem. Match finds a
// known problem's columns, Infer works the problem out from the columns, and
// either gives a Layout that reads the rows.
package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// A Role is what becomes of a column.
type Role string

// The roles of a column. An unnamed, empty one has none.
const (
	Variable   Role = "variable"
	Objective  Role = "objective"
	Constraint Role = "constraint"
	// Record is for a column that says how an evaluation went, such as its status.
	Record Role = "record"
	// Extra is for a column that is kept with its row, but that no model sees.
	Extra   Role = "extra"
	Ignored Role = "ignored"
	// Absorbed is for a column that is read through those which Reshape has made of it.
	Absorbed Role = "absorbed"
)

// A Column is the use of one column of the sheet.
type Column struct {
	// Name is as the problem spells it.
	Name string
	Role Role
	// Remark gives the reason for a role or type that was not asked for.
	Remark string
}

// A Layout ties the columns of a sheet to a problem.
type Layout struct {
	Problem moea.Problem
	// Columns has an entry for each column of the sheet.
	Columns []Column

	sheet *sheet.Sheet
	// measured is the problem without the outputs that formulas give. x, f and g hold the column of each of its variables, objectives and constraints.
	measured moea.Problem
	x, f, g  []int
	// given holds the conditions that have no column.
	given moea.Given
	// The columns that paretogen writes too, or -1.
	id, status, feasible, message, source int
	// caseName is the column that names each call's case, or -1. cases is nil unless the problem knows those names.
	caseName int
	cases    *caseIndex
	// priority is the column in which EDBO marks the candidates to make next, or -1.
	priority int
	// prefix is what every variable's name starts with, if the table's tool sees to that.
	prefix string
	// states holds the columns that say how each evaluation went.
	states []stateColumn
	// codes holds the numbers that stand for a failure.
	codes codes
	// lengths holds those of the outputs that are arrays.
	lengths lengths
	// exported says that paretogen wrote the table.
	exported bool
}

// Names lists the columns that Match looks for.
func Names(problem moea.Problem) []string {
	return slices.Concat(problem.VariableNames(), problem.ObjectiveNames(), problem.ConstraintNames())
}

func withoutFormulas(p moea.Problem) moea.Problem {
	p.Objectives = lists.Keep(p.Objectives, func(o moea.Objective) bool { return p.Formula(o.Name) == nil })
	p.Constraints = lists.Keep(p.Constraints, func(c moea.Constraint) bool { return p.Formula(c.Name) == nil })
	return p
}

// Match finds a column for each of the problem's variables and measured outputs. The
// other columns are extras, unless they are to be ignored.
func Match(s *sheet.Sheet, problem moea.Problem, ignore []string) (*Layout, error) {
	if lacksContext(s, problem) {
		return nil, noContext(s, problem)
	}
	l, err := newLayout(s, problem, ignore)
	if err != nil {
		return nil, err
	}
	l.findRecords()
	l.findCaseNames()
	for j, c := range l.Columns {
		if c.Role == "" && problem.Formula(c.Name) != nil {
			role := Extra
			if s.Joined(j) || s.HasLists(j) { // which is too much to keep twice
				role = Ignored
			}
			l.assign(j, role, "the study's formula counts instead")
		} else if c.Role == "" && !l.blank(j) {
			l.assign(j, Extra, "not in the study")
		}
	}
	l.findCodes(nil)
	l.findLengths(problem)
	return l, l.checkStagesApart()
}

// newLayout gives the named columns their roles.
func newLayout(s *sheet.Sheet, problem moea.Problem, ignore []string) (*Layout, error) {
	l := &Layout{Problem: problem, sheet: s, caseName: -1, feasible: -1, Columns: make([]Column, len(s.Columns))}
	for j, name := range s.Columns {
		if l.Columns[j].Name = name; name == "" {
			l.Columns[j].Name = s.Label(j)
		}
		if s.Absorbed(j) {
			l.assign(j, Absorbed, "")
		}
	}
	problem = withoutFormulas(problem)
	l.measured = problem
	names := Names(problem)
	columns, err := l.need(l.standIn(names))
	if err != nil {
		return nil, err
	}
	d, m := len(problem.Variables), len(problem.Objectives)
	l.x, l.f, l.g = slices.Clone(columns[:d]), columns[d:d+m], columns[d+m:]
	for k, j := range slices.Backward(columns) { // an objective with a limit is still an objective
		if err := s.CheckCalculated(j); err != nil {
			return nil, err
		}
		switch l.Columns[j].Name = names[k]; {
		case k < d:
			l.assign(j, Variable, "")
		case k < d+m:
			l.assign(j, Objective, "")
		default:
			l.assign(j, Constraint, "")
		}
	}
	if columns, err = l.need(ignore); err != nil {
		return nil, err
	}
	for _, j := range columns {
		if role := l.Columns[j].Role; role != "" && role != Ignored {
			return nil, fmt.Errorf("%s: %s is needed as a %s; take it out of --ignore", s.Source, s.Label(j), role)
		}
		l.assign(j, Ignored, "")
	}
	if s.Len() == 0 {
		return nil, fmt.Errorf("%s has only a header; add a row for each design", s.Source)
	}
	return l, nil
}

// standIn returns the names to look for. The column feasible serves for the constraint that keepInfeasibility makes of it.
func (l *Layout) standIn(names []string) []string {
	k := slices.Index(names, infeasibleName)
	columns, err := l.sheet.Find(infeasibleName, table.FeasibleColumn)
	if err != nil || columns[0] >= 0 || columns[1] < 0 || !slices.Contains(l.measured.Constraints, moea.AtMost(infeasibleName, 0)) || k < 0 {
		return names
	}
	l.feasible, names = columns[1], slices.Clone(names)
	names[k] = table.FeasibleColumn
	return names
}

// need returns the column of each name. One with no name goes by its label, such as "column 1".
func (l *Layout) need(names []string) ([]int, error) {
	s := l.sheet
	columns, err := s.Find(names...)
	if err != nil {
		return nil, err
	}
	for k, name := range names {
		if columns[k] < 0 {
			columns[k] = slices.IndexFunc(l.Columns, func(c Column) bool { return c.Name == name })
		}
	}
	k := slices.Index(columns, -1)
	if k < 0 {
		return columns, nil
	}
	var free []string
	for j, name := range s.Columns {
		if name != "" && !slices.Contains(columns, j) {
			free = append(free, fmt.Sprintf("%.60s", name))
		}
	}
	if nearest, found := suggest.Nearest(names[k], free); found {
		return nil, fmt.Errorf("%s has no column %q, but has %q; spell the two alike", s.Source, names[k], nearest)
	}
	const shown = 20
	named := lists.Keep(s.Columns, func(name string) bool { return name != "" })
	header := strings.Join(named[:min(len(named), shown)], ", ")
	if len(named) > shown {
		header += ", ..."
	}
	return nil, fmt.Errorf("%s has no column %q; its header is: %.600s", s.Source, names[k], header)
}

func (l *Layout) assign(j int, role Role, remark string) {
	l.Columns[j].Role, l.Columns[j].Remark = role, remark
}

// findRecords looks among the columns without a role for states, and for those that paretogen writes too.
func (l *Layout) findRecords() {
	find := func(name string) int {
		return slices.IndexFunc(l.Columns, func(c Column) bool { return c.Role == "" && sheet.Fold(c.Name) == sheet.Fold(name) })
	}
	l.exported = isExport(l.sheet)
	l.status, l.feasible, l.message = find(table.StatusColumn), max(l.feasible, find(table.FeasibleColumn)), find(table.ErrorColumn)
	l.findStates()
	if l.priority = find("priority"); l.priority >= 0 && l.firstRow(l.resultPending) < 0 {
		l.priority = -1
	}
	l.id, l.source = -1, -1
	if find(table.PFeasibleColumn) >= 0 {
		l.source = find(table.SourceColumn)
	}
	if l.exported {
		l.id = find(table.IDColumn)
		own := []int{l.id, l.status, l.feasible, l.message, find(table.OperatorColumn), find(table.CostColumn)}
		if j := find(table.BaselineColumn); j >= 0 && j == l.status-1 {
			own = append(own, j)
		}
		if j := find(table.DesignColumn); j >= 0 && j == find(table.GovernsColumn)-1 {
			own = append(own, j, j+1)
		}
		for _, j := range own {
			if j >= 0 && l.Columns[j].Role != Constraint {
				l.assign(j, Record, "paretogen's own")
			}
		}
	}
}

// isExport reports whether paretogen wrote a table.
func isExport(s *sheet.Sheet) bool {
	written := func(name string) bool {
		return slices.ContainsFunc(s.Columns, func(column string) bool { return sheet.Fold(column) == name })
	}
	return written(table.IDColumn) && written(table.StatusColumn) && written(table.FeasibleColumn) && written(table.OperatorColumn)
}

// blank reports whether a column has neither a name nor a value.
func (l *Layout) blank(j int) bool {
	return l.sheet.Columns[j] == "" && l.firstRow(func(i int) bool { return l.sheet.Text(i, j) != "" }) < 0
}

// firstRow returns the first row that meets a test, or -1.
func (l *Layout) firstRow(test func(i int) bool) int {
	for i := range l.sheet.Len() {
		if test(i) {
			return i
		}
	}
	return -1
}
