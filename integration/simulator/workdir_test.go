package simulator_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// fileSolver returns the configuration of a solver whose case holds a stale result.
// The steps can turn the template, once filled in, into the result.
func fileSolver(t *testing.T, template string, steps ...string) simulator.Config {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "case", "mesh"), 0o750),
		os.WriteFile(filepath.Join(dir, "case", "mesh", "nodes"), []byte("{{x}}"), 0o600),
		os.WriteFile(filepath.Join(dir, "case", "in.dat"), []byte(template), 0o600),
		os.WriteFile(filepath.Join(dir, "case", "out.json"), []byte(`{"f": 99, "g": 99}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return simulator.Config{Dir: dir, Command: command(steps...), Workdir: &simulator.Workdir{Copy: "case", Templates: []string{"in.dat"}, Result: "out.json"}}
}

func TestEachCallHasAFreshFolder(t *testing.T) {
	const template = "\ufeff{\r\n \"f\": {{ x }},\r\n \"g\": {{PARETOGEN_ID}}, \"text\": \"{{}}\"\r\n}\r\n"
	e := open(t, problem, fileSolver(t, template, "rename in.dat out.json", `out {"f": 5, "g": 5}`))
	folders := map[string]bool{}
	for _, x := range []float64{0.1, 1e-7} { // the same ID twice, as after a kill
		outcome, err := e.Evaluate(t.Context(), moea.Trial{ID: 7, X: []float64{x}})
		if err != nil || fmt.Sprint(outcome.F) != fmt.Sprint([]float64{x, 7}) || string(outcome.Extra["text"]) != `"{{"` {
			t.Fatalf("got %v, %v", outcome, err)
		}
		var folder string
		_ = json.Unmarshal(outcome.Extra["workdir"], &folder) // the next line fails without it
		if nodes, err := os.ReadFile(filepath.Join(folder, "mesh", "nodes")); err != nil || string(nodes) != "{{x}}" || folders[folder] {
			t.Errorf("folder %q has %q: %v", folder, nodes, err)
		}
		folders[folder] = true
	}
}

func TestAFileSolversFailures(t *testing.T) {
	const move = "rename in.dat out.json"
	for want, config := range map[string]simulator.Config{
		"without writing out.json": fileSolver(t, "{{x}}", "err done"),
		"not one JSON object":      fileSolver(t, "f = {{x}}", move),
		`lacks "g"`:                fileSolver(t, `{"f": {{x}} }`, move),
		"answered but then failed": fileSolver(t, `{"f": {{x}}, "g": 1}`, move, "exit 3"),
		"diverged":                 fileSolver(t, `{"f": {{x}}, "g": 1}`, move, `out {"error": "diverged"}`),
		"no licence":               fileSolver(t, `{"error": "no licence for {{x}}", "transient": true}`, move, "exit 1"),
	} {
		outcome, err := open(t, problem, config).Evaluate(t.Context(), moea.Trial{ID: 1, X: []float64{2}})
		kept, _ := os.ReadDir(filepath.Join(config.Dir, "calls"))
		outage := want == "no licence"
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, moea.ErrTransient) != outage ||
			(len(kept) == 0) != outage || (outcome.Extra["workdir"] == nil) != outage {
			t.Errorf("got %v with %d folders, want %s", err, len(kept), want)
		}
	}
}

func TestAWrongWorkdirIsRefusedBeforeAnyCall(t *testing.T) {
	changed := func(change func(*simulator.Workdir)) simulator.Config {
		config := fileSolver(t, "{{x}}")
		change(config.Workdir)
		return config
	}
	for want, config := range map[string]simulator.Config{
		`in.dat:2: {{X}} names no variable; did you mean "x"?`: fileSolver(t, "{{x}}\n{{X}}"),
		"in.dat:1: {{x} is not closed":                         fileSolver(t, "{{x}\n"),
		"has no placeholder":                                   fileSolver(t, "x = {x}"),
		"not inside the call's folder":                         changed(func(w *simulator.Workdir) { w.Result = "../out.json" }),
		"both a template and the result":                       changed(func(w *simulator.Workdir) { w.Result = "in.dat" }),
		"a folder of their own":                                changed(func(w *simulator.Workdir) { w.Copy = "." }),
		"the template input.dat cannot be used":                changed(func(w *simulator.Workdir) { w.Templates = []string{"input.dat"} }),
	} {
		if _, err := simulator.New(problem, config); !errors.Is(err, simulator.ErrWorkdir) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAPersistentSimulatorGetsEachCallsIDAndSeed(t *testing.T) {
	steps := command(`out {"f": $PARETOGEN_ID, "g": $PARETOGEN_SEED, "line": $LINE}`)
	once, kept := open(t, problem, simulator.Config{Command: steps}), open(t, problem, simulator.Config{Command: steps, Persistent: true, SendIDs: true})
	for id := 3; id <= 4; id++ {
		trial := moea.Trial{ID: id, X: []float64{1}, Retry: 2}
		own, onceErr := once.Evaluate(t.Context(), trial)
		got, err := kept.Evaluate(t.Context(), trial)
		if err := errors.Join(onceErr, err); err != nil {
			t.Fatal(err)
		}
		if want := fmt.Sprintf("%q", fmt.Sprintf(`{"x":1.0,"PARETOGEN_ID":%d,"PARETOGEN_SEED":%.0f,"PARETOGEN_ATTEMPT":3}`+"\n", id, own.F[1])); string(got.Extra["line"]) != want || got.F[0] != 3 {
			t.Errorf("got %s in a process with the ID %v, want %s and 3", got.Extra["line"], got.F[0], want)
		}
	}
}
