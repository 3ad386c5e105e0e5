package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An Array is a cell with several numbers. NaN stands for one that has no value.
type Array []float64

// arrayCell is empty if there are no values.
func arrayCell(values []float64) any {
	if len(values) == 0 {
		return nil
	}
	return Array(values)
}

// element returns the cell for one of the values.
func (a Array) element(k int) any {
	if k >= len(a) || !finite(a[k]) {
		return nil
	}
	return a[k]
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// MarshalJSON writes a list, with null where there is no value.
func (a Array) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for k, x := range a {
		text = append(text, separator(k, ",")...)
		if finite(x) {
			text = append(text, Exact(x)...)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

// asArray takes a number for an array of one value, as a failure may have among the arrays of others.
func asArray(cell any) Array {
	if x, isNumber := cell.(float64); isNumber {
		return Array{x}
	}
	a, _ := cell.(Array)
	return a
}

// Element names one value of an array.
func Element(name string, k int) string { return fmt.Sprintf("%s[%d]", name, k) }

// lengths returns for each column the most values that its arrays have, or 0 if it is not one of arrays.
func (t Table) lengths() []int {
	lengths := lists.Map(t.Columns, func(name string) int { return t.arrays[name].size })
	for _, row := range t.Rows {
		for j, cell := range row {
			if a, is := cell.(Array); is {
				lengths[j] = max(lengths[j], len(a))
			}
		}
	}
	return lengths
}

// An arrayColumn says what a column holds of an output that may be an array.
type arrayColumn struct {
	output string
	// size is 0 unless the problem knows it for an array.
	size int
	// deviations says that the column holds those, and not values.
	deviations bool
}

// A span is a column, or all those of a sized variable.
type span struct {
	name     string
	from, to int
	sized    bool
}

// spans divides the columns. It joins those of each sized variable that passes a test.
func (t Table) spans(joins func(first moea.Variable, size int) bool) (spans []span) {
	variables := map[string]moea.Variable{}
	for _, v := range t.problem.Variables {
		variables[v.Name] = v
	}
	for j := 0; j < len(t.Columns); j = spans[len(spans)-1].to {
		v, size := variables[t.Columns[j]], 0
		for v.Array != "" && j+size < len(t.Columns) && t.Columns[j+size] == Element(v.Array, size) {
			size++
		}
		if size > 0 && variables[Element(v.Array, size)].Array == "" && joins(v, size) {
			spans = append(spans, span{v.Array, j, j + size, true})
		} else {
			spans = append(spans, span{t.Columns[j], j, j + 1, false})
		}
	}
	return spans
}

// joined returns the table with a column for each span. join makes the cell of a sized variable.
func (t Table) joined(spans []span, join func(cells []any) any) Table {
	if !slices.ContainsFunc(spans, func(s span) bool { return s.sized }) {
		return t
	}
	t.Columns = lists.Map(spans, func(s span) string { return s.name })
	t.Rows = lists.Map(t.Rows, func(row []any) []any {
		return lists.Map(spans, func(s span) any {
			if !s.sized {
				return row[s.from]
			}
			return join(row[s.from:s.to])
		})
	})
	return t
}

func always(moea.Variable, int) bool { return true }
