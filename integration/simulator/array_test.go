package simulator_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// curved minimises the peak of a curve.
func curved(t testing.TB) moea.Problem {
	t.Helper()
	p := moea.Problem{Variables: problem.Variables, Objectives: []moea.Objective{moea.Minimize("peak")}, Constraints: []moea.Constraint{moea.Output("curve")}}
	peak, err := formula.ScopeOf(p).Output("peak", "max(curve)")
	if err != nil {
		t.Fatal(err)
	}
	p.Formulas = []moea.Formula{peak}
	return p
}

func TestAnArrayIsKeptOnce(t *testing.T) {
	inBothModes(t, "array", func(t *testing.T, persistent bool) {
		e := open(t, curved(t), simulator.Config{Command: command(`out {"curve": [ 1,$X , -2e-1 ], "other": [4, 5]}` + "\n"), Persistent: persistent})
		outcome, err := evaluate(e, trial(7))
		if err != nil || outcome.F[0] != 7 || !slices.Equal(outcome.Arrays["curve"], []float64{1, 7, -0.2}) {
			t.Fatal(outcome, err)
		}
		if len(outcome.Extra) != 1 || string(outcome.Extra["other"]) != "[4, 5]" {
			t.Errorf("the extras are %s", outcome.Extra)
		}
	})
}

func TestABadElementIsNamed(t *testing.T) {
	for array, c := range map[string]struct {
		want      string
		malformed bool
	}{
		`[1, null]`:          {"holds null at position 1", true},
		`[1, 2, "3,4"]`:      {`holds "3,4" at position 2`, true},
		`[NaN, 1]`:           {"holds NaN at position 0", false},
		`[1, -Infinity]`:     {"holds -Infinity at position 1", false},
		`[1, 1e999]`:         {"holds 1e999 at position 1", true},
		`[1, [2, 3]]`:        {"holds [2, 3] at position 1, counted from 0, and an array has one dimension", true},
		`[1, {"a":1,"b":2}]`: {"at position 1", true},
		`[ ]`:                {"is an empty array", false},
		"[" + strings.Repeat("0,", moea.MaxSize) + "0]": {"has 100001 values, and an array may have 100000", false},
	} {
		outcome, err := simulator.ReadAnswer(curved(t), []byte(`{"curve": `+array+`}`))
		wantError(t, err, `output "curve"`, c.want)
		if outcome.Arrays != nil || errors.Is(err, simulator.ErrMalformed) != c.malformed {
			t.Errorf("%.30s gave %.30v, and malformed should be %v", array, outcome.Arrays, c.malformed)
		}
	}
}

func TestTheLargestArrayFitsALineAndAResultFile(t *testing.T) {
	dir := t.TempDir()
	text := `{"curve": [` + strings.Repeat("-1.2345678901234567e-100, ", moea.MaxSize-1) + "3]}\n"
	if err := os.WriteFile(filepath.Join(dir, "answer"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, config := range []simulator.Config{
		{Command: command("print answer"), Dir: dir, Persistent: true},
		{Command: command("rename answer out.json"), Dir: t.TempDir(), Workdir: &simulator.Workdir{Copy: dir, Result: "out.json"}},
	} {
		outcome, err := evaluate(open(t, curved(t), config), trial(1))
		if err != nil || len(outcome.Arrays["curve"]) != moea.MaxSize || outcome.F[0] != 3 {
			t.Errorf("got %v and %d values, %v", outcome.F, len(outcome.Arrays["curve"]), err)
		}
	}
}

func TestAnswersThatDifferOnlyInAnArrayAreNoticed(t *testing.T) {
	warning := ""
	e := open(t, curved(t), simulator.Config{Command: command("out {\"curve\": [1, 2]}\n{\"curve\": [0, 2]}\n"), Notify: func(message string) { warning = message }})
	if _, err := evaluate(e, trial(1)); err != nil || !strings.Contains(warning, "answers that differ") {
		t.Errorf("got %v, and the warning %q", err, warning)
	}
}

func TestASizedVariableArrivesAsOneArray(t *testing.T) {
	p := problem
	p.Variables = slices.Concat(moea.Sized(moea.Real("a", 0, 9), 2), moea.Sized(moea.Int("n", 0, 9), 1), moea.Sized(moea.Choice("c", "u", "v"), 2), []moea.Variable{moea.Real("b[0]", 0, 9)})
	e := open(t, p, simulator.Config{Command: command(`out {"f": 1, "g": 2, "line": $LINE}`)})
	outcome, err := evaluate(e, moea.Trial{X: []float64{1, 2.5, 3, 1, 0, 4}})
	var line string
	if err != nil || json.Unmarshal(outcome.Extra["line"], &line) != nil {
		t.Fatal(outcome, err)
	}
	if want := `{"a":[1.0,2.5],"n":[3],"c":["v","u"],"b[0]":4.0}` + "\n"; line != want {
		t.Errorf("got %q, want %q", line, want)
	}
}

// BenchmarkReadingAnArray gives the time of an answer with 10,000 numbers, beside that of encoding/json.
func BenchmarkReadingAnArray(b *testing.B) {
	p, text := curved(b), []byte(`{"curve": [`+strings.Repeat("-0.12345678901234567, ", 9999)+"3]}")
	for name, read := range map[string]func() error{
		"answer": func() error { _, err := simulator.ReadAnswer(p, text); return err },
		"json":   func() error { return json.Unmarshal(text, &map[string][]float64{}) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := read(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
