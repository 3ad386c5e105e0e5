package sheet

// An array is written as a column for each element, or as a list in one cell. A caller wants an output in one column, and
// a variable in one for each element. So the sheet makes further columns, whose messages point to the cells as they were written.

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
)

// elementName captures the array and the number in flow[0], flow(1), flow_1, flow.1, flow/0 and flow1, once they are folded.
var elementName = regexp.MustCompile(`^(.+?) ?(?:\[(\d{1,9})\]|\((\d{1,9})\)|[./](\d{1,9})|(\d{1,9}))$`)

// ArrayOf returns the folded name of the array that a column's name is spelt as an element of, or "".
func ArrayOf(column string) string {
	if parts := elementName.FindStringSubmatch(Fold(column)); parts != nil {
		return parts[1]
	}
	return ""
}

// A numbered column is named as an element.
type numbered struct {
	j, number int
	brackets  bool
}

// numberedColumns returns by folded name the columns of each array that is not taken. Brackets win over other spellings.
func (s *Sheet) numberedColumns(taken []int) map[string][]numbered {
	arrays, skipped := map[string][]numbered{}, map[int]bool{}
	for _, j := range taken {
		skipped[j] = true
	}
	for j, name := range s.Columns {
		if skipped[j] || s.Absorbed(j) || s.made[j] != nil {
			continue
		}
		if parts := elementName.FindStringSubmatch(Fold(name)); parts != nil {
			number, _ := strconv.Atoi(parts[2] + parts[3] + parts[4] + parts[5]) // it is one short run of digits
			arrays[parts[1]] = append(arrays[parts[1]], numbered{j, number, parts[2] != ""})
		}
	}
	for name, columns := range arrays {
		if slices.ContainsFunc(columns, func(c numbered) bool { return c.brackets }) {
			columns = slices.DeleteFunc(columns, func(c numbered) bool { return !c.brackets })
		}
		slices.SortStableFunc(columns, func(a, b numbered) int { return a.number - b.number })
		arrays[name] = columns
	}
	return arrays
}

// checkNumbering refuses columns unless they count from 0, or from 1 where that cannot be the loss of the first. The size may be 0 for unknown.
func (s *Sheet) checkNumbering(name string, columns []numbered, size int) error {
	first := columns[0]
	if first.number > 1 || first.number == 1 && first.brackets && size != len(columns) {
		return fmt.Errorf("%s: the first column of %s is %s; number them from %s on", s.Source, name, s.Label(first.j), table.Element(name, 0))
	}
	for k, c := range columns[1:] {
		switch before := columns[k]; c.number - before.number {
		case 0:
			return fmt.Errorf("%s: %s and %s are the same element of %s; remove one", s.Source, s.Label(before.j), s.Label(c.j), name)
		case 1:
		default:
			return fmt.Errorf("%s: %s has no column between %s and %s; give every element, numbered one by one", s.Source, name, s.Label(before.j), s.Label(c.j))
		}
	}
	if last := len(columns) - 1; first.number == 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("Took %q to %q for %s to %s.", s.Columns[first.j], s.Columns[columns[last].j], table.Element(name, 0), table.Element(name, last)))
	}
	return nil
}

// A Shape is an array that a table may hold.
type Shape struct {
	Name string
	// Size is 0 if it is not known.
	Size int
}

