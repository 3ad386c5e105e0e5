package gp

import (
	"math/rand/v2"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
)

func TestGradientsWithRepeatsMatchDifferences(t *testing.T) {
	x, y := skewed(24, 1)
	rng := rand.New(rand.NewPCG(3, 4))
	data := Data{X: x, Noisy: true}
	for h, mean := range y {
		count := 1 + h%3
		data.Counts = append(data.Counts, count)
		for range count {
			data.Values = append(data.Values, mean*(1+0.1*rng.NormFloat64()))
		}
	}
	r, err := Fit(t.Context(), data, Hyper{}, 3)
	if err != nil {
		t.Fatal(err)
	}

	at := []float64{0.2, 0.9, 0.4, 0.55}
	predict := func(x []float64) (mean, sd []float64) { return r.Predict(linalg.FromRows([][]float64{x})) }
	_, _, byMean, bySD := r.Gradient(at)
	checkSlopes(t, "mean", at, byMean, func(x []float64) float64 { m, _ := predict(x); return m[0] })
	checkSlopes(t, "deviation", at, bySD, func(x []float64) float64 { _, s := predict(x); return s[0] })

	f := fitting{hyper: &r.hyper, noisy: true, workspace: new(workspace)}
	f.use(data)
	f.beliefs = beliefs(x.Cols, f.values)
	for _, form := range []Form{freeSmooth, freeDetailed} {
		theta := r.hyper.Forms[form]
		grad := make([]float64, len(theta))
		f.cost(theta, grad)
		checkSlopes(t, "cost", theta, grad, func(theta []float64) float64 { return f.cost(theta, make([]float64, len(theta))) })
	}
}
