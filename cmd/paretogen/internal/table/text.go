package table

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	gap = "  "
	// maxCellWidth keeps a long error message from taking over the screen.
	maxCellWidth = 60
)

// WriteText aligns the table for reading, with numbers rounded to six digits,
// or as many more as tell its designs apart and keep their bounds and limits.
// A single row is written as a line per column. If width is positive, columns
// that do not fit go into further blocks below. Arrays are sketched.
func (t Table) WriteText(w io.Writer, width int) error {
	t = t.rounded()
	out := bufio.NewWriter(w)
	if len(t.Rows) == 1 {
		writeBlock(out, t.vertical())
		t.writeCurves(out)
		return out.Flush()
	}
	t, sketched := t.sketched()
	t.writeBlocks(out, width)
	if sketched {
		fmt.Fprintf(out, "\nArrays are sketched, each from its least to its greatest; %s\n", allValues)
	}
	return out.Flush()
}

func (t Table) textColumns() (columns []textColumn) {
	for j, name := range t.Columns {
		if column := t.textColumn(j, name); !column.blank || t.form {
			columns = append(columns, column)
		}
	}
	return columns
}

func (t Table) writeBlocks(out *bufio.Writer, width int) {
	columns := t.textColumns()
	if width <= 0 || blockWidth(columns) <= width {
		writeBlock(out, columns)
		return
	}
	// Each block starts with the same column, so that a row can be followed down the page.
	key := t.rowNumbers()
	if t.Columns[0] == IDColumn {
		key, columns = columns[0], columns[1:]
	}
	for i := 0; len(columns) > 0; i++ {
		block := []textColumn{key, columns[0]}
		for columns = columns[1:]; len(columns) > 0 && blockWidth(block)+len(gap)+columns[0].width <= width; columns = columns[1:] {
			block = append(block, columns[0])
		}
		fmt.Fprint(out, separator(i, "\n"))
		writeBlock(out, block)
	}
}

type textColumn struct {
	lines   []string
	width   int
	numeric bool // aligned to the right
	blank   bool // has rows, and nothing in them
}

func (c *textColumn) add(text string) {
	c.lines = append(c.lines, text)
	c.width = max(c.width, runewidth.StringWidth(text))
}

// pad gives a line the column's width.
func (c *textColumn) pad(line string) string {
	if c.numeric {
		return runewidth.FillLeft(line, c.width)
	}
	return runewidth.FillRight(line, c.width)
}

func (t Table) textColumn(j int, name string) textColumn {
	column := textColumn{blank: len(t.Rows) > 0}
	column.add(Heading(name, t.Unit(name)))
	for _, row := range t.Rows {
		text := shortText(row[j])
		if g, is := row[j].(gain); is {
			text = g.words("")
		}
		column.add(text)
		if text != "" && column.blank {
			column.blank, column.numeric = false, plainNumber.MatchString(text)
		}
	}
	return column
}

func (t Table) rowNumbers() textColumn {
	column := textColumn{numeric: true}
	column.add("#")
	for i := range t.Rows {
		column.add(strconv.Itoa(i + 1))
	}
	return column
}

func (t Table) vertical() []textColumn {
	var names, values textColumn
	for _, s := range t.spans(always) {
		cells := t.Rows[0][s.from:s.to]
		if _, curve := cells[0].(Array); curve || !slices.ContainsFunc(cells, func(cell any) bool { return shortText(cell) != "" }) {
			continue
		}
		labels, lines := elementLines(s.name, cells)
		if g, is := cells[0].(gain); is {
			lines[0] = g.words(t.Unit(s.name))
		} else {
			lines[len(lines)-1] = withUnit(strings.TrimRight(lines[len(lines)-1], " "), t.Unit(s.name))
		}
		for i, label := range labels {
			names.add(OneLine(label))
			values.add(lines[i])
		}
	}
	return []textColumn{names, values}
}

func shortText(cell any) string {
	return runewidth.Truncate(OneLine(cellText(cell)), maxCellWidth, "...")
}

func blockWidth(columns []textColumn) int {
	width := -len(gap)
	for _, column := range columns {
		width += len(gap) + column.width
	}
	return width
}

func writeBlock(out *bufio.Writer, columns []textColumn) {
	cells := make([]string, len(columns))
	for i := range columns[0].lines {
		for j, column := range columns {
			cells[j] = column.pad(column.lines[i])
		}
		fmt.Fprint(out, strings.TrimRight(strings.Join(cells, gap), " ")+"\n")
	}
}
