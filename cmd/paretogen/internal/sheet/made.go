package sheet

// A sheet can gain columns that are made of those which were written. Messages still point to the written ones.

import "github.com/paretogen/paretogen/cmd/paretogen/internal/table"

// An entry is a cell that is made of others, or of a part of one.
type entry struct {
	Cell
	text   string
	values []float64
	// from is the column that a message points to, and position the place within its cell, or -1.
	from, position int
	// fix, if set, is what a message says in place of the caller's.
	fix string
}

// add makes a further column.
func (s *Sheet) add(name string, entries []entry) int {
	s.Columns, s.styles = append(s.Columns, name), append(s.styles, numberStyle{})
	s.made[len(s.Columns)-1] = entries
	return len(s.Columns) - 1
}

// Derive makes a column whose cells follow from those of column j, to which its messages point.
func (s *Sheet) Derive(name string, j int, cell func(i int) (Cell, string)) {
	entries := make([]entry, s.Len())
	for i := range entries {
		entries[i] = entry{from: j, position: -1}
		entries[i].Cell, entries[i].text = cell(i)
	}
	s.add(name, entries)
}

// absorb keeps a column's name for messages only.
func (s *Sheet) absorb(j int) { s.absorbed[j], s.Columns[j] = s.Columns[j], "" }

// Absorbed reports whether other columns have been made of one, which then needs no reading.
func (s *Sheet) Absorbed(j int) bool { return s.absorbed[j] != "" }

// Place names what gave a cell its text: its column, or the element that spoils its array.
func (s *Sheet) Place(i, j int) string {
	if s.made[j] == nil {
		return s.Columns[j]
	}
	e := s.made[j][i]
	if e.position >= 0 {
		return table.Element(s.written(e.from), e.position)
	}
	return s.written(e.from)
}

// written returns the name that the table gives a column.
func (s *Sheet) written(j int) string {
	if s.Absorbed(j) || j >= len(s.Columns) {
		return s.absorbed[j]
	}
	return s.Columns[j]
}
