package surrogate_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// brittle predicts its variable, through a warp that panics between two values.
type brittle struct{ from, to float64 }

func (b brittle) Fit(context.Context, surrogate.Data) (surrogate.Posterior, error) { return b, nil }

func (brittle) Predict(x [][]float64) (mean, sd []float64) {
	for _, row := range x {
		mean = append(mean, row[0])
		sd = append(sd, 1e-3)
	}
	return mean, sd
}

func (b brittle) Value(latent float64) float64 {
	if b.from < latent && latent < b.to {
		panic("no table here")
	}
	return latent
}

func (b brittle) Latent(value float64) float64 { return b.Value(value) }
func (b brittle) Slope(latent float64) float64 { return 1 + b.Value(latent) - latent }

func fitBrittle(t *testing.T, model brittle) (*surrogate.Surrogate, error) {
	t.Helper()
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("f")}}
	var solutions []moea.Solution
	for h := range 11 {
		x := []float64{float64(h) / 10}
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: moea.Outcome{F: x}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return surrogate.Fit(t.Context(), archive, surrogate.Options{Model: model})
}

func TestAWarpThatPanicsSpoilsOnlyItsOwnPredictions(t *testing.T) {
	fitted, err := fitBrittle(t, brittle{0.42, 0.48})
	if err != nil {
		t.Fatal(err)
	}
	predictions := fitted.Predict([][]float64{{0.45}, {0.75}})
	if p := predictions[0]; p.Success != 0 || p.F[0].Known() {
		t.Errorf("where it panics, the chance of success is %v", p.Success)
	}
	p := predictions[1]
	if p.Success != 1 || math.Abs(p.F[0].At(0)-0.75) > 1e-9 {
		t.Errorf("elsewhere it predicts %v, with the chance %v", p.F[0].At(0), p.Success)
	}
	if chance := p.F[0].Within(math.Inf(-1), 0.45); chance != 0 {
		t.Errorf("a limit at which it panics is kept with the chance %v", chance)
	}
	if g := fitted.Around([]float64{0.45}, false).Gradients([]float64{0.45}, nil)[0]; !math.IsNaN(g.Unbounded(0)) {
		t.Errorf("a descent is given the value %v", g.Unbounded(0))
	}
}

func TestAWarpThatPanicsAtOnceIsTheFitsError(t *testing.T) {
	if _, err := fitBrittle(t, brittle{-1, 2}); err == nil || !strings.Contains(err.Error(), "panic: no table here") {
		t.Errorf("the error is %v", err)
	}
}
