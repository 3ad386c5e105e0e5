// Package table prints designs as aligned text, CSV or JSON.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Table holds rows of cells under distinct column names. A cell is nil (no
// value), a string, a bool, an int64, a finite float64, an Array, a gain or a json.RawMessage.
type Table struct {
	Columns []string
	Rows    [][]any
	// form keeps empty columns in aligned text, for a person to fill in.
	form bool
	// arrays describes the columns of the outputs, any of which may hold arrays.
	arrays map[string]arrayColumn

	// The rest decides how aligned text is rounded. Designs has an entry for each row, or none.
	problem moea.Problem
	designs [][]float64
	scales  map[string]scale
	results *moea.Archive
	limits  []moea.Constraint
}

// Pick returns the table with only these of its columns.
func (t Table) Pick(names []string) Table {
	columns := lists.Map(names, func(name string) int { return slices.Index(t.Columns, name) })
	t.Columns = names
	t.Rows = lists.Map(t.Rows, func(row []any) []any { return lists.Pick(row, columns) })
	return t
}

// WriteCSV writes a header and the rows, with a column for each value of an array. Numbers read back exactly, and no text
// opens as a formula in a spreadsheet.
func (t Table) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	lengths := t.lengths()
	var record []string
	for j, name := range t.Columns {
		if lengths[j] == 0 {
			record = append(record, csvText(name))
		}
		for k := range lengths[j] {
			record = append(record, csvText(Element(name, k)))
		}
	}
	if err := out.Write(record); err != nil {
		return err
	}
	for _, row := range t.Rows {
		record = record[:0]
		for j, cell := range row {
			if lengths[j] == 0 {
				record = append(record, csvText(cellText(cell)))
			}
			for k, a := 0, asArray(cell); k < lengths[j]; k++ {
				record = append(record, cellText(a.element(k)))
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	// Where the list separator is a semicolon, a spreadsheet also starts a cell after each one.
	// Text that already looks guarded gets one more apostrophe, so that Unguard is exact.
	formulaStart = regexp.MustCompile(`(^|;)('*[\s"]*[=+\-@])`)
	guardedStart = regexp.MustCompile(`(^|;)'('*[\s"]*[=+\-@])`)
)

// Unguard removes the apostrophes with which WriteCSV keeps text from being a formula.
func Unguard(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	return guardedStart.ReplaceAllString(text, "$1$2")
}

func csvText(text string) string {
	if strings.ContainsAny(text, "=+-@") && !plainNumber.MatchString(text) {
		text = formulaStart.ReplaceAllString(text, "$1'$2")
	}
	return OneLine(text)
}

// WriteJSON writes an array with one object per row, keys in column order. Arrays and sized variables are lists.
func (t Table) WriteJSON(w io.Writer) error {
	t = t.joined(t.spans(always), func(cells []any) any { return cells })
	out := bufio.NewWriter(w)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	put := func(before string, value any) error {
		line.WriteString(before)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		line.Truncate(line.Len() - 1) // the encoder's newline
		return nil
	}
	fmt.Fprint(out, "[")
	for i, row := range t.Rows {
		line.Reset()
		for j, cell := range row {
			if err := put(separator(j, ", "), t.Columns[j]); err != nil {
				return err
			}
			if err := put(": ", cell); err != nil {
				return fmt.Errorf("row %d, column %q: %w", i+1, t.Columns[j], err)
			}
		}
		// encoding/json leaves DEL, the C1 controls and direction marks as they are.
		safe := escapeControls(line.String(), "", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
		fmt.Fprintf(out, "%s\n  {%s}", separator(i, ","), safe)
	}
	fmt.Fprint(out, "\n]\n")
	return out.Flush()
}

// separator returns what goes before item i of a list.
func separator(i int, between string) string {
	if i == 0 {
		return ""
	}
	return between
}

// cellText spells a cell without loss.
func cellText(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case float64:
		return Exact(cell)
	case json.RawMessage:
		var text string // null leaves it empty
		if json.Unmarshal(cell, &text) == nil {
			return text
		}
		return string(cell)
	default:
		return fmt.Sprint(cell)
	}
}

// Exact returns the shortest text that reads back as x.
func Exact(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e15) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
