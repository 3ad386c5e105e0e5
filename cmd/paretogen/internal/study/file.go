package study

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
)

// A namedFile is a table or a run that a study reads.
type namedFile struct {
	name  string // as typed
	line  int
	table sheet.Options
}

// readTableFile reads the keys file, sheet and decimal.
func readTableFile(entry *section) namedFile {
	path := entry.need("file", "give the table's path")
	file := namedFile{line: path.line}
	if path.given() {
		file.name = fileName(path)
	}
	file.table.Worksheet = entry.get("sheet").text()
	file.table.Decimal = map[string]byte{"point": '.', "comma": ','}[entry.get("decimal").word([]string{"point", "comma"}, nil)]
	return file
}

func fileName(v value) string {
	if v.node.Kind == yaml.ScalarNode && v.node.Value == "" {
		v.refuse("fill it in or remove it")
	}
	return v.text()
}

// from finds the file from the folder of a study.
func (f namedFile) from(study string) string {
	if filepath.IsAbs(f.name) {
		return f.name
	}
	return filepath.Join(filepath.Dir(study), f.name)
}

// tableHints turns the flags that the table reader suggests into what a study has for them.
var tableHints = strings.NewReplacer(
	"--decimal point or --decimal comma", "`{file: TABLE, decimal: point}` or `decimal: comma`",
	"--decimal", "`decimal`", "with --sheet", "with `{file: TABLE, sheet: NAME}`", "--sheet", "`sheet`",
	"leave the column out with --ignore", "rename the column",
)
