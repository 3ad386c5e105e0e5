package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

const (
	// Real workbooks unpack to some 5 to 20 times their size. A large one far beyond that is a zip bomb.
	maxInflation  = 100
	harmlessBytes = 16 << 20
	// formatDepth is how many rows are searched for dates, truth values and percentages.
	formatDepth = 2000
)

func (s *Sheet) readWorkbook(data []byte, options Options) error {
	if err := checkUnpackedSize(data); err != nil {
		return err
	}
	// With equal limits, nothing is unpacked into temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
	if err != nil {
		return unreadable(err)
	}
	defer book.Close()
	titles, err := aliasWorksheets(book)
	if err != nil {
		return err
	}
	k, err := chooseWorksheet(book, titles, options)
	if err != nil {
		return err
	}
	if len(titles) > 1 {
		s.Source += fmt.Sprintf(", sheet %q", titles[k])
	}
	name := alias(k)
	if s.rows, err = readWorksheet(book, name, math.MaxInt); err != nil {
		return err
	}
	if s.merges, err = readMerges(book, name); err != nil {
		return err
	}
	s.fillMerges(false)
	if err := s.arrange(options.Names); err != nil {
		return err
	}
	s.fillMerges(true)
	return s.findPlaceholders(book, name)
}

func unreadable(cause error) error {
	if errors.Is(cause, excelize.ErrMaxRows) {
		return errTooManyRows
	}
	return fmt.Errorf("it is damaged, or is not an xlsx workbook (%w); save it again as xlsx or CSV", cause)
}

// checkUnpackedSize can trust the declared sizes, because archive/zip reads no part beyond its own.
func checkUnpackedSize(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return unreadable(err)
	}
	total := 0.0
	for _, part := range archive.File {
		total += float64(part.UncompressedSize64)
	}
	if limit := min(max(maxInflation*float64(len(data)), harmlessBytes), maxBytes); total > limit {
		return fmt.Errorf("it unpacks to %.0f MB, and the limit for a workbook of its size is %.0f MB; save the table as CSV", total/(1<<20), limit/(1<<20))
	}
	return nil
}

// aliasWorksheets renames the worksheets, and returns the titles that they had. The format allows
// any title, and libraries write long ones, but excelize reads only those that Excel would write.
func aliasWorksheets(book *excelize.File) (titles []string, _ error) {
	titles = book.GetSheetList()
	for k, title := range titles {
		if err := book.SetSheetName(title, alias(k)); err != nil {
			return nil, unreadable(err)
		}
	}
	return titles, nil
}

// alias is no title, since XML cannot hold a NUL.
func alias(k int) string { return fmt.Sprint("\x00", k) }

// chooseWorksheet returns the position of the one that is asked for, or else the only visible
// one whose header has the most expected names.
func chooseWorksheet(book *excelize.File, titles []string, options Options) (int, error) {
	switch {
	case len(titles) == 0:
		return 0, unreadable(errors.New("it has no worksheet"))
	case options.Worksheet != "":
		if k := slices.IndexFunc(titles, func(title string) bool { return Fold(title) == Fold(options.Worksheet) }); k >= 0 {
			return k, nil
		}
		return 0, fmt.Errorf("it has no sheet %q; %s", options.Worksheet, suggest.Fix(options.Worksheet, titles))
	case len(titles) == 1:
		return 0, nil
	}
	var best []int
	most := 0
	for k := range titles {
		if visible, err := book.GetSheetVisible(alias(k)); err != nil {
			return 0, unreadable(err)
		} else if !visible {
			continue
		}
		rows, err := readWorksheet(book, alias(k), headerDepth)
		if err != nil {
			return 0, err
		}
		at, matches := findHeader(rows, options.Names)
		if at < 0 || !anyNumber(rows[at+1:]) || matches < most {
			continue
		}
		if matches > most {
			best, most = nil, matches
		}
		best = append(best, k)
	}
	switch len(best) {
	case 0:
		return 0, fmt.Errorf("none of the sheets %q shows a header with numbers below it", titles)
	case 1:
		return best[0], nil
	default:
		return 0, fmt.Errorf("the sheets %q could each be the table; choose one with --sheet", lists.Pick(titles, best))
	}
}

// shownDate matches the ways in which a workbook displays a date or a time.
var shownDate = regexp.MustCompile(`\d[-/.]\d+[-/.]\d|\d:\d\d|(?i)\b` + month + `\b`)

// readWorksheet returns the first rows by their stored values. Dates and truth
// values are stored as numbers but are none, so they are taken as displayed.
func readWorksheet(book *excelize.File, name string, limit int) ([]row, error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer stored.Close()
	displayed, err := book.Rows(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer displayed.Close()

	var g grid
	formatted := false
	for line := 1; len(g.rows) < limit && stored.Next(); line++ {
		if line > maxRows {
			return nil, errTooManyRows
		}
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		var shown []string
		if err == nil && (formatted || len(g.rows) < formatDepth) && displayed.Next() {
			shown, err = displayed.Columns()
		}
		if err != nil {
			return nil, unreadable(err)
		}
		var percents []int
		for j, text := range shown[:min(len(shown), len(cells))] {
			switch {
			case text == cells[j]:
			case showsPercentage(book, name, j, line, text):
				percents, formatted = append(percents, j), true
			case text == "TRUE" || text == "FALSE" || dateText.MatchString(text) && !isNumber(text):
				cells[j], formatted = text, true
			default:
				if date, ok := formattedDate(book, name, j, line, cells[j], text); ok {
					cells[j], formatted = date, true
				} else if shownDate.MatchString(text) && !isNumber(text) {
					cells[j], formatted = text, true
				}
			}
		}
		if err := g.add(line, cells, percents...); err != nil {
			return nil, err
		}
	}
	if err := stored.Error(); err != nil {
		return nil, unreadable(err)
	}
	return g.rows, nil
}
