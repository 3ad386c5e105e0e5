package study

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
)

// checkColumns reads the column v of each table, and looks for a text in its values or its error.
func checkColumns(t *testing.T, options sheet.Options, tables map[string]string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.csv")
	for content, want := range tables {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(readColumn(path, "v", options)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestAGapInDataIsRefused(t *testing.T) {
	checkColumns(t, sheet.Options{}, map[string]string{
		"v\n1\n\n3":                             `row 3, column "v"`,
		"v\n4\n\"\"\n6":                         `row 3, column "v"`,
		"t,v\n1,1\n,\n3,3":                      `row 3, column "v"`,
		"t,v\nstart,n/a\na,5\nb,6":              `row 2, column "v"`,
		"t,v,w\na,1,1\nb,,\nc,3,3":              `row 3, column "v"`,
		"v\r\r\n1\r\r\n\r\r\n3\r\r\n":           `row 5, column "v"`,
		"v\r\r\n1\r\r\n3\r\r\n":                 `[1 3]`,
		"v\n1\n3\n\n\n":                         `[1 3]`,
		"t,v\n1,1\n2,3\n\n4,":                   `[1 3]`,
		"t,v\ns,mm\n1,1\n2,3":                   `[1 3]`,
		"t,v\ns,-\n1,1\n2,3":                    `[1 3]`,
		"t,v,w\n,mm,\n1,1,1\n2,3,1":             `[1 3]`,
		"t,v\n\"a\nb\",1\n# remark\nc,3":        `[1 3]`,
		"[\n{\n\"v\": 1\n},\n{\n\"v\": 3\n}\n]": `[1 3]`,
		`[{"v": 1}, {"v": null}, {"v": 3}]`:     `row 2, column "v"`,
	})
}

func TestOneColumnMayHaveDecimalCommas(t *testing.T) {
	checkColumns(t, sheet.Options{Decimal: ','}, map[string]string{
		"v\n1,5\n2\n2,5\n": "[1.5 2 2.5]",
		"v\n\"1,5\"\n2\n":  "[1.5 2]",
		"t,v\n1,5\n2,6\n":  "[5 6]",
	})
}

func TestAColumnWithAUnitIsSuggested(t *testing.T) {
	checkColumns(t, sheet.Options{}, map[string]string{"t,v [mm]\n1,1\n": `in quotes: "v [mm]"`})
}
