package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxMerges bounds the merged ranges, which excelize compares in pairs.
const maxMerges = 20_000

// countTags counts an XML element in the worksheets. Asking excelize about a
// cell loads a whole worksheet, so that is done only if there is something to find.
func countTags(book *excelize.File, starts ...string) (n int) {
	book.Pkg.Range(func(path, content any) bool {
		if data, ok := content.([]byte); ok && strings.Contains(fmt.Sprint(path), "worksheets/") {
			for _, start := range starts {
				n += bytes.Count(data, []byte("<"+start)) + bytes.Count(data, []byte(":"+start))
			}
		}
		return true
	})
	return n
}

// A merge is a range of cells that show one value. Its columns count from 0.
type merge struct{ top, bottom, left, right int }

func readMerges(book *excelize.File, name string) ([]merge, error) {
	if n := countTags(book, "mergeCell "); n == 0 {
		return nil, nil
	} else if n > maxMerges {
		return nil, errors.New("it has more than 20,000 merged ranges, which is the limit; unmerge them, and fill in each cell")
	}
	ranges, err := book.GetMergeCells(name, true)
	if err != nil {
		return nil, unreadable(err)
	}
	var merges []merge
	for _, r := range ranges {
		left, top, errStart := excelize.CellNameToCoordinates(r.GetStartAxis())
		right, bottom, errEnd := excelize.CellNameToCoordinates(r.GetEndAxis())
		if err := errors.Join(errStart, errEnd); err != nil {
			return nil, unreadable(err)
		}
		merges = append(merges, merge{top, bottom, left - 1, right - 1})
	}
	return merges, nil
}

// fillMerges gives the cells of each merged range its value, across as well as down
// if asked. That is for data alone: a title or a name that spans columns is still one.
func (s *Sheet) fillMerges(across bool) {
	for _, m := range s.merges {
		first, found := slices.BinarySearchFunc(s.rows, m.top, func(r row, line int) int { return r.line - line })
		if !found || s.rows[first].text(m.left) == "" {
			continue
		}
		percentage := slices.Contains(s.rows[first].percents, m.left)
		right := m.left
		if across {
			right = min(m.right, len(s.Columns)-1)
		}
		for i := first; i < len(s.rows) && s.rows[i].line <= m.bottom; i++ {
			r := &s.rows[i]
			r.cells = append(r.cells, make([]string, max(right+1-len(r.cells), 0))...)
			for j := m.left; j <= right; j++ {
				r.cells[j] = s.rows[first].cells[m.left]
				if percentage {
					r.percents = append(r.percents, j)
				}
			}
		}
	}
}

// findPlaceholders notes the columns that have a formula which was never calculated. A library that writes
// a formula stores nothing for its value, or else stores 0 and asks for a calculation on opening.
func (s *Sheet) findPlaceholders(book *excelize.File, name string) error {
	if countTags(book, "f>", "f ") == 0 {
		return nil
	}
	settings, err := book.GetCalcProps()
	if err != nil {
		return unreadable(err)
	}
	asked := settings.FullCalcOnLoad != nil && *settings.FullCalcOnLoad
	s.placeholders = map[int]int{}
	for j := range s.Columns {
		for i, r := range s.rows {
			if text := r.text(j); text != "" && (text != "0" || !asked) {
				continue
			}
			cell, _ := excelize.CoordinatesToCellName(j+1, r.line) // it was read from there
			formula, errFormula := book.GetCellFormula(name, cell)
			kind, errKind := book.GetCellType(name, cell)
			if err := errors.Join(errFormula, errKind); err != nil {
				return unreadable(err)
			}
			// A formula that was calculated to be "" has the type of a formula's text.
			if formula != "" && (asked || kind != excelize.CellTypeFormula) {
				s.placeholders[j] = i
				break
			}
		}
	}
	return nil
}

// CheckCalculated refuses a column in which a formula holds only a placeholder.
func (s *Sheet) CheckCalculated(j int) error {
	for _, part := range s.parts[j] {
		if _, found := s.placeholders[part]; found {
			j = part
			break
		}
	}
	if i, found := s.placeholders[j]; found {
		return s.Fault(i, j, "its formula was never calculated; open the workbook in a spreadsheet program, recalculate all of it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice) and save it")
	}
	return nil
}

var (
	// formatLiteral matches the parts of a number format that are not codes: text, colours, locales and padding.
	formatLiteral = regexp.MustCompile(`"[^"]*"|\[[^]]*]|[\\_*].`)
	dateCodes     = regexp.MustCompile(`(?i)^[^0#?]*[dmy][^0#?]*$`)
)

// customCodes returns those of a cell's number format, unless that is built in.
func customCodes(book *excelize.File, name string, j, line int) (codes string, custom bool) {
	cell, _ := excelize.CoordinatesToCellName(j+1, line) // it was read from there
	id, err := book.GetCellStyle(name, cell)
	if err != nil {
		return "", false
	}
	style, err := book.GetStyle(id)
	if err != nil || style.CustomNumFmt == nil {
		return "", false
	}
	codes, _, _ = strings.Cut(formatLiteral.ReplaceAllString(*style.CustomNumFmt, ""), ";")
	return codes, true
}

// showsPercentage reports whether a cell shows a hundred times its value. A format such as 0"%" only adds the sign.
func showsPercentage(book *excelize.File, name string, j, line int, shown string) bool {
	if !strings.Contains(shown, "%") {
		return false
	}
	codes, custom := customCodes(book, name, j, line)
	return !custom || strings.Contains(codes, "%")
}

// formattedDate returns a cell's date in full, if its format shows only a part of one, as m/d does.
func formattedDate(book *excelize.File, name string, j, line int, stored, shown string) (date string, ok bool) {
	serial, err := strconv.ParseFloat(stored, 64)
	if err != nil || serial < 1 || strings.HasSuffix(shown, "%") {
		return "", false
	}
	if x, err := strconv.ParseFloat(strings.ReplaceAll(shown, ",", ""), 64); err == nil && math.Abs(x-serial) <= serial/2 {
		return "", false // only rounded
	}
	if codes, _ := customCodes(book, name, j, line); !dateCodes.MatchString(codes) {
		return "", false
	}
	settings, err := book.GetWorkbookProps()
	if err != nil {
		return "", false
	}
	day, err := excelize.ExcelDateToTime(serial, settings.Date1904 != nil && *settings.Date1904)
	return day.Format(time.DateOnly), err == nil
}
