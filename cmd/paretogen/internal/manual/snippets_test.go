package manual

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"
)

// snippetImports are the packages that a Go block may use without importing them.
func snippetImports() []string {
	paths := []string{"context", "log", "slices", "testing", "time", module}
	for _, name := range strings.Fields("moea surrogate preference inverse inverse/inversetest plugins tune integration/cluster integration/formula integration/lab integration/modelfile integration/runfile") {
		paths = append(paths, module+"/"+name)
	}
	return paths
}

// tuneGiven continues testdata/given.go inside the block whose own types it needs.
const tuneGiven = `var today Settings
var loadTest func(context.Context, Settings) (Metrics, error)
var deploy func(Settings)
`

func TestGoBlocksCompile(t *testing.T) {
	exports, header := map[string]string{}, "package snippet\n"
	for _, p := range list(t, append([]string{"-export"}, snippetImports()...)...) {
		exports[p.ImportPath] = p.Export
		header += "import \"" + p.ImportPath + "\"\n"
	}
	files := token.NewFileSet()
	imports := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	given := must(parser.ParseFile(files, "testdata/given.go", nil, 0))
	for _, b := range blocksIn(t, "go") {
		source := b.text
		if strings.Contains(source, "tune.Study") {
			source = strings.Replace(source, "\nresult,", "\n"+tuneGiven+"result,", 1)
		}
		if !strings.HasPrefix(source, "func ") {
			source = "func _() {\n" + source + "}\n"
		}
		file, err := parser.ParseFile(files, "block", header+source, 0)
		if err != nil {
			t.Errorf("%s: %v", b.place, err)
			continue
		}
		config := types.Config{Importer: imports, Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Errorf("%s: %v", b.place, err)
			}
		}}
		_, _ = config.Check("snippet", files, []*ast.File{given, file}, nil) // Error has seen every fault
	}
}
