package staged

import (
	"reflect"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

var beam = moea.Problem{
	Variables: []moea.Variable{
		moea.Real("x", 0, 1),
		moea.ByCase(moea.Catalogue("load", 1, 2)),
		moea.Fidelity("mesh", moea.Level{Value: 11, Cost: 1}, moea.Level{Value: 31, Cost: 4}),
	},
	Objectives: []moea.Objective{moea.Minimize("sag")},
}

func TestOnlyADesignWithEveryCaseAtTheLastLevelHasValues(t *testing.T) {
	archive, err := moea.NewArchive(beam)
	if err != nil {
		t.Fatal(err)
	}
	// A row is a call and its sag.
	for i, row := range [][]float64{{0, 2, 31, 9}, {1, 1, 31, 2}, {0, 1, 31, 5}, {1, 2, 11, 4}, {0, 1, 11, 7}} {
		s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: row[:3]}, Status: moea.OK, Outcome: moea.Outcome{F: row[3:]}}
		if err := archive.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	if got := Values(archive, []float64{0}); !reflect.DeepEqual(got, [][]float64{{5}, {9}}) {
		t.Errorf("the complete design has the values %v", got)
	}
	if got := LastID(archive, []float64{0}); got != 3 {
		t.Errorf("it was completed by call %d", got)
	}
	if got := Values(archive, []float64{1}); got != nil {
		t.Errorf("the design that is coarse in one case has the values %v", got)
	}
}

func TestCallsAreNamedByTheirCaseAndLevel(t *testing.T) {
	for want, call := range map[string][]float64{
		"load=2, mesh=11": {0, 2, 11},
		"mesh=31":         {0, 3, 31},
		"load=1, a level that is no longer listed": {0, 1, 21},
	} {
		if got := Name(beam, call); got != want {
			t.Errorf("%v is named %q, want %q", call, got, want)
		}
	}
	if got := Name(beam.OfDesigns(), []float64{0}); got != "" {
		t.Errorf("a plain call is named %q", got)
	}
}
