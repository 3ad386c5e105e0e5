package cli

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

func TestSummary(t *testing.T) {
	archive, err := moea.NewArchive(moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 100)},
		Objectives: []moea.Objective{moea.Minimize("net cost"), moea.Maximize("life")},
	})
	if err != nil {
		t.Fatal(err)
	}
	failures := []string{"rare", "no\x1b[2J mesh", "no\x1b[2J mesh", "rarer", "rarest"}
	for i := range 35 {
		x := float64(i)
		s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{x}}, Status: moea.OK, Outcome: moea.Outcome{F: []float64{x + 0.123, 1000 + x}}}
		if i >= 30 {
			s.Status, s.Error, s.F = moea.Failed, failures[i-30], nil
		}
		if err := archive.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	result := &paretogen.Result{Archive: archive, Stop: runner.BudgetSpent, Notes: []moea.Note{{Message: "a model could not be fitted", Count: 2}}}
	prose := []string{
		"35 evaluations in run.db", "The front has 30 designs", "5 evaluations gave no result:\n  2 failed: no\\x1b[2J mesh\n", "1 with other messages",
		"a model could not be fitted (2 times)", "paretogen query run.db --near 'net cost=15.1,life=1015'",
	}
	for _, output := range []format{textFormat, csvFormat} {
		var stdout, stderr strings.Builder
		if err := summarize(&console{&stdout, &stderr}, result, "run.db", output); err != nil {
			t.Fatal(err)
		}
		said, rows := stdout.String(), summaryRows
		if output == csvFormat {
			said, rows = stderr.String(), 30
		}
		for _, want := range prose {
			if !strings.Contains(said, want) {
				t.Errorf("%s: no %q in\n%s", output, want, said)
			}
		}
		if out := stdout.String(); strings.Count(out, ".123") != rows || !strings.Contains(out, "1000") || !strings.Contains(out, "1029") {
			t.Errorf("%s: want %d rows, with both ends of the front:\n%s", output, rows, out)
		}
	}
}
