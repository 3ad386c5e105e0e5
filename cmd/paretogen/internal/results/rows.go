package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// Rows is what a sheet's rows come to. Its lists of numbers are lines of the sheet.
type Rows struct {
	// Solutions is in order of ID. IDs count from 1, unless the table is an export, which keeps its own.
	Solutions []moea.Solution
	// Failed lists the rows that record a failure, and Coded those of them that do so with a number.
	Failed []int
	Coded  Coded
	// Partial lists the rows that lack only some of their results. They train the models of the others.
	Partial []int
	// Waiting lists the rows whose results are still to come, and so are not among the solutions.
	Waiting []int
	// Incomplete lists the rows that lack part of their design. Nor are they.
	Incomplete []int
	// SetAside lists the rows that are marked as set aside, as retracted ones are. Nor are they.
	SetAside []int
	// Repeated lists the successes whose design an earlier one has; Differing, those of them with other results.
	Repeated, Differing []int
	// Scaled lists the rows whose rounded shares were scaled to add up.
	Scaled []int
}

// A gapError says that a row has no value for a variable.
type gapError struct{ error }

// Read returns the rows as evaluations, with the operator moea.ImportedOperator.
func (l *Layout) Read() (Rows, error) {
	r := newRowReader(l)
	rows := Rows{Solutions: make([]moea.Solution, 0, l.sheet.Len())}
	var firstGap error
	var ids []int
	wasted := 0 // rows with results, but no design to go with them
	space, first := moea.NewSpace(l.Problem), map[moea.DesignKey]int{}
	for i := range l.sheet.Len() {
		if l.setAside(i) {
			rows.SetAside = append(rows.SetAside, l.sheet.Line(i))
			continue
		}
		line := l.sheet.Line(i)
		// An evaluation that is marked as complete will never have the results that it lacks.
		if state, _ := l.markedState(i); !l.predicted(i) && l.waiting(i) && !l.begun(i) && (state != sheet.Succeeded || l.resultPending(i)) {
			if err := l.checkOutputs(i); err != nil {
				return Rows{}, err
			}
			rows.Waiting = append(rows.Waiting, line)
			continue
		}
		s, err := r.solution(i)
		if _, gap := errors.AsType[gapError](err); gap {
			if rows.Incomplete = append(rows.Incomplete, line); s.Status == moea.OK {
				wasted, firstGap = wasted+1, cmp.Or(firstGap, err)
			}
			continue
		} else if err != nil {
			return Rows{}, err
		}
		if x, scaled := l.Problem.Domain().Unround(s.X); scaled {
			s.X, rows.Scaled = x, append(rows.Scaled, line)
		}
		if l.complete(&s); s.Status == moea.Incomplete {
			rows.Partial = append(rows.Partial, line)
		} else if s.Status != moea.OK {
			rows.Failed = append(rows.Failed, line)
			rows.Coded.add(l, i)
		} else if key := moea.KeyOf(space.Encode(s.X)); first[key] == 0 {
			first[key] = len(rows.Solutions) + 1
		} else {
			rows.Repeated = append(rows.Repeated, line)
			if earlier := rows.Solutions[first[key]-1]; !sameResults(earlier.Outcome, s.Outcome) {
				rows.Differing = append(rows.Differing, line)
			}
		}
		s.ID = len(rows.Solutions) + 1
		rows.Solutions, ids = append(rows.Solutions, s), append(ids, l.exportedID(i))
	}
	// Many gaps are no slip: they may mean "as above", or a column that is no variable.
	if wasted > max(1, (l.sheet.Len()-len(rows.Waiting))/10) {
		return Rows{}, fmt.Errorf("%w (%d rows with results have such a gap)", firstGap, wasted)
	}
	if len(rows.Failed)+len(rows.Partial) == len(rows.Solutions) {
		return Rows{}, l.nothingSucceeded(rows)
	}
	restoreIDs(rows.Solutions, ids)
	return rows, nil
}

func (l *Layout) nothingSucceeded(rows Rows) error {
	cause := "every row is set aside or lacks part of its design"
	if len(rows.Waiting) > 0 {
		cause = "results are still to come in " + sheet.Lines(rows.Waiting)
	}
	if lacking := slices.Concat(rows.Failed, rows.Partial); len(lacking) > 0 {
		cause = fmt.Sprintf("in row %d, %s", slices.Min(lacking), rows.Solutions[0].Error)
	}
	return fmt.Errorf("%s has no row with a design and all its results: %s. "+
		"If the results are formulas, save the file from a spreadsheet program, which stores their values", l.sheet.Source, cause)
}

