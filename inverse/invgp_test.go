package inverse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/oracle"
)

func TestGPMatchesScikitLearn(t *testing.T) {
	type reference struct {
		Kernel            string
		Signal            float64   `json:"signal_variance"`
		Lengths           []float64 `json:"length_scales"`
		Noise             float64   `json:"noise_variance"`
		X, Query          [][]float64
		Y, Mean, Variance []float64
	}
	checked := 0
	for _, c := range oracle.Cases[reference](t, "gp") {
		shape := map[string]kernelShape{"se": squaredExponential, "matern52": matern52}[c.Kernel]
		// Inputs divided by their lengths make the kernel isotropic, and a small target is never clipped.
		for _, row := range append(c.X, c.Query...) {
			for j := range row {
				row[j] /= c.Lengths[j]
			}
		}
		const shrink = 0.1
		n := len(c.X)
		m := GP{w: linalg.FromRows(c.X), mean: []float64{0.5}, groups: []gpGroup{{gpSetting: gpSetting{gpKernel{shape, 1}, c.Noise / c.Signal}, variables: []int{0}}}}
		distances, targets := linalg.New(n, n), linalg.New(1, n)
		linalg.SqDists(distances, m.w, m.w)
		linalg.Axpy(shrink, c.Y, targets.Data)
		if err := m.groups[0].condition(m.groups[0].correlations(distances), targets); err != nil {
			t.Fatal(err)
		}
		m.groups[0].signal[0] = c.Signal
		mean, _ := m.Predict(t.Context(), c.Query)
		variance, _ := m.Variance(t.Context(), c.Query)
		for q := range c.Query {
			if !oracle.Close((mean[q][0]-0.5)/shrink, c.Mean[q], 1e-8) || !oracle.Close(variance[q][0]-c.Noise, c.Variance[q], 1e-8) {
				t.Errorf("n = %d, query %d: %v with variance %v, want %v and %v", n, q, (mean[q][0]-0.5)/shrink, variance[q][0]-c.Noise, c.Mean[q], c.Variance[q])
			}
			checked++
		}
	}
	if checked == 0 {
		t.Fatal("no cases")
	}
}

// wave returns n points of a winding Pareto set, with noise of the given size on its last variable.
func wave(n int, noise float64, seed uint64) Dataset {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data Dataset
	for range n {
		at := rng.Float64()
		data.W = append(data.W, []float64{at, 1 - at})
		data.X = append(data.X, []float64{0.5 + 0.4*math.Sin(20*at), 0.5, 0.3 + 0.4*at + noise*rng.NormFloat64()})
	}
	return data
}

func fittedGP(t *testing.T, data Dataset) *GP {
	t.Helper()
	m := new(GP)
	if err := m.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGPFitsEachVariableOnItsOwn(t *testing.T) {
	m, truth := fittedGP(t, wave(100, 0.05, 1)), wave(200, 0, 2)
	x, _ := m.Predict(t.Context(), truth.W)
	residuals, _ := m.Residuals(t.Context())
	var miss, heldOut [3]float64
	for j := range miss {
		for q := range x {
			miss[j] = math.Hypot(miss[j], (x[q][j]-truth.X[q][j])/math.Sqrt(200))
		}
		for _, r := range residuals {
			heldOut[j] = math.Hypot(heldOut[j], r[j]/10)
		}
	}
	if miss[0] > 1e-3 || miss[1] > 1e-12 || miss[2] > 0.02 || heldOut[0] > 1e-3 || math.Abs(heldOut[2]-0.05) > 0.01 {
		t.Errorf("errors %.2g, held-out errors %.2g; want a sharp wave, a constant, and noise of 0.05 smoothed away", miss, heldOut)
	}
}

func TestGPOnDegenerateData(t *testing.T) {
	sameObjectives := wave(50, 0.05, 3)
	for h := range sameObjectives.W {
		sameObjectives.W[h] = []float64{0.5 + 1e-13*float64(h%3), 0.5}
	}
	for name, data := range map[string]Dataset{"one row": wave(1, 0, 1), "five rows": wave(5, 0, 1), "equal preferences": sameObjectives} {
		m, w := fittedGP(t, data), [][]float64{{0.3, 0.7}, {-2, 3}}
		x, _ := m.Predict(t.Context(), w)
		variance, _ := m.Variance(t.Context(), w)
		if CheckRows(x, 2, 3) != nil || CheckRows(variance, 2, 3) != nil || x[0][1] != 0.5 || x[1][1] != 0.5 || variance[0][1] != 0 || variance[0][0] < 0 {
			t.Errorf("%s: predicted %v with variance %v", name, x, variance)
		}
	}
}

func ExampleProjection() {
	projection := NewProjection([][]float64{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}})
	fmt.Printf("%.4f\n", projection.Preference([]float64{0, math.Sqrt2 / 2, math.Sqrt2 / 2}))
	// Output: [-0.1381 0.5690 0.5690]
}
