package answer_test

import (
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestAFormulaWithoutAValueIsNotGivenOne(t *testing.T) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1)},
		Objectives:  []moea.Objective{moea.Minimize("root"), moea.Minimize("twice")},
		Constraints: []moea.Constraint{moea.Output("y")},
		Formulas: []moea.Formula{
			moea.Derive("root", func(x, y []float64) float64 { return y[0] * math.Sqrt(x[0]-0.2) }, "y"),
			moea.Derive("twice", func(_, y []float64) float64 { return 2 * y[0] }, "y"),
		},
	}
	var designs [][]float64
	for h := range 16 {
		designs = append(designs, []float64{0.25 + float64(h)/20})
	}
	archive := evaluateAll(t, problem, func(x []float64) (f, g []float64) {
		y := 3 - x[0]
		return []float64{y * math.Sqrt(x[0]-0.2), 2 * y}, []float64{y}
	}, designs)

	got, err := advise(t, archive, inverse.AdvisorOptions{}).Predict([]float64{0.19}, inverse.Query{})
	if err != nil {
		t.Fatal(err)
	}
	if !math.IsNaN(got.F[0]) || !math.IsNaN(got.FSD[0]) || got.PFeasible != 0 || !strings.Contains(got.Note, "has no value") {
		t.Errorf("the formula without a value gives %+v", got)
	}
	if math.Abs(got.F[1]-2*2.81) > 0.05 {
		t.Errorf("the other formula is %v, want %v", got.F[1], 2*2.81)
	}
}
