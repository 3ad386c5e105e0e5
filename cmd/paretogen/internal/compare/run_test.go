package compare

import (
	"reflect"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestATraceHasADesignOnceItIsCompleteAndAtTheCostByThen(t *testing.T) {
	archive, err := moea.NewArchive(moea.Problem{
		Variables: []moea.Variable{
			moea.Real("x", 0, 1), moea.ByCase(moea.Catalogue("load", 1, 2)), moea.Fidelity("mesh", moea.Level{Value: 1, Cost: 1}, moea.Level{Value: 2, Cost: 4}),
		},
		Objectives: []moea.Objective{moea.Minimize("sag")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range [][]float64{{0, 1, 1, 1}, {0, 2, 1, 1}, {0, 2, 2, 9}, {1, 1, 2, 2}, {0, 1, 2, 5}, {0.5, 1, 2, 0}, {1, 2, 2, 4}} {
		if err := archive.Add(moea.Solution{Trial: moea.Trial{ID: i + 1, X: row[:3]}, Status: moea.OK, Outcome: moea.Outcome{F: row[3:]}}); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := traceOf(archive, 6), (trace{6, []float64{3.5, 5.5}, [][]float64{{9}, {4}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
