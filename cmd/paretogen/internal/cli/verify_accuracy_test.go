package cli

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestARoundingErrorIsNoMiss(t *testing.T) {
	archive, err := moea.NewArchive(moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Minimize("cost")},
	})
	if err != nil {
		t.Fatal(err)
	}
	var check table.Check
	check.Answer = inverse.Answer{Source: inverse.Predicted, F: []float64{3.2499999999986358, 3.2499}, FSD: []float64{0, 0}}
	check.Actual = moea.Solution{Status: moea.OK, Outcome: moea.Outcome{F: []float64{3.25, 3.25}}}
	var said strings.Builder
	noteAccuracy(&console{stderr: &said}, archive, []table.Check{check})
	if !strings.HasPrefix(said.String(), "1 of 2 ") {
		t.Errorf("got %q, want only the cost to miss", said.String())
	}
}
