package table

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestOutsideTellsDroppedCasesAndLevelsFromDesigns(t *testing.T) {
	problem := moea.Problem{
		Variables: []moea.Variable{
			moea.Real("x", 0, 1),
			moea.ByCase(moea.Catalogue("load", 1, 4)),
			moea.Fidelity("mesh", moea.Level{Value: 4, Cost: 1}, moea.Level{Value: 8, Cost: 5}),
		},
		Objectives: []moea.Objective{moea.Minimize("mass")},
	}
	var calls []moea.Solution
	for i, x := range [][]float64{{0.5, 1, 8}, {0.5, 2, 8}, {0.6, 2, 4}, {0.5, 1, 6}, {2, 1, 8}} {
		calls = append(calls, moea.Solution{Trial: moea.Trial{ID: i + 1, X: x}, Outcome: moea.Outcome{F: []float64{1}}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, calls...)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`1 result is for a design that the study does not allow (id 5: variable "x"`,
		"2 results are from calls in a case that the study does not list (such as id 2: load=2)",
		"1 result is from a call at a level that the study does not list (id 4: mesh=6)",
	} {
		if got := Outside(archive); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
