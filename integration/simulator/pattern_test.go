package simulator

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestPatternsReadNumbersAsSolversPrintThem(t *testing.T) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("gain"), moea.Minimize("sag")}}
	config := Config{Workdir: &Workdir{}, Outputs: map[string]Output{
		"gain": {Pattern: `^gain\s*=\s*(\S+)$`}, "sag": {File: "job.dat", Pattern: `sag (.*)`}, "spare": {Pattern: `spare (\d+)`},
	}}
	patterns, err := config.patterns(problem)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		stdout, stderr, file string
		gain                 float64
		fault                string
	}{
		{"gain = 1\r\nloop gain = 9\r\ngain = 2.5\r\n", "gain = 7", "sag 1", 2.5, ""},
		{"", "gain=1.5D+03", "sag 1", 1500, ""},
		{"gain = .5-100", "", "sag 1", 0.5e-100, ""},
		{"gain = 3\n" + strings.Repeat("\n", maxText), "", "sag 1", 0, "matches nothing that the solver printed"},
		{"gain = 2", "", "sag ****", 2, `output "sag": the pattern 'sag (.*)' found "****"`},
		{"gain = 2", "", "", 2, "the solver wrote no file job.dat"},
	} {
		dir := t.TempDir()
		if c.file != "" {
			if err := os.WriteFile(filepath.Join(dir, "job.dat"), []byte(c.file), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		a := (&Evaluator{problem: problem, patterns: patterns}).match(&[2]tail{{data: []byte(c.stdout)}, {data: []byte(c.stderr)}}, dir)
		if got := problem.Measurements(a.Outcome)["gain"]; got != c.gain || (a.err == nil) != (c.fault == "") || a.err != nil && !strings.Contains(a.err.Error(), c.fault) {
			t.Errorf("%.40q: got %v and %v, want %v and %q", c.stdout, got, a.err, c.gain, c.fault)
		}
	}
}
