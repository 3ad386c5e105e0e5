package surrogate_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// ignorant expects 0 ± 1 everywhere.
type ignorant struct{}

func (ignorant) Fit(context.Context, surrogate.Data) (surrogate.Posterior, error) {
	return ignorant{}, nil
}

func (ignorant) Predict(x [][]float64) (mean, sd []float64) {
	return make([]float64, len(x)), slices.Repeat([]float64{1}, len(x))
}

// normalOutputs returns the prediction of a formula over some outputs that are normal, whatever the design.
func normalOutputs(t *testing.T, count int, value func(_, outputs []float64) float64) (surrogate.Prediction, []moea.Constraint) {
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("f")}}
	for i := range count {
		problem.Constraints = append(problem.Constraints, moea.Output(fmt.Sprint("y", i)))
	}
	problem.Formulas = []moea.Formula{moea.Derive("f", value, problem.ConstraintNames()...)}
	archive, err := moea.NewArchive(problem)
	const rows = 400
	for h := 0; h < rows && err == nil; h++ {
		s := moea.Solution{Trial: moea.Trial{ID: h + 1, X: []float64{float64(h) / rows}}, Status: moea.OK, Outcome: moea.Outcome{F: []float64{0}}}
		for i := range count {
			s.G = append(s.G, distuv.UnitNormal.Quantile((float64((h*(10*i+3)+i)%rows)+0.5)/rows))
		}
		err = archive.Add(s)
	}
	if err != nil {
		t.Fatal(err)
	}
	fitted, err := surrogate.Fit(t.Context(), archive, surrogate.Options{Model: ignorant{}})
	if err != nil {
		t.Fatal(err)
	}
	return fitted.Predict([][]float64{{0.3333}})[0], append([]moea.Constraint{moea.Output("f")}, problem.Constraints...)
}

func TestDrawsPassThroughAMaximum(t *testing.T) {
	p, _ := normalOutputs(t, 8, func(_, outputs []float64) float64 { return slices.Max(outputs) })
	// The median is where each output has the eighth root of a half below it, which is 1.39 for a normal one.
	median, below := p.F[0].At(0), p.F[0].Within(math.Inf(-1), 0)
	if math.Abs(median-1.39) > 0.12 || math.Abs(p.G[0].Within(math.Inf(-1), median)-math.Pow(0.5, 0.125)) > 0.005 || math.Abs(below-0.004) > 0.002 {
		t.Errorf("the median is %v, and the chance to be below 0 is %v", median, below)
	}
}

func TestLimitsOnAFormulaAndItsInputsAreJudgedTogether(t *testing.T) {
	p, limits := normalOutputs(t, 2, func(_, outputs []float64) float64 { return outputs[0] - outputs[1] })
	// The first output is negative and below the second in three of the eight sectors of the plane.
	limits[0].Max, limits[1].Max = 0, 0
	if chance := p.Meets(limits); math.Abs(chance-3.0/8) > 0.03 {
		t.Errorf("the chance is %v", chance)
	}
}
