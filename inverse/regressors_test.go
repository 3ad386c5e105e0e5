package inverse

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea"
)

func TestRegressorsTakeTheirSettings(t *testing.T) {
	type reference struct {
		Alpha, C, Epsilon, Gamma float64
		X, Query                 [][]float64
		Y, Prediction            []float64
	}
	ridge, svr := oracle.Cases[reference](t, "ridge")[0], oracle.Cases[reference](t, "svr")[0]
	const shrink = 0.1 // brings the outputs into the unit box, around its centre
	for model, c := range map[Model]reference{
		&Linear{Penalties: []float64{ridge.Alpha}}:                               ridge,
		&SVR{C: shrink * svr.C, Epsilon: shrink * svr.Epsilon, Gamma: svr.Gamma}: svr,
	} {
		data, truth := Dataset{W: c.X}, Dataset{W: c.Query}
		for _, y := range c.Y {
			data.X = append(data.X, []float64{0.5 + shrink*y})
		}
		for _, y := range c.Prediction {
			truth.X = append(truth.X, []float64{0.5 + shrink*y})
		}
		if err := model.Fit(t.Context(), data); err != nil {
			t.Fatal(err)
		}
		if got := missOn(t, model, truth); got > 1e-3 {
			t.Errorf("%T is %.2g from scikit-learn", model, got)
		}
	}
	for _, model := range []Model{&Linear{Penalties: []float64{-1}}, &SVR{Gamma: math.NaN()}, &Forest{Trees: -3}} {
		if err := model.Fit(t.Context(), wave(5, 0, 1)); err == nil || !strings.Contains(err.Error(), "not negative") {
			t.Errorf("%T with a bad setting gave %v", model, err)
		}
	}
}

func TestForestImportancesFromDesignsToObjectives(t *testing.T) {
	data, rng := Dataset{Quick: true}, moea.NewRNG(1, 0)
	for range 100 {
		x := []float64{rng.Float64(), rng.Float64(), rng.Float64()}
		data.W, data.X = append(data.W, x), append(data.X, []float64{1e6 * x[2], -1e-6 * x[0] * x[0], 7})
	}
	m := Forest{Each: true}
	if err := m.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	if got := m.Importances(); !oracle.AllClose(slices.Concat(got...), []float64{0, 0, 1, 1, 0, 0, 0, 0, 0}, 0.05) {
		t.Errorf("importances %.3f", got)
	}
}
