package results

// An array has one length in all the rows of a level.

import (
	"cmp"
	"fmt"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// A length is that which an output's arrays must have, and why.
type length struct {
	size   int
	reason string
}

// An arrayKey stands for the arrays of one column at one level.
type arrayKey struct {
	column int
	level  float64
}

// lengths holds those of a table's arrays.
type lengths struct {
	of map[arrayKey]length
	// level gives that of a row, or an error if the row does not say.
	level func(i int) (float64, error)
}

// levelReader returns what gives each row's level, and the level that is the truth. Without levels, both are 0.
func levelReader(s *sheet.Sheet, problem moea.Problem) (level func(i int) (float64, error), last float64) {
	columns, err := s.Find(Names(problem)...)
	for k, v := range problem.Variables {
		if v.Fidelity != nil && err == nil {
			return variableReader(s, v, columns[k]), v.Fidelity[len(v.Fidelity)-1].Value
		}
	}
	return func(int) (float64, error) { return 0, nil }, 0
}

// findLengths takes each from the problem, or else from most rows. The problem and the header speak only for the last level.
func (l *Layout) findLengths(problem moea.Problem) {
	level, last := levelReader(l.sheet, problem)
	l.lengths = lengths{map[arrayKey]length{}, level}
	for k, j := range l.g {
		if l.sheet.Joined(j) {
			l.findUsualLengths(j)
		}
		if size := l.measured.Constraints[k].Size; size > 1 {
			l.lengths.of[arrayKey{j, last}] = length{size, "in the study"}
		} else if size := l.sheet.UnfilledLength(j); size > 0 && !l.exported {
			l.lengths.of[arrayKey{j, last}] = length{size, "in the header"}
		}
	}
}

// findUsualLengths gives column j the length that most rows have at each level.
func (l *Layout) findUsualLengths(j int) {
	counts := map[float64]map[int]int{}
	for i := range l.sheet.Len() {
		size := len(l.sheet.Values(i, j))
		if l.sheet.Cell(i, j).Kind == sheet.Number {
			size = 1
		}
		level, err := l.lengths.level(i)
		if state, _ := l.markedState(i); err != nil || size == 0 || state >= sheet.Pending || l.setAside(i) || l.saysIncomplete(i) {
			continue
		}
		if counts[level] == nil {
			counts[level] = map[int]int{}
		}
		count, most := counts[level], l.lengths.of[arrayKey{j, level}].size
		count[size]++
		if cmp.Or(count[size]-count[most], size-most) > 0 {
			l.lengths.of[arrayKey{j, level}] = length{size, fmt.Sprint("in row ", l.sheet.Line(i))}
		}
	}
}

// checkLengths refuses a row in which an array has another length than it must. An export has judged its incomplete
// results already, and the run judges a row that leaves its level to its id.
func (l *Layout) checkLengths(i int) error {
	for _, j := range l.g {
		if err := moea.CheckArray(l.sheet.Values(i, j)); err != nil && l.sheet.Values(i, j) != nil {
			return fmt.Errorf("%s: row %d: %s %w", l.sheet.Source, l.sheet.Line(i), l.Columns[j].Name, err)
		}
		if want, known := l.lengths.in(i, j); known && !l.saysIncomplete(i) {
			if err := l.sheet.CheckLength(i, j, want.size, want.reason); err != nil {
				return err
			}
		}
	}
	return nil
}

// in returns the length that binds a cell.
func (z lengths) in(i, j int) (_ length, known bool) {
	if len(z.of) == 0 {
		return length{}, false
	}
	level, err := z.level(i)
	want, known := z.of[arrayKey{j, level}]
	return want, known && err == nil
}

// Length returns that of the longest arrays in column j, or 0.
func (l *Layout) Length(j int) (size int) {
	for own, want := range l.lengths.of {
		if own.column == j {
			size = max(size, want.size)
		}
	}
	return size
}
