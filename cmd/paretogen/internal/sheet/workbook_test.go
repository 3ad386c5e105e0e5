package sheet

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addSheet(t *testing.T, book *excelize.File, name string, rows map[string][]any) {
	_, err := book.NewSheet(name)
	must(t, err)
	for corner, cells := range rows {
		must(t, book.SetSheetRow(name, corner, &cells))
	}
}

func contentOf(t *testing.T, book *excelize.File) string {
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

func TestWorkbookGivesStoredValues(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", map[string][]any{
		"A1": {"Results"},
		"B3": {"mass", "share", "typed", "day", "coated"},
		"B5": {1.23456789012345, 0.125, "1,5", time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), true},
	})
	for cell, format := range map[string]int{"B5": 2, "C5": 9} { // 0.00 and 0%
		style, err := book.NewStyle(&excelize.Style{NumFmt: format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	s, err := Parse("t.xlsx", []byte(contentOf(t, book)), Options{})
	must(t, err)
	for j, want := range []Cell{{}, {Number, 1.23456789012345}, {Number, 0.125}, {Number, 1.5}, {Kind: Date}, {Kind: Word}} {
		if got := s.Cell(0, j); got != want || s.Line(0) != 5 {
			t.Errorf("row %d, %s: %q is %v, want %v", s.Line(0), s.Label(j), s.Text(0, j), got, want)
		}
	}
}

func TestWorkbookTextNumbers(t *testing.T) {
	for _, c := range []struct {
		cells   []any
		decimal byte
		want    string
	}{
		{[]any{1.234, 2}, ',', "[1.234 2]"},
		{[]any{"1,234", "2,345.5"}, 0, "[1234 2345.5]"},
		{[]any{"1,234", 2.5}, 0, "it could be 1.234 or 1234"},
		{[]any{"1.234", "2,5"}, 0, "it could be 1.234 or 1234"},
		{[]any{"1.234", "2,5"}, ',', "[1234 2.5]"},
	} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", map[string][]any{"A1": {"a"}, "A2": c.cells[:1], "A3": c.cells[1:]})
		if got := numbers(contentOf(t, book), Options{Decimal: c.decimal}); !strings.Contains(got, c.want) {
			t.Errorf("%v with %q: got %s, want %s", c.cells, c.decimal, got, c.want)
		}
	}
}

func TestChoosesAWorksheet(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Settings", map[string][]any{"A1": {"key", "value"}, "A2": {"mass", 1}})
	addSheet(t, book, "Old", map[string][]any{"A1": {"mass", "life"}, "A2": {0, 0}})
	must(t, book.SetSheetVisible("Old", false))
	addSheet(t, book, "March", map[string][]any{"A1": {"mass", "life"}, "A2": {1, 2}})
	names := []string{"mass", "life"}
	if got := numbers(contentOf(t, book), Options{Names: names}); got != "[mass life] [1 2]" {
		t.Errorf("one sheet fits: got %s", got)
	}
	addSheet(t, book, "April", map[string][]any{"A1": {"mass", "life"}, "A2": {3, 4}})
	for worksheet, want := range map[string]string{
		"":      `the sheets ["March" "April"] could each be the table; choose one with --sheet`,
		"april": "[mass life] [3 4]",
		"Apirl": `did you mean "April"?`,
	} {
		if got := numbers(contentOf(t, book), Options{Names: names, Worksheet: worksheet}); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", worksheet, got, want)
		}
	}
}

func TestWorkbookFillsMergedCells(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", map[string][]any{
		"A1": {"Results"}, "A2": {"x", "f", "g"}, "A3": {1, 2, 3}, "A4": {4}, "A5": {"Second day"}, "A6": {5, 6},
	})
	for from, to := range map[string]string{"A1": "C1", "B3": "B4", "C3": "C4", "A5": "C5", "B6": "C6"} {
		must(t, book.MergeCell("Sheet1", from, to))
	}
	if got := numbers(contentOf(t, book), Options{}); got != "[x f g] [1 2 3 4 2 3 5 6 6]" {
		t.Errorf("got %s", got)
	}
}

func TestWorkbookKnowsPartialDates(t *testing.T) {
	for format, want := range map[string]Kind{
		"m/d": Date, "d.m": Date, "yyyy": Date, "dddd": Date, "mmm": Date, `[$-409]m"月"d"日";@`: Date,
		`0.0 "mm"`: Number, `0\ \d`: Number, "# ?/?": Number, `0.0,"k"`: Number, "[Red]0.00E+00": Number,
	} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", map[string][]any{"A1": {"a", "b"}, "A2": {45365.5, 1}})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "A2", "A2", style))
		s, err := Parse("t.xlsx", []byte(contentOf(t, book)), Options{})
		must(t, err)
		if got := s.Cell(0, 0).Kind; got != want {
			t.Errorf("%s: %q is of kind %d, want %d", format, s.Text(0, 0), got, want)
		}
	}
}

func TestWorkbookKnowsUncalculatedFormulas(t *testing.T) {
	for _, asked := range []bool{true, false} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", map[string][]any{"A1": {"typed", "zeros", "mixed", "supplied"}, "A2": {0, 0, 5, 5}, "A3": {0, 0, 0, 5}})
		for _, cell := range []string{"B2", "B3", "C2", "C3", "D2", "D3"} {
			must(t, book.SetCellFormula("Sheet1", cell, "A2+5"))
		}
		must(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &asked}))
		s, err := Parse("t.xlsx", []byte(contentOf(t, book)), Options{})
		must(t, err)
		for j, want := range []bool{false, asked, asked, false} {
			if err := s.CheckCalculated(j); (err != nil) != want {
				t.Errorf("calculation asked for: %t; %s: %v", asked, s.Label(j), err)
			}
		}
	}
}

func TestRefusesAZipBomb(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	must(t, err)
	_, err = part.Write(make([]byte, 17<<20))
	must(t, err)
	must(t, archive.Close())
	if got := numbers(content.String(), Options{}); !strings.Contains(got, "it unpacks to 17 MB") {
		t.Errorf("got %s", got)
	}
}

func TestWorkbookColumnInPercent(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", map[string][]any{
		"A1": {"yield", "x"},
		"A2": {0.57, 1},
		"A3": {0.01234, 2},
		"A4": {57, 3},
		"A5": {66, 4},
		"A6": {"12.5%", 5},
	})
	for cell, style := range map[string]*excelize.Style{
		"A2": {NumFmt: 9},
		"A3": {CustomNumFmt: new("0.0 %")},
		"A4": {CustomNumFmt: new(`0"%"`)},
	} {
		id, err := book.NewStyle(style)
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", cell, cell, id))
	}
	s, err := Parse("t.xlsx", []byte(contentOf(t, book)), Options{})
	must(t, err)
	s.InPercent(0)
	for i, want := range []float64{57, 1.234, 57, 66, 12.5} {
		if got := s.Cell(i, 0); got != (Cell{Number, want}) {
			t.Errorf("row %d is %v, want %v", s.Line(i), got, want)
		}
	}
}
