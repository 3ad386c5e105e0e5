package results

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// Told is what a person's sheet of experiments reports. Its lists of numbers are lines of the sheet.
type Told struct {
	// Finished holds the successes, failures and incomplete results, and Lines the line of each. An ID
	// is 0 where the row has none, and X is nil where it leaves the design as suggested.
	Finished []moea.Solution
	Lines    []int
	// Contexts holds, for each of those without an X, the case's values and the level that its row gives.
	Contexts []map[string]float64
	// Waiting lists the rows with no results yet or marked as pending.
	Waiting []int
	// Unclear lists the rows that have a stand-in such as n/a, which may or may not mean a failure.
	Unclear []int
	// SetAside lists the rows that are marked as set aside, as retracted ones are.
	SetAside []int
	// Coded is the failures that a number stands for.
	Coded Coded
	// Extras names the columns that are neither the problem's nor paretogen's.
	Extras []string
}

// failureWord matches the stand-ins for a number that a solver prints when it breaks down.
var failureWord = regexp.MustCompile(`(?i)^([+-]?(nan|inf|∞|1\.#)|\*)`)

// ReadTold reads a sheet that has a column for each of a problem's outputs. With
// ids it may leave out the design, but then all of it. The results
// that are held already help to tell a failure code from a measurement.
func ReadTold(s *sheet.Sheet, problem moea.Problem, held []moea.Solution, ignore []string) (Told, error) {
	names, d := Names(problem), len(problem.Variables)
	columns, err := s.Find(append(names, table.IDColumn)...)
	if err != nil {
		return Told{}, err
	}
	id := columns[len(names)]
	ignored, err := s.Find(ignore...)
	if err != nil {
		return Told{}, err
	}
	matched := problem
	if id >= 0 && slices.Max(columns[:problem.Designed()]) < 0 && !resembles(s, slices.Concat(columns, ignored), names[:d]) {
		matched.Variables = nil
	}
	l, err := Match(s, matched, ignore)
	if err != nil {
		return Told{}, err
	}
	if matched.Variables == nil {
		l.findLengths(problem) // which knows of the levels
	}
	if l.id = -1; id >= 0 && l.Columns[id].Role != Ignored {
		l.id = id
		l.assign(id, Record, "")
	}
	l.findCodes(held)
	contexts := newContextReader(l, problem)
	var told Told
	for _, c := range l.Columns {
		if c.Role == Extra {
			told.Extras = append(told.Extras, c.Name)
		}
	}
	r := newRowReader(l)
	for i := range s.Len() {
		if r.setAside(i) {
			told.SetAside = append(told.SetAside, s.Line(i))
			continue
		}
		if err := told.add(r, contexts, i); err != nil {
			return Told{}, err
		}
	}
	return told, nil
}

// resembles reports whether a column that is not taken looks like another spelling of one of the names.
func resembles(s *sheet.Sheet, taken []int, names []string) bool {
	for j, column := range s.Columns {
		like := func(name string) bool { return hasUnit(column, name) || slipFor(column, name) }
		if column != "" && !slices.Contains(taken, j) && slices.ContainsFunc(names, like) {
			return true
		}
	}
	return false
}

// shortName is the length up to which one letter makes another name, as in T, x and x1.
const shortName = 3

// slipFor reports whether a column's name may be a slip for another. A slip spares the first letter, as date for rate does not.
func slipFor(column, name string) bool {
	typed, meant := letters(column), letters(name)
	if min(len(typed), len(meant)) == 0 || typed[0] != meant[0] {
		return false
	}
	_, near := suggest.Nearest(string(meant), []string{string(typed)})
	return slices.Equal(typed, meant) || near && len(meant) > shortName
}

