package sheet

// Derive makes a column whose cells follow from those of column j, to which its messages point.
func (s *Sheet) Derive(name string, j int, cell func(i int) (Cell, string)) {
	entries := make([]entry, s.Len())
	for i := range entries {
		entries[i] = entry{from: j, position: -1}
		entries[i].Cell, entries[i].text = cell(i)
	}
	s.add(name, entries)
}