// exportedID returns 0 unless the row has an ID from paretogen.
func (l *Layout) exportedID(i int) int {
	if l.id < 0 {
		return 0
	}
	if id := l.sheet.Cell(i, l.id).Number; id >= 1 && id <= math.MaxInt32 && id == math.Trunc(id) {
		return int(id)
	}
	return 0
}

// restoreIDs gives the solutions these IDs, if they can all serve.
func restoreIDs(solutions []moea.Solution, ids []int) {
	if slices.Contains(ids, 0) || len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids) {
		return
	}
	for i, id := range ids {
		solutions[i].ID = id
	}
	slices.SortFunc(solutions, func(a, b moea.Solution) int { return a.ID - b.ID })
}

type rowReader struct {
	*Layout
	extras []int
	// choices remembers, for each variable, which choice a text stands for.
	choices []map[string]float64
}

func newRowReader(l *Layout) *rowReader {
	r := &rowReader{Layout: l, choices: make([]map[string]float64, len(l.x))}
	for k, v := range l.Problem.Variables {
		r.choices[k] = map[string]float64{}
		for at, choice := range v.Choices {
			r.choices[k][choice] = float64(at)
		}
	}
	for j, c := range l.Columns {
		if c.Role == Extra || c.Role == Record && !l.exported && j != l.status && j != l.id && j != l.caseName {
			r.extras = append(r.extras, j)
		}
	}
	return r
}

func (r *rowReader) solution(i int) (moea.Solution, error) {
	s := moea.Solution{Trial: moea.Trial{Operator: moea.ImportedOperator}.Classified()}
	if r.predicted(i) {
		return s, r.sheet.Fault(i, r.source, "a prediction is not a result; remove the row, or put in what was measured and ignore this column")
	}
	if err := r.outcome(i, &s); err != nil {
		return s, err
	}
	if s.Status == moea.OK {
		if err := r.sheet.CheckAligned(i); err != nil {
			return s, err
		}
	}
	var err error
	s.X, err = r.design(i, r.value)
	s.Extra = r.extrasOf(i)
	return s, err
}

// design reads each variable of row i. One that is absent may have any cell, or none.
func (r *rowReader) design(i int, value func(i, k int) (float64, error)) ([]float64, error) {
	x, faults := make([]float64, len(r.x)), make([]error, len(r.x))
	for k, v := range r.Problem.Variables {
		if x[k], faults[k] = value(i, k); faults[k] != nil {
			x[k] = v.Min
		}
	}
	for k, v := range r.Problem.Variables {
		if faults[k] != nil && !v.Absent(x) {
			return x, faults[k]
		}
	}
	return x, r.checkCase(i, x)
}

// complete works out the formulas of a row that has its design.
func (l *Layout) complete(s *moea.Solution) {
	if s.Status.Failure() {
		return
	}
	var err error
	if s.Outcome, err = l.Problem.Complete(s.X, s.Outcome); err != nil {
		s.Status, s.Error = moea.Incomplete, l.Problem.Lacking(s.Outcome, err)
	}
}

func (r *rowReader) extrasOf(i int) (extras map[string]json.RawMessage) {
	for _, j := range r.extras {
		if r.sheet.Text(i, j) != "" {
			if extras == nil {
				extras = map[string]json.RawMessage{}
			}
			extras[r.Columns[j].Name] = r.extra(i, j)
		}
	}
	return extras
}

// outcome fills in the status, and the results or the reason that there are none. Formulas, and cells that are empty, get NaN.
func (r *rowReader) outcome(i int, s *moea.Solution) error {
	fail := func(status moea.Status, reason string) error {
		if s.Status, s.Error = status, reason; r.message >= 0 {
			s.Error = cmp.Or(r.sheet.Text(i, r.message), reason)
		}
		return nil
	}
	state, stated := r.markedState(i)
	if state >= sheet.TimedOut {
		status := map[sheet.State]moea.Status{sheet.Failed: moea.Failed, sheet.TimedOut: moea.TimedOut}[state]
		if r.exported {
			r.keepPartial(i, s)
		}
		return fail(status, r.describeState(i, stated))
	}
	if j := r.codeIn(i); j >= 0 {
		return fail(moea.Failed, r.describeCode(i, j))
	}
	if err := r.checkZeros(i); err != nil {
		return err
	}
	values, empty := r.measurements(i), false
	for _, j := range slices.Concat(r.f, r.g) {
		var err error
		switch cell := r.sheet.Cell(i, j); {
		case j == r.feasible:
			values[infeasibleName], err = r.infeasibility(i)
		case cell.Kind == sheet.Empty && r.begun(i):
			empty = true
		case cell.Kind == sheet.Empty:
			return fail(moea.Failed, r.Columns[j].Name+" is empty")
		case cell.Kind == sheet.Missing:
			r.keepPartial(i, s)
			return fail(moea.Failed, r.describeMissing(i, j))
		case cell.Kind == sheet.Number, cell.Kind == sheet.List:
		case cell.Kind == sheet.Unclear:
			_, err = r.sheet.Number(i, j)
		default:
			err = r.sheet.Fault(i, j, notAResult)
		}
		if err != nil {
			return err
		}
	}
	if state == sheet.Unknown {
		return r.sheet.Fault(i, stated, "it is unclear whether the results are good; write ok or failed, or leave the column out with --ignore")
	}
	if s.Status = moea.OK; empty {
		s.Status = moea.Incomplete
	}
	s.F, s.G = r.Problem.Arrange(values)
	s.Arrays = r.arrays(i)
	return r.checkLengths(i)
}

