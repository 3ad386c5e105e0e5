package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
)

// sampleBytes is how much of a file decides its delimiter.
const sampleBytes = 1 << 18

func (s *Sheet) readText(data []byte, decimal byte) error {
	data, err := decoded(data)
	if err != nil {
		return err
	}
	if bytes.IndexByte(data, '\r') >= 0 { // encoding/csv takes a lone CR for text
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if err := checkLines(data); err != nil {
		return err
	}
	if !adjacentLines.Match(data) {
		s.spacing = 1
	}
	sample := numberList.ReplaceAll(data[:min(len(data), sampleBytes)], []byte("[]")) // whose marks divide no cells
	var rival int
	s.delimiter, rival = delimiter(sample)
	if spacing, numbers := bestSpacing(sample); numbers > rival {
		return s.readSpaced(data, spacing)
	}
	if decimal == ',' && s.delimiter == ',' && commasLieInNumbers(data) {
		s.delimiter = ';' // there is one column
	}
	if bytes.Count(data, []byte{byte(s.delimiter)}) > maxCells {
		return errTooManyCells
	}
	var g grid
	for reader := newReader(data, s.delimiter); ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			s.rows = g.rows
			return nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			if cells, ok = strayQuotes(data, fault, s.delimiter); !ok || len(g.rows) > headerDepth {
				return fmt.Errorf(`row %d: %w; put quotes around the whole of a cell, and double any inside it: "a 2"" pipe"`, fault.StartLine, fault.Err)
			}
			if err := g.add(fault.StartLine, cells); err != nil {
				return err
			}
			continue
		} else if err != nil {
			return err
		}
		breaks := 0
		for j, cell := range cells {
			cells[j] = table.Unguard(cell)
			breaks += strings.Count(cell, "\n")
		}
		line, _ := reader.FieldPos(0)
		if err := g.add(line, cells); err != nil {
			return err
		}
		g.end += breaks
	}
}

// commasLieInNumbers reports whether each line with a comma can be read as one number, which a header of several names cannot.
func commasLieInNumbers(data []byte) bool {
	for line := range bytes.Lines(data) {
		if bytes.IndexByte(line, ',') >= 0 && !isNumber(string(bytes.TrimSpace(line))) {
			return false
		}
	}
	return true
}

// decoded returns text as UTF-8, without a copy if it is that already.
func decoded(data []byte) ([]byte, error) {
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, byteOrderMark), nil
	}
	data, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, fmt.Errorf("row %d is not UTF-8 text; save the table as CSV UTF-8, or as xlsx", bytes.Count(data, []byte("\n"))+1)
	}
	return data, nil
}

// strayQuotes reads a line whose quotes can only be text, as in a typed title.
func strayQuotes(data []byte, fault *csv.ParseError, delimiter rune) (cells []string, ok bool) {
	if !errors.Is(fault.Err, csv.ErrBareQuote) || fault.Line != fault.StartLine {
		return nil, false
	}
	line := bytes.SplitN(data, []byte("\n"), fault.Line+1)[fault.Line-1]
	cells = strings.Split(string(line), string(delimiter))
	for _, cell := range cells {
		if strings.HasPrefix(strings.TrimSpace(cell), `"`) {
			return nil, false
		}
	}
	return cells, true
}

// checkLines refuses what is too long, or is not text, before anything is parsed.
func checkLines(data []byte) error {
	number, rows := 0, 0
	for line := range bytes.Lines(data) {
		if number++; bytes.IndexByte(line, 0) >= 0 {
			return fmt.Errorf("row %d holds a NUL byte, as text does not; save the table as CSV UTF-8, or as xlsx", number)
		}
		if len(line) > 1 {
			rows++
		}
		if rows > maxRows || number > 4*maxRows {
			return errTooManyRows
		}
	}
	return nil
}

func newReader(data []byte, delimiter rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	return reader
}

// delimiter returns the one that yields the most numbers, and how many spaces must yield to
// beat it. The comma loses a tie, since it may be the decimal mark.
func delimiter(sample []byte) (best rune, rival int) {
	best, most := ',', -1
	for _, candidate := range "\t;|," {
		reader := newReader(sample, candidate)
		reader.LazyQuotes = true
		numbers, splits, headed := 0, false, false
		for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
			if len(cells) > 1 {
				n := countNumbers(cells)
				headed = headed || n == 0 && numbers == 0
				numbers, splits = numbers+n, true
			}
		}
		if splits && numbers > most {
			if best, most, rival = candidate, numbers, max(numbers-1, 0); headed {
				rival = 2 * numbers // spaces also lie between the words and numbers of notes
			}
		}
	}
	return best, rival
}