// letters returns the letters and digits of a name.
func letters(name string) []rune {
	return slices.DeleteFunc([]rune(sheet.Fold(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasUnit reports whether a column's name is another with something after it, as in "time (min)".
func hasUnit(column, name string) bool {
	column, name = sheet.Fold(column), sheet.Fold(name)+" "
	return len(column) > len(name) && column[:len(name)] == name
}

func (t *Told) add(r *rowReader, contexts *contextReader, i int) error {
	line, outputs := r.sheet.Line(i), slices.Concat(r.f, r.g)
	count, failure := map[sheet.Kind]int{}, ""
	state, stated := r.markedState(i)
	for _, j := range outputs {
		kind, text := r.sheet.Cell(i, j).Kind, r.sheet.Text(i, j)
		if count[kind]++; kind == sheet.Missing && (readWord(text) >= sheet.TimedOut || failureWord.MatchString(text) && state != sheet.Pending) {
			failure = cmp.Or(failure, r.describeMissing(i, j))
		}
	}
	var s moea.Solution
	switch j := r.codeIn(i); {
	case r.predicted(i), state == sheet.Pending:
	case state >= sheet.TimedOut:
		failure = r.describeState(i, stated)
	case j >= 0:
		failure = r.describeCode(i, j)
		t.Coded.add(r.Layout, i)
	case failure != "":
		r.keepPartial(i, &s)
	}
	lacking := count[sheet.Empty] + count[sheet.Missing]
	switch {
	case failure != "":
		if s.Status, s.Error = moea.Failed, failure; r.message >= 0 {
			s.Error = cmp.Or(r.sheet.Text(i, r.message), failure)
		}
	case count[sheet.Word]+count[sheet.Date] > 0:
		return r.checkOutputs(i)
	case count[sheet.Missing] > 0 && !r.saysPending(i):
		t.Unclear = append(t.Unclear, line)
		return nil
	case r.predicted(i) || state == sheet.Pending || lacking == len(outputs):
		t.Waiting = append(t.Waiting, line)
		return nil
	case lacking > 0:
		if err := cmp.Or(r.sheet.CheckAligned(i), r.checkNumbers(i), r.checkLengths(i)); err != nil {
			return err
		}
		s.Status, s.Arrays = moea.Incomplete, r.arrays(i)
		s.F, s.G = r.Problem.Arrange(r.measurements(i))
	default:
		if err := cmp.Or(r.outcome(i, &s), r.sheet.CheckAligned(i)); err != nil {
			return err
		}
	}
	var err error
	if s.ID, err = r.toldID(i); err != nil {
		return err
	}
	if s.ID == 0 && len(r.x) == 0 {
		return fmt.Errorf("%s: row %d has neither an id nor a design; give one of them", r.sheet.Source, line)
	}
	var context map[string]float64
	if s.ID == 0 || slices.ContainsFunc(r.x[:r.Problem.Designed()], func(j int) bool { return r.sheet.Text(i, j) != "" }) {
		s.X, err = r.made(i)
	} else {
		context, err = contexts.read(i)
	}
	if err != nil {
		return err
	}
	t.Contexts = append(t.Contexts, context)
	s.Extra = r.extrasOf(i)
	t.Finished, t.Lines = append(t.Finished, s), append(t.Lines, line)
	return nil
}

// toldID returns 0 for a row without an id.
func (r *rowReader) toldID(i int) (int, error) {
	if r.id < 0 || r.sheet.Text(i, r.id) == "" {
		return 0, nil
	}
	if id := r.exportedID(i); id > 0 {
		return id, nil
	}
	return 0, r.sheet.Fault(i, r.id, "give the id that was suggested, or empty the cell for a new experiment; if these ids are your own, give --ignore id")
}

// made returns the design in row i, which may break the bounds.
func (r *rowReader) made(i int) ([]float64, error) {
	return r.design(i, func(i, k int) (float64, error) {
		if r.given.Has(k) {
			return r.given.X[k], nil
		}
		if cell, v := r.sheet.Cell(i, r.x[k]), r.Problem.Variables[k]; cell.Kind == sheet.Number && v.Ordered() {
			return v.Align(cell.Number), nil
		}
		x, err := r.value(i, k)
		if _, gap := errors.AsType[gapError](err); gap {
			err = gapError{r.sheet.Fault(i, r.x[k], "give the variable a value, or remove the row")}
		}
		return x, err
	})
}

// variableReader returns what reads one variable from column j, as made does. That column may be -1.
func variableReader(s *sheet.Sheet, v moea.Variable, j int) func(i int) (float64, error) {
	r := newRowReader(&Layout{Problem: moea.Problem{Variables: []moea.Variable{v}}, sheet: s, x: []int{j}})
	return func(i int) (float64, error) {
		if j < 0 {
			return 0, fmt.Errorf("%s has no column %q", s.Source, v.Name)
		}
		x, err := r.made(i)
		return x[0], err
	}
}

// checkNumbers refuses a result that could be read as either of two numbers.
func (r *rowReader) checkNumbers(i int) (err error) {
	for _, j := range slices.Concat(r.f, r.g) {
		if err == nil && r.sheet.Cell(i, j).Kind == sheet.Unclear {
			_, err = r.sheet.Number(i, j)
		}
	}
	return err
}

// ReadDesigns returns the design in each row of a sheet, which the problem must allow. Its other columns play no part.
// Conditions that are given need no column, and overrule one.
func ReadDesigns(s *sheet.Sheet, problem moea.Problem, conditions map[string]float64) (designs [][]float64, err error) {
	given, err := problem.Given(conditions)
	if err != nil {
		return nil, err
	}
	l, err := Match(s, moea.Problem{Variables: lists.Keep(problem.Variables, func(v moea.Variable) bool { _, has := conditions[v.Name]; return !has })}, nil)
	if err != nil {
		return nil, err
	}
	l.Problem.Variables, l.given = problem.Variables, given
	for k := range problem.Variables {
		if given.Has(k) {
			l.x = slices.Insert(l.x, k, -1)
		}
	}
	for i, r := 0, newRowReader(l); i < s.Len(); i++ {
		x, err := r.made(i)
		if err = cmp.Or(s.CheckAligned(i), err); err != nil {
			return nil, err
		}
		if x, _ = problem.Domain().Unround(x); problem.Check(x) != nil {
			return nil, fmt.Errorf("%s, row %d: %w", s.Source, s.Line(i), problem.Check(x))
		}
		designs = append(designs, x)
	}
	return designs, nil
}