// Reshape gives each element of the variables a column, and each of the outputs one for all its values, as far as the table has them.
// A column that has one of the other names is no element of anything.
func (s *Sheet) Reshape(variables, outputs []Shape, others []string) error {
	names := slices.Clone(others)
	for _, shape := range slices.Concat(variables, outputs) {
		names = append(names, shape.Name)
	}
	taken, err := s.Find(names...)
	if err != nil {
		return err
	}
	numbered := s.numberedColumns(taken)
	for k, shape := range slices.Concat(variables, outputs) {
		j, columns := taken[len(others)+k], numbered[Fold(shape.Name)]
		isVariable, listed := k < len(variables), j >= 0 && s.HasLists(j)
		switch {
		case listed && isVariable:
			err = s.spread(shape, j)
		case listed:
			s.join(shape.Name, j, nil)
		case len(columns) < 2 || j >= 0 && !isVariable && !s.blank(j):
		case isVariable:
			err = s.renumber(shape, columns)
		default:
			if err = s.checkNumbering(shape.Name, columns, shape.Size); err == nil {
				s.join(shape.Name, j, columns)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// JoinRest makes one column of each further run of them from NAME[0] on that passes a test. That is told whether all its cells would be kept.
func (s *Sheet) JoinRest(taken []int, passes func(name string, lossless bool) bool) {
	arrays := s.numberedColumns(taken)
	for _, folded := range slices.Sorted(maps.Keys(arrays)) {
		columns := arrays[folded]
		name, fits := strings.CutSuffix(s.Columns[columns[0].j], "[0]")
		for k, c := range columns {
			fits = fits && c.number == k
		}
		if fits && len(columns) > 1 && !slices.Contains(s.Columns, name) && passes(name, s.onlyArrays(columns)) {
			notes := s.Notes
			s.join(name, -1, columns)
			s.Notes = notes // no result depends on it
		}
	}
}

// onlyArrays reports whether each row has nothing in some columns but numbers, and then empty cells.
func (s *Sheet) onlyArrays(columns []numbered) bool {
	for i := range s.rows {
		ended := false
		for _, c := range columns {
			kind := s.Cell(i, c.j).Kind
			if kind != Empty && (ended || kind != Number) {
				return false
			}
			ended = kind == Empty
		}
	}
	return true
}

// HasLists reports whether a column as it was written has a list in some cell.
func (s *Sheet) HasLists(j int) bool {
	return s.made[j] == nil && slices.ContainsFunc(s.rows, func(r row) bool { return isList(r.text(j)) })
}

// ListLength returns that of the first list in a column.
func (s *Sheet) ListLength(j int) int {
	for _, r := range s.rows {
		if isList(r.text(j)) {
			return len(splitList(r.text(j)))
		}
	}
	return 0
}

func (s *Sheet) blank(j int) bool {
	return !slices.ContainsFunc(s.rows, func(r row) bool { return r.text(j) != "" })
}

// Joined reports whether a column holds an array in each row.
func (s *Sheet) Joined(j int) bool { return s.joined[j] }

// UnfilledLength returns how many columns an array has if no row fills the last, and otherwise 0.
func (s *Sheet) UnfilledLength(j int) int {
	if parts := s.parts[j]; len(parts) > 1 && s.blank(parts[len(parts)-1]) {
		return len(parts)
	}
	return 0
}

// join makes column j, or a new one if that is -1, of the arrays in some columns, or else in its own lists.
func (s *Sheet) join(name string, j int, columns []numbered) {
	parts := []int{j}
	if columns != nil {
		parts = nil
	}
	for _, c := range columns {
		parts = append(parts, c.j)
	}
	entries, items := make([]entry, s.Len()), make([]entry, len(columns))
	var spoilt []int
	for i := range entries {
		if columns == nil {
			items = s.items(i, j)
		}
		for k, c := range columns {
			items[k] = s.whole(i, c.j)
		}
		var some bool
		if entries[i], some = array(items, parts[0]); some && entries[i].Kind == Missing {
			spoilt = append(spoilt, i)
		}
	}
	for _, c := range columns {
		s.absorb(c.j)
	}
	if j < 0 {
		j = s.add(name, entries)
	}
	s.made[j], s.parts[j], s.joined[j] = entries, parts, true
	const shown = 3
	for _, i := range spoilt[:min(len(spoilt), shown)] {
		s.Notes = append(s.Notes, fmt.Sprintf("In row %d, %s is %.40q, so none of %s counts there.", s.Line(i), s.Place(i, j), s.Text(i, j), name))
	}
	if len(spoilt) > shown {
		s.Notes = append(s.Notes, fmt.Sprintf("The same holds for %d more of the rows.", len(spoilt)-shown))
	}
}

// spread gives a column to each item of the lists in column j.
func (s *Sheet) spread(shape Shape, j int) error {
	if shape.Size > maxCells/max(s.Len(), 1) {
		return fmt.Errorf("%s: %w", s.Source, errTooManyCells)
	}
	if first := table.Element(shape.Name, 0); slices.Contains(s.Columns, first) {
		return fmt.Errorf("%s has both %s and %q; remove one", s.Source, s.Label(j), first)
	}
	elements := make([][]entry, shape.Size)
	for i := range s.Len() {
		items := s.items(i, j)
		if s.Text(i, j) == "" {
			items = slices.Repeat(items, shape.Size)
		} else if len(items) != shape.Size {
			return s.Fault(i, j, "its length is %d, but %s has the size %d; give a list of as many values", len(items), shape.Name, shape.Size)
		}
		for k, item := range items {
			elements[k] = append(elements[k], item)
		}
	}
	s.absorb(j)
	for k, entries := range elements {
		s.add(table.Element(shape.Name, k), entries)
	}
	return nil
}

// renumber gives the columns of a variable its own names.
func (s *Sheet) renumber(shape Shape, columns []numbered) error {
	if columns[0].brackets && columns[0].number == 0 && len(columns) <= shape.Size {
		return nil // whoever needs an element says that it is missing
	}
	if err := s.checkNumbering(shape.Name, columns, shape.Size); err != nil {
		return err
	}
	if len(columns) != shape.Size {
		return fmt.Errorf("%s has %d columns from %s on, but %s has the size %d; give one for each element", s.Source, len(columns), s.Label(columns[0].j), shape.Name, shape.Size)
	}
	for k, c := range columns {
		entries := make([]entry, s.Len())
		for i := range entries {
			entries[i] = s.whole(i, c.j)
		}
		s.absorb(c.j)
		s.parts[s.add(table.Element(shape.Name, k), entries)] = []int{c.j}
	}
	return nil
}

// CheckLength refuses a cell with some numbers, unless it has so many. The reason is worded to follow that size.
func (s *Sheet) CheckLength(i, j, size int, reason string) error {
	length := len(s.Values(i, j))
	if s.Cell(i, j).Kind == Number {
		length = 1
	}
	if length == 0 || length == size {
		return nil
	}
	at := j
	if parts := s.parts[j]; len(parts) > 0 {
		at = parts[min(length, size, len(parts)-1)]
	}
	return fmt.Errorf("%s: row %d, %s: the length of %s is %d, but %d %s; give as many values, or write failed", s.Source, s.Line(i), s.Label(at), s.Columns[j], length, size, reason)
}
