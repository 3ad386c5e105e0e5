// Package sheet reads a table of typed cells from a text file, JSON or an xlsx workbook, as
// people save them. Whatever it cannot read in exactly one way, it refuses with
// the row and the column.
package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// The limits on a table.
const (
	maxRows  = 1 << 20 // as in a spreadsheet
	maxCells = 50_000_000
	maxBytes = 1 << 30 // of a file, and of a workbook's unpacked parts
)

var (
	errTooManyRows  = errors.New("it has more than 1,048,576 rows, which is the limit; keep the rows that matter most")
	errTooManyCells = errors.New("it has more than 50,000,000 cells, which is the limit; remove rows or columns")
	errTooLarge     = errors.New("it is larger than 1 GB, which is the limit; remove rows or columns")
)

// Options settles what a file may leave open.
type Options struct {
	// Names lists columns that the caller expects. They tell the header from a
	// title, and the right worksheet from the others.
	Names []string
	// Worksheet names the sheet of a workbook to read.
	Worksheet string
	// Decimal is the decimal mark, '.' or ','. If it is 0, the file's numbers decide.
	Decimal byte
}

// A Sheet is a header and the rows below it.
type Sheet struct {
	// Source names the file, and its worksheet, in messages.
	Source string
	// Columns holds the header's names, which are distinct. A column may have none.
	Columns []string
	// Notes says which rows below the header were passed over, and why.
	Notes []string

	rows      []row
	subheader row
	delimiter rune // 0 for a workbook, and a space for columns that are aligned
	styles    []numberStyle
	merges    []merge
	// gaps holds the lines below the header that were passed over, but may be data that lacks its values.
	// opening is the first row, if it was passed over and may be either that or units.
	gaps    []int
	opening row
	// spacing is the number of empty lines that doubled line endings put between rows.
	spacing int
	// placeholders holds, for each column with a formula that was never calculated, the first such row.
	placeholders map[int]int
	// made holds the cells of the columns that Reshape has made, and parts the columns that each is read from.
	// joined marks those of them that hold arrays.
	made   map[int][]entry
	parts  map[int][]int
	joined map[int]bool
	// absorbed holds the names of the columns that those have taken the place of.
	absorbed map[int]string
}

// A row holds trimmed text. In a text file it has as many cells as were written.
type row struct {
	line  int
	cells []string
	// percents lists the columns in which a workbook shows the stored number as a percentage.
	percents []int
	// blanks counts the blank rows right above it.
	blanks int
}

func (r row) text(j int) string {
	if j < len(r.cells) {
		return r.cells[j]
	}
	return ""
}

// Read reads the table in a file, whose content and not its name says what kind it is. The path - is standard input.
func Read(path string, options Options) (_ *Sheet, err error) {
	file := os.Stdin
	if path == "-" {
		path = "standard input"
	} else if file, err = os.Open(path); err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a CSV, TSV or xlsx file", path)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxBytes+1)); err != nil { // a pipe has no size
		return nil, err
	}
	return Parse(path, data.Bytes(), options)
}

// Parse is Read for the content of a file that messages call source.
func Parse(source string, data []byte, options Options) (*Sheet, error) {
	s := &Sheet{Source: source, made: map[int][]entry{}, parts: map[int][]int{}, joined: map[int]bool{}, absorbed: map[int]string{}}
	var err error
	switch {
	case len(data) > maxBytes:
		err = errTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = s.readWorkbook(data, options)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("it is an old xls workbook, or has a password; save it as xlsx or CSV, with none")
	case options.Worksheet != "":
		err = errors.New("it is not an xlsx workbook, so it has no sheets; leave out --sheet")
	case jsonStart.Match(bytes.TrimPrefix(data[:min(len(data), 1024)], byteOrderMark)):
		err = s.readJSON(bytes.TrimPrefix(data, byteOrderMark))
	default:
		if err = s.readText(data, options.Decimal); err == nil {
			err = s.arrange(options.Names)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	s.settleNumbers(options.Decimal)
	return s, nil
}

// A grid gathers the rows that are not blank, within the limits.
type grid struct {
	rows         []row
	cells, width int
	end          int // the last line of the last row
}

func (g *grid) add(line int, cells []string, percents ...int) error {
	g.cells += len(cells)
	for j, cell := range cells {
		cells[j] = strings.TrimSpace(cell)
	}
	if filled(cells) > 0 {
		g.rows = append(g.rows, row{line, cells, percents, line - g.end - 1})
		g.width = max(g.width, len(cells))
		g.end = line
	}
	switch {
	case len(g.rows) > maxRows:
		return errTooManyRows
	case max(g.cells, g.width*len(g.rows)) > maxCells:
		return errTooManyCells
	}
	return nil
}

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// Len returns the number of rows.
func (s *Sheet) Len() int { return len(s.rows) }

// Line returns the number that a spreadsheet or an editor shows for row i.
func (s *Sheet) Line(i int) int { return s.rows[i].line }

// Text returns what the cell in row i and column j holds, without outer spaces.
func (s *Sheet) Text(i, j int) string {
	if column := s.made[j]; column != nil {
		return column[i].text
	}
	return s.rows[i].text(j)
}

// Subheading returns what a second header row has below the name of column j.
func (s *Sheet) Subheading(j int) string { return s.subheader.text(j) }

// Label names column j in a message.
func (s *Sheet) Label(j int) string {
	if s.written(j) == "" {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %.60q", s.written(j))
}

// Fault returns an error that gives a cell's place and value, then the fix.
func (s *Sheet) Fault(i, j int, format string, args ...any) error {
	value := fmt.Sprintf("the value is %.40q", s.Text(i, j))
	if s.Text(i, j) == "" {
		value = "the cell is empty"
	}
	label, fix := s.Label(j), fmt.Sprintf(format, args...)
	if column := s.made[j]; column != nil {
		e := column[i]
		label, fix = s.Label(e.from), cmp.Or(e.fix, fix)
		if e.position >= 0 {
			label += fmt.Sprintf(", position %d of its list", e.position)
			value = strings.Replace(value, "the cell is empty", "there is no value", 1)
		}
	}
	return fmt.Errorf("%s: row %d, %s: %s; %s", s.Source, s.Line(i), label, value, fix)
}

// CheckAligned refuses a row that stops short of a column of numbers. A cell
// may be missing anywhere in it, and then the later ones stand in the wrong columns.
func (s *Sheet) CheckAligned(i int) error {
	written := len(s.rows[i].cells)
	for j := written; j < len(s.Columns) && s.delimiter != 0; j++ {
		if s.styles[j].numbers > 0 {
			return s.Fault(i, j, "the row has only %d of the %d cells, so some may be in the wrong column; give every cell, even an empty one", written, len(s.Columns))
		}
	}
	return nil
}

// Lines returns "row 4" or "rows 4, 9 and 12", and counts those past the first few.
func Lines(lines []int) string {
	const shown = 6
	var words []string
	for _, line := range lines[:min(len(lines), shown)] {
		words = append(words, fmt.Sprint(line))
	}
	if len(lines) > shown {
		words = append(words, fmt.Sprintf("%d more", len(lines)-shown))
	}
	if last := len(words) - 1; last > 0 {
		return "rows " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return "row " + strings.Join(words, "")
}