// describeMissing names an output whose cell has a stand-in for a number, or the element of an array that has one.
func (l *Layout) describeMissing(i, j int) string {
	name := l.Columns[j].Name
	if l.sheet.Joined(j) {
		name = l.sheet.Place(i, j)
	}
	return fmt.Sprintf("%s is %q", name, l.sheet.Text(i, j))
}

// measurements returns by name the outputs that have a number in row i.
func (l *Layout) measurements(i int) map[string]float64 {
	values := map[string]float64{}
	for _, j := range slices.Concat(l.f, l.g) {
		if cell := l.sheet.Cell(i, j); cell.Kind == sheet.Number && j != l.feasible {
			values[l.Columns[j].Name] = cell.Number
		}
	}
	return values
}

// value returns variable k in row i.
func (r *rowReader) value(i, k int) (float64, error) {
	v, j := r.Problem.Variables[k], r.x[k]
	text, cell := r.sheet.Text(i, j), r.sheet.Cell(i, j)
	if !v.Ordered() {
		if x, known := r.choices[k][text]; known {
			return x, nil
		}
		if at := matchChoice(v.Choices, text, cell); at >= 0 {
			r.choices[k][text] = float64(at)
			return float64(at), nil
		}
	}
	switch {
	case cell.Kind == sheet.Empty || cell.Kind == sheet.Missing:
		return 0, gapError{r.sheet.Fault(i, j, "give the variable a value in every row or a `when` in the study, or leave the column out with --ignore")}
	case !v.Ordered():
		return 0, r.sheet.Fault(i, j, "it is not a choice in the study; %s", suggest.Fix(text, v.Choices))
	case cell.Kind != sheet.Number:
		return r.sheet.Number(i, j)
	}
	x := v.Align(cell.Number)
	if err := v.Check(x); err != nil {
		return 0, r.sheet.Fault(i, j, "the study does not allow it (%v); change the study, or remove the row", err)
	}
	return x, nil
}

// matchChoice returns the only choice that a cell can mean, or -1.
func matchChoice(choices []string, text string, cell sheet.Cell) int {
	for _, same := range []func(choice string) bool{
		func(choice string) bool { return sheet.Tidy(table.OneLine(choice)) == sheet.Tidy(text) },
		func(choice string) bool { return choiceKey(choice) == choiceKey(text) },
		func(choice string) bool {
			x, err := table.ParseNumber(choice)
			return err == nil && cell.Kind == sheet.Number && x == cell.Number
		},
	} {
		if at := slices.IndexFunc(choices, same); at >= 0 && !slices.ContainsFunc(choices[at+1:], same) {
			return at
		}
	}
	return -1
}

// extra returns a cell as JSON. What only looks like a number, such as 007, stays text.
func (r *rowReader) extra(i, j int) json.RawMessage {
	text := r.sheet.Text(i, j)
	if values := r.sheet.ListIn(i, j); values != nil {
		list, _ := json.Marshal(values) // finite numbers always can be
		return list
	}
	if cell := r.sheet.Cell(i, j); cell.Kind == sheet.Number {
		if x, err := strconv.ParseFloat(text, 64); err == nil && x == cell.Number && json.Valid([]byte(text)) {
			return json.RawMessage(text)
		} else if strings.Contains(text, ",") {
			return strconv.AppendFloat(nil, cell.Number, 'g', -1, 64)
		}
	}
	quoted, _ := json.Marshal(text) // a string always can be
	return quoted
}
