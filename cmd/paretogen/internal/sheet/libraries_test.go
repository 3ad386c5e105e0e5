package sheet

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// rewritten returns a workbook with replacements in its XML, to make what only other libraries write.
func rewritten(t *testing.T, book *excelize.File, pairs ...string) string {
	content := contentOf(t, book)
	source, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	must(t, err)
	var out bytes.Buffer
	target := zip.NewWriter(&out)
	for _, file := range source.File {
		part, err := file.Open()
		must(t, err)
		text, err := io.ReadAll(part)
		must(t, err)
		w, err := target.Create(file.Name)
		must(t, err)
		_, err = strings.NewReplacer(pairs...).WriteString(w, string(text))
		must(t, err)
	}
	must(t, target.Close())
	return out.String()
}

func TestAWorksheetMayHaveAnyTitle(t *testing.T) {
	for _, title := range []string{"Results of the second campaign in March", "runs 1/2 [raw]", "'final'"} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", map[string][]any{"A1": {"mass", "tare"}, "A2": {7, 8}})
		addSheet(t, book, "Title", map[string][]any{"A1": {"mass", "life"}, "A2": {1, 2}})
		content := rewritten(t, book, `name="Title"`, `name="`+title+`"`)
		for _, options := range []Options{{Names: []string{"mass", "life"}}, {Worksheet: title}} {
			if got := numbers(content, options); got != "[mass life] [1 2]" {
				t.Errorf("%s with %+v: got %s", title, options, got)
			}
		}
	}
}

func TestAFormulaWithoutAValueIsNotAnEmptyResult(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", map[string][]any{"A1": {"x", "f"}, "A2": {1, 2}, "A3": {3, 777}})
	for cell, refused := range map[string]bool{`<c r="B3"><f>A3</f></c>`: true, `<c r="B3" t="str"><f>""</f><v></v></c>`: false} {
		s, err := Parse("t.xlsx", []byte(rewritten(t, book, `<c r="B3"><v>777</v></c>`, cell)), Options{})
		must(t, err)
		if err := s.CheckCalculated(1); (err != nil) != refused || s.Text(1, 1) != "" {
			t.Errorf("%s: got %q and %v", cell, s.Text(1, 1), err)
		}
	}
}
