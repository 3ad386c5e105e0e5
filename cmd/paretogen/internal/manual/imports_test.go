package manual

import (
	"encoding/json"
	"go/doc"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/paretogen/paretogen"

// A listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Name, Doc, Dir, Export       string
	Imports, Deps, TestGoFiles, XTestGoFiles []string
}

func list(t *testing.T, args ...string) []listed {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list", "-json"}, args...)...)
	cmd.Dir, cmd.Stderr = root, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	var all []listed
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

// ours lists this module's packages, without any Go code that npm has put among the explorer's tools.
func ours(t *testing.T) []listed {
	t.Helper()
	return slices.DeleteFunc(list(t, "./..."), func(p listed) bool { return strings.Contains(p.ImportPath, "/node_modules/") })
}

// within reports whether a path is one of some folders, or lies below one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

// short returns a package's name in the code map.
func short(path string) string {
	if path == module {
		return "paretogen"
	}
	return strings.TrimPrefix(path, module+"/")
}

// roomOf returns the row of the import rules that a package of this module belongs to.
func roomOf(path string) string {
	name := short(path)
	if within(name, "internal") {
		return "helpers"
	}
	if within(name, "cmd") {
		return "command"
	}
	room, _, _ := strings.Cut(name, "/")
	return room
}

func TestImportsFollowTheCodeMap(t *testing.T) {
	const core, public = "moea nsga surrogate preference acquisition inverse operators explain ", "paretogen tune plugins integration "
	mayImport := map[string]string{
		"helpers":     "",
		"moea":        "helpers",
		"nsga":        "helpers moea",
		"surrogate":   "helpers moea",
		"preference":  "helpers moea",
		"acquisition": "helpers moea surrogate preference",
		"inverse":     "helpers moea surrogate preference",
		"operators":   "helpers moea surrogate preference acquisition inverse",
		"explain":     "helpers moea surrogate inverse",
		"plugins":     "helpers moea inverse",
		"paretogen":   core + "helpers",
		"tune":        core + "helpers paretogen",
		"integration": core + public + "helpers",
		"examples":    core + public,
		"command":     core + public + "helpers",
		"bench":       core + public + "helpers examples",
	}
	for _, p := range ours(t) {
		room := roomOf(p.ImportPath)
		allowed, known := mayImport[room]
		if !known {
			t.Errorf("%s has no import rule", short(p.ImportPath))
			continue
		}
		for _, path := range p.Imports {
			if within(path, module) && roomOf(path) != room && !slices.Contains(strings.Fields(allowed), roomOf(path)) {
				t.Errorf("%s may not import %s", short(p.ImportPath), short(path))
			}
		}
	}
}

func TestImportsWithinMoeaPointDownwards(t *testing.T) {
	mayImport := map[string][]string{
		"moea/space":  {"moea/internal/hashing"},
		"moea/record": nil,
		"moea/runner": {"moea/record", "moea/pareto"},
	}
	for name, allowed := range mayImport {
		for _, path := range list(t, "./"+name)[0].Imports {
			if within(path, module) && roomOf(path) != "helpers" && !slices.Contains(allowed, short(path)) {
				t.Errorf("%s may not import %s", name, short(path))
			}
		}
	}
}

func TestImportsOfTheRootStayLight(t *testing.T) {
	for _, p := range list(t, ".", "./tune") {
		for _, path := range p.Deps {
			host, _, _ := strings.Cut(path, "/")
			outside := strings.Contains(host, ".") && !within(path, module, "gonum.org/v1/gonum", "golang.org/x/sys")
			if outside || within(path, "net", "database") {
				t.Errorf("%s links %s", short(p.ImportPath), path)
			}
		}
	}
}

func TestPackagesAreDocumented(t *testing.T) {
	codeMap := readFile("CONTRIBUTING.md")
	for _, p := range ours(t) {
		name := short(p.ImportPath)
		if p.Doc == "" {
			t.Errorf("%s has no doc comment", name)
		}
		if !within(name, "examples", "bench") && !strings.Contains(codeMap, "`"+name+"`") {
			t.Errorf("CONTRIBUTING.md lacks %s", name)
		}
		private := p.Name == "main" || within(name, "internal", "cmd", "integration/internal", "moea/internal")
		if !private && !hasCheckedExample(p) {
			t.Errorf("%s has no Example with an output", name)
		}
	}
}

func hasCheckedExample(p listed) bool {
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		file := must(parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments))
		if slices.ContainsFunc(doc.Examples(file), func(e *doc.Example) bool { return e.Output != "" }) {
			return true
		}
	}
	return false
}
