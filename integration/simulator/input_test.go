package simulator_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// withInputs returns a file solver that gives back its input line. Each input is "name = formula".
func withInputs(t *testing.T, template string, inputs ...string) (moea.Problem, simulator.Config) {
	p := withVariables(slices.Concat(moea.Sized(moea.Real("a", 0, 9), 3), []moea.Variable{moea.Int("n", 1, 9), moea.Real("b|c:d", 0, 1)})...)
	p.Data = map[string][]float64{"w": {1, 10, 100}, "one": {2}}
	config := fileSolver(t, template, echoLine)
	config.Workdir.Result = ""
	for _, in := range inputs {
		name, formula, _ := strings.Cut(in, " = ")
		config.Inputs = append(config.Inputs, simulator.Input{Name: name, Formula: formula})
	}
	return p, config
}

var secondTry = moea.Trial{ID: 4, Retry: 1, X: []float64{1.26, 2, 3, 5, 0.5}}

func filled(t *testing.T, p moea.Problem, config simulator.Config) (text, line string) {
	t.Helper()
	outcome, err := evaluate(open(t, p, config), secondTry)
	var folder string
	if err = errors.Join(err, json.Unmarshal(outcome.Extra["workdir"], &folder), json.Unmarshal(outcome.Extra["line"], &line)); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(filepath.Join(folder, "in.dat"))
	return string(content), line
}

func TestArraysAndInputsInTemplates(t *testing.T) {
	inputs := []string{"feed = ceil(cells / 2)", "cells = 2 * n + 1", "load = a * w", "third = a[0] / 3e9", "loose = PARETOGEN_ATTEMPT > 1 ? 1e-3 : 1e-6"}
	for template, want := range map[string]string{
		"{{a}};{{a[1]}};{{ a[-1] }}":            "1.26 2.0 3.0;2.0;3.0",
		"{{a:.2f|, }};{{a|}}":                   "1.26, 2.00, 3.00;1.262.03.0",
		"{{a|:}};{{a||}};{{b|c:d:.2f}}":         "1.26:2.0:3.0;1.26|2.0|3.0;0.50",
		`{{load|\n}}` + "\r\n":                  "1.26\r\n20.0\r\n300.0\r\n",
		"{{cells}} {{feed:3d}} {{load[2]:.1e}}": "11   6 3.0e+02",
		"{{a[0]:.1f}} {{load[0]}}":              "1.3 1.3", // an input is that of the design that is stored
		"{{loose}} {{PARETOGEN_ATTEMPT:1d}}":    "0.001 2",
		"{{third:.2e}}":                         "4.20e-10",
	} {
		p, config := withInputs(t, template, inputs...)
		if got, _ := filled(t, p, config); got != want {
			t.Errorf("%q gave %q, want %q", template, got, want)
		}
	}
}

func TestAnInputIsAnIntegerOnlyIfItMustBe(t *testing.T) {
	for formula, want := range map[string]string{
		"11": "11", "2.0": "2.0", "n^2 - 1": "24", "n^(0 - n)": "0.00032", "10 / n": "2.0", "n > 2 ? 1 : 0": "1", "max(n, 7)": "7", "round(-a[0] / 9)": "0",
		"a[1]": "2.0", "floor(a)": "[1,2,3]", "a[1:2]": "[2.0]", "sum(w)": "111.0", "one * n": "10.0", "round(1e20)": "100000000000000000000",
	} {
		p, config := withInputs(t, "{{n}}", "v = "+formula)
		if _, line := filled(t, p, config); line != `{"a":[1.26,2.0,3.0],"n":5,"b|c:d":0.5,"v":`+want+"}\n" {
			t.Errorf("%s gave %s, want %s", formula, line, want)
		}
	}
}

