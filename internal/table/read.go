package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSheetBytes = 16 << 20

// A Sheet is a table that a user supplied, with its cells still text.
type Sheet struct {
	Path string
	// Columns holds the header's names, which are distinct. A column may have none.
	Columns []string
	Rows    []Row
}

// A Row has a cell for each column of its sheet.
type Row struct {
	// Line is the row's place in the file, from 1.
	Line  int
	Cells []string
}

// Read reads a CSV file whose first row names the columns. It skips empty rows
// and drops the spaces around each cell.
func Read(path string) (*Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxSheetBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxSheetBytes:
		return nil, fmt.Errorf("%s is larger than %d MB; split it", path, maxSheetBytes>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as CSV UTF-8", path)
	}

	// Excel for Mac can end lines with a lone CR, which encoding/csv takes for text.
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord = delimiter(data), -1
	reader.TrimLeadingSpace = reader.Comma != '\t'
	sheet := &Sheet{Path: path}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s: row %d: %w; put a cell's quotes around the whole of it", path, fault.StartLine, fault.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if err := sheet.add(Row{line, cells}); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, line, err)
		}
	}
	if sheet.Columns == nil {
		return nil, fmt.Errorf("%s is empty; it needs a header row of names, then rows of values", path)
	}
	return sheet, nil
}

// delimiter returns the comma, semicolon or tab that is commonest in the header.
func delimiter(data []byte) rune {
	header, _, _ := bytes.Cut(bytes.TrimSpace(data), []byte("\n"))
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return bytes.Count(header, []byte{byte(a)}) - bytes.Count(header, []byte{byte(b)})
	})
}

func (s *Sheet) add(row Row) error {
	filled := 0
	for j, cell := range row.Cells {
		if row.Cells[j] = strings.TrimSpace(cell); row.Cells[j] != "" {
			filled = j + 1
		}
	}
	switch {
	case filled == 0:
	case s.Columns == nil:
		s.Columns = row.Cells[:filled]
		seen := map[string]bool{}
		for _, name := range s.Columns {
			if seen[name] && name != "" {
				return fmt.Errorf("two columns are called %q; rename or remove one", name)
			}
			seen[name] = true
		}
	case filled > len(s.Columns) || len(row.Cells) < len(s.Columns):
		return fmt.Errorf("the number of cells is %d here but %d in the header, which starts with %.30q; "+
			"put the header first, fill every column, and write decimals with a point", filled, len(s.Columns), s.Columns[0])
	default:
		s.Rows = append(s.Rows, Row{row.Line, row.Cells[:len(s.Columns)]})
	}
	return nil
}

// Number reads the cell of a row in column j.
func (s *Sheet) Number(row Row, j int) (float64, error) {
	x, err := ParseNumber(row.Cells[j])
	if err != nil {
		return 0, fmt.Errorf("%s: row %d, column %q: the value is %.40q; %w", s.Path, row.Line, s.Columns[j], row.Cells[j], err)
	}
	return x, nil
}
