package results

// Each position of an array is judged for failure codes as a column is. So a curve that always starts at -1 has none.

import "github.com/paretogen/paretogen/moea"

// A position is one in a column's arrays of one length. At another length, as on a coarser mesh, it means something else.
type position struct{ column, length, index int }

// An element is a number at a position.
type element struct {
	position
	value float64
}

// findArrayCodes decides which elements are codes, by some rows and the results that are held already.
func (l *Layout) findArrayCodes(rows []int, held []moea.Solution) {
	l.codes.elements = map[element]bool{}
	for _, j := range l.g {
		if !l.sheet.Joined(j) {
			continue
		}
		var arrays [][]float64
		suspects := map[element]int{}
		for _, i := range rows {
			values := l.sheet.Values(i, j)
			arrays = append(arrays, values)
			for k, x := range values {
				if customary(x) {
					suspects[element{position{j, len(values), k}, x}]++
				}
			}
		}
		for _, s := range held {
			if s.Status == moea.OK {
				arrays = append(arrays, s.Arrays[l.Columns[j].Name])
			}
		}
		spreads := map[position]*spread{}
		for e, n := range suspects {
			if spreads[e.position] == nil {
				spreads[e.position] = e.spreadIn(arrays)
			}
			if spreads[e.position].isCode(e.value, n) {
				l.codes.elements[e] = true
			}
		}
	}
}

// spreadIn sums up the ordinary results at the position.
func (p position) spreadIn(arrays [][]float64) *spread {
	s := &spread{}
	for _, values := range arrays {
		if len(values) == p.length && !customary(values[p.index]) {
			s.add(values[p.index])
		}
	}
	return s
}

// codedElement returns the index of the first code in a cell's array, or -1.
func (l *Layout) codedElement(i, j int) int {
	values := l.sheet.Values(i, j)
	for k, x := range values {
		if customary(x) && l.codes.elements[element{position{j, len(values), k}, x}] {
			return k
		}
	}
	return -1
}