func TestWrongInputsAreRefusedBeforeAnyCall(t *testing.T) {
	for _, c := range [][]string{
		{"{{a[3]}}", "a has 3 values"},
		{"{{n[0]}}", "n is no array"},
		{"{{a[0:2]}}", "is a slice"},
		{"{{n / 2 + 1}}", "holds no formula"},
		{"{{n|,}}", "separator to a single value"},
		{"{{a:.3f}} {{a[1]:.4f}}", "two values of one variable"},
		{"{{v:d}}", "round(), floor() or ceil()", "v = n / 2"},
		{"{{v:.2f}}", "too few digits", "v = a[0] / 1000"},
		{"{{v:6.2f}}", "too narrow", "v = a * w * 10"},
		{"{{v}}", `input "v": there is no variable, data or input "m"`, "v = m"},
		{"{{v}}", "cycle", "v = u", "u = v + 1"},
		{"{{a}}", "already that of a variable", "a = 1"},
		{"{{v}}", "an array of 3 values meets one of 2", "u = diff(a)", "v = w * u"},
		{"{{v}}", "log or root of a negative number", "v = max(log(-w))"},
		{"{{v}}", "no value for any design", "v = sqrt(0 - n)"},
	} {
		_, err := simulator.New(withInputs(t, c[0], c[2:]...))
		wantError(t, err, c[1])
	}
}

func TestADesignWithoutAnInputFailsWithoutACall(t *testing.T) {
	for want, c := range map[string][]string{
		`input "v" holds`:                  {"{{v}}", "v = 1 / (a - 2)"},
		"is too narrow for the value 1000": {"{{v:2d}}", "v = PARETOGEN_ATTEMPT > 1 ? 1000 : 10"},
	} {
		p, config := withInputs(t, c[0], c[1])
		_, err := evaluate(open(t, p, config), secondTry)
		if wantError(t, err, want); errors.Is(err, moea.ErrAbort) {
			t.Errorf("%v stops the run", err)
		}
		if calls, _ := os.ReadDir(filepath.Join(config.Dir, "calls")); len(calls) > 0 {
			t.Errorf("there are calls: %v", calls)
		}
	}
}

func TestStdinTakesThePlaceOfTheLine(t *testing.T) {
	p, config := withInputs(t, `{"typed": {{n}} }`+"\n")
	config.Stdin = "in.dat"
	if _, line := filled(t, p, config); line != `{"typed": 5 }`+"\n" {
		t.Errorf("the solver read %q", line)
	}
	config.Stdin = "mesh"
	_, err := simulator.New(p, config)
	wantError(t, err, "stdin is mesh", "list it under templates")
	config.Workdir = nil
	_, err = simulator.New(p, config)
	wantError(t, err, "add a workdir")
	_, err = config.WriteInputs(p, moea.Trial{ID: 1, X: moea.NewSpace(p).Decode(make([]float64, len(p.Variables)))}, t.TempDir())
	wantError(t, err, "add a workdir")
}

func TestTheEnvironmentCountsAttemptsFromOne(t *testing.T) {
	e := open(t, problem, simulator.Config{Command: command(`out {"f": $PARETOGEN_ATTEMPT, "g": 0}`)})
	for retry := range 2 {
		if outcome, err := evaluate(e, moea.Trial{ID: 9, Retry: retry, X: []float64{1}}); err != nil || outcome.F[0] != float64(retry+1) {
			t.Errorf("retry %d gave %v, %v", retry, outcome.F, err)
		}
	}
}

func TestTakeAll(t *testing.T) {
	outputs := map[string]simulator.Output{"curve": {Pattern: `^v(.*)`, Take: simulator.TakeAll}}
	run := func(text string) (moea.Outcome, error) {
		return evaluate(open(t, curved(t), simulator.Config{Command: command("out " + text), Outputs: outputs}), trial(1))
	}
	if outcome, err := run("v 1\r\nother 9\nv 2.0D+00, -3 4\n"); err != nil || !slices.Equal(outcome.Arrays["curve"], []float64{1, 2, -3, 4}) || outcome.F[0] != 4 || outcome.Extra != nil {
		t.Errorf("got %+v, %v", outcome, err)
	}
	for _, bad := range []string{"NaN", "*****", "1,5", ""} {
		_, err := run("v 1\nv " + bad + "\nv 3\n")
		wantError(t, err, `output "curve"`, "found "+strconv.Quote(bad)+" at position 1")
	}
}
