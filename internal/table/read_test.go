package table

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// readNumbers reads content as a sheet in which every cell is a number.
func readNumbers(t *testing.T, content string) (columns []string, numbers []float64, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "wishes.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	sheet, err := Read(path)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range sheet.Rows {
		for j := range sheet.Columns {
			x, err := sheet.Number(row, j)
			if err != nil {
				return nil, nil, err
			}
			numbers = append(numbers, x)
		}
	}
	return sheet.Columns, numbers, nil
}

func TestReadAsPeopleSave(t *testing.T) {
	const clean = "mass,life\n1.5,-2\n1e-4,10\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean":      clean,
		"BOM, CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":     utf16,
		"semicolons": strings.ReplaceAll(clean, ",", ";"),
		"tabs":       strings.ReplaceAll(clean, ",", "\t"),
		"typed":      "\n mass , \"life\",\n\n1.5, \u22122,\n,,\n1E-04 ,010",
	} {
		columns, numbers, err := readNumbers(t, content)
		if err != nil || !reflect.DeepEqual(columns, []string{"mass", "life"}) || !reflect.DeepEqual(numbers, []float64{1.5, -2, 1e-4, 10}) {
			t.Errorf("%s: got %q, %v, %v", name, columns, numbers, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "is empty",
		"a,b\n1,2\n\n3,kg\n":                 `row 4, column "b": the value is "kg"`,
		"a,b\n1,\n":                          `row 2, column "b": the value is ""`,
		"a,b\n1,NaN\n":                       "finite number",
		"a;b\n1,5;2\n":                       `row 2, column "a": the value is "1,5"; write a decimal point`,
		"a,b\n1,5,2,5\n":                     "row 2: the number of cells is 4 here but 2 in the header",
		"a,b\n1\n":                           "row 2: the number of cells is 1 here but 2 in the header",
		"a,a\n1,2\n":                         `two columns are called "a"`,
		"a,b\n\"1,2\n3,4\n":                  "row 2: ",
		"PK\x03\x04\x00\x00\n":               "save it as CSV",
		strings.Repeat("1", maxSheetBytes+1): "larger than 16 MB",
	} {
		if _, _, err := readNumbers(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "wishes.csv") {
			t.Errorf("%.30q: got %v, want %q", content, err, want)
		}
	}
}
