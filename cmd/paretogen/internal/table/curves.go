package table

// Aligned text has no room for every value of an array. Among other designs it gets a sketch, and alone also a table of some values.

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

const (
	// The most characters of a sketch in a cell, and on a line of its own.
	cellSketch, lineSketch = 12, 50
	// rangeDigits suffice for the ends of a range.
	rangeDigits = 3
	// valuesListed is the most that a single design lists of an array, beside its least and greatest.
	valuesListed = 11
	// elementsApart is the largest size of a variable that has a column for each element among other designs.
	elementsApart = 8
	// elementsPerLine is how many a single design has side by side.
	elementsPerLine = 6
)

// allValues tells the reader of a sketch where the rest is.
const allValues = "--format csv or json gives every value."

// extremes returns the positions of the least and the greatest value, or -1 if there is none.
func (a Array) extremes() (least, greatest int) {
	least, greatest = -1, -1
	for k, x := range a {
		if finite(x) && (least < 0 || x < a[least]) {
			least = k
		}
		if finite(x) && (greatest < 0 || x > a[greatest]) {
			greatest = k
		}
	}
	return least, greatest
}

// sketch draws the values from the least to the greatest. Where several share a character, a peak or a dip wins over its neighbours.
func (a Array) sketch(width int) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	least, greatest := a.extremes()
	var text strings.Builder
	width = min(width, len(a))
	for c := range width {
		from, to := c*len(a)/width, (c+1)*len(a)/width
		at := (from + to) / 2
		for _, extreme := range []int{least, greatest} {
			if extreme >= from && extreme < to {
				at = extreme
			}
		}
		if !finite(a[at]) {
			text.WriteByte(' ')
			continue
		}
		height := 0.0
		if reach := a[greatest]/2 - a[least]/2; reach > 0 { // halved, so that it cannot overflow
			height = (a[at]/2 - a[least]/2) / reach
		}
		text.WriteRune(bars[int(math.Round(height*float64(len(bars)-1)))])
	}
	return text.String()
}

// summary returns a sketch with its range, or for deviations only the greatest.
func (a Array) summary(width int, deviations bool) string {
	least, greatest := a.extremes()
	if least < 0 {
		return ""
	}
	digits := rangeDigits
	for !deviations && digits < allDigits && a[least] != a[greatest] && ToDigits(a[least], digits) == ToDigits(a[greatest], digits) {
		digits++
	}
	low, high := Exact(ToDigits(a[least], digits)), Exact(ToDigits(a[greatest], digits))
	if deviations {
		return "up to " + high
	}
	return a.sketch(width) + " " + low + " to " + high
}

// sketches reports whether a variable is too long to list among other designs.
func sketches(first moea.Variable, size int) bool { return size > elementsApart && first.Ordered() }

// VariableColumns counts those that aligned text gives to the variables of several designs.
func VariableColumns(problem moea.Problem) int {
	return len(Table{Columns: problem.VariableNames(), problem: problem}.spans(sketches))
}

// sketched returns a rounded table with text for its arrays, and reports whether it had any. A form keeps each value of its designs.
func (t Table) sketched() (_ Table, some bool) {
	if !t.form {
		t = t.joined(t.spans(sketches), func(cells []any) any {
			return Array(lists.Map(cells, func(cell any) float64 {
				switch x := cell.(type) {
				case float64:
					return x
				case int64:
					return float64(x)
				case int:
					return float64(x)
				}
				return math.NaN()
			}))
		})
	}
	for _, row := range t.Rows {
		for j, cell := range row {
			if a, is := cell.(Array); is {
				row[j], some = a.summary(cellSketch, t.arrays[t.Columns[j]].deviations), true
			}
		}
	}
	return t, some
}

// elementLines sets out the cells of a sized variable in lines, each labelled by its slice.
func elementLines(name string, cells []any) (labels, lines []string) {
	var column textColumn
	for _, cell := range cells {
		if cell == nil {
			cell = "-"
		}
		column.add(shortText(cell))
	}
	for from := 0; from < len(cells); from += elementsPerLine {
		to, label := min(from+elementsPerLine, len(cells)), name
		if len(cells) > elementsPerLine {
			label = fmt.Sprintf("%s[%d:%d]", name, from, to)
		}
		labels, lines = append(labels, label), append(lines, strings.Join(lists.Map(column.lines[from:to], column.pad), gap))
	}
	return labels, lines
}

// writeCurves follows a single design with a block for each of its outputs that is an array.
func (t Table) writeCurves(out *bufio.Writer) {
	var outputs []string
	columns := map[string][]int{}
	for j, cell := range t.Rows[0] {
		if _, is := cell.(Array); is {
			output := t.arrays[t.Columns[j]].output
			if columns[output] == nil {
				outputs = append(outputs, output)
			}
			columns[output] = append(columns[output], j)
		}
	}
	for _, output := range outputs {
		t.Pick(lists.Pick(t.Columns, columns[output])).writeCurve(out)
	}
}

// writeCurve is for a table of one row, with the columns of one output.
func (t Table) writeCurve(out *bufio.Writer) {
	arrays := lists.Map(t.Rows[0], asArray)
	var names, drawn textColumn
	for j, name := range t.Columns {
		if !t.arrays[name].deviations {
			names.add(OneLine(name))
			drawn.add(withUnit(arrays[j].summary(lineSketch, false), t.Unit(name)))
		}
	}
	fmt.Fprintln(out)
	writeBlock(out, []textColumn{names, drawn})

	size := len(arrays[0])
	least, greatest := arrays[0].extremes()
	positions := []int{max(least, 0), max(greatest, 0)}
	for i, n := 0, min(size, valuesListed); i < n; i++ {
		positions = append(positions, i*(size-1)/max(n-1, 1))
	}
	slices.Sort(positions)
	positions = slices.Compact(positions)
	listing := Table{Columns: slices.Concat([]string{"  at"}, t.Columns, []string{""})}
	for _, k := range positions {
		row := []any{strconv.Itoa(k)}
		for j, a := range arrays {
			digits := leastDigits
			if t.arrays[t.Columns[j]].deviations {
				digits = rangeDigits
			}
			cell := a.element(k)
			if cell != nil {
				cell = ToDigits(a[k], digits)
			}
			row = append(row, cell)
		}
		mark := ""
		if least != greatest {
			mark = map[int]string{least: "least", greatest: "greatest"}[k]
		}
		listing.Rows = append(listing.Rows, append(row, mark))
	}
	writeBlock(out, listing.textColumns())
	if len(positions) < size {
		fmt.Fprintf(out, "  These are %d of %d; %s\n", len(positions), size, allValues)
	}
}
