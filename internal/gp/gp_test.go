package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/oracle"
)

func TestProcessMatchesScikitLearn(t *testing.T) {
	type reference struct {
		Kernel            string
		Signal            float64   `json:"signal_variance"`
		Lengths           []float64 `json:"length_scales"`
		Noise             float64   `json:"noise_variance"`
		X, Query          [][]float64
		Y, Mean, Variance []float64
		LML               float64
		Gradient          []float64 `json:"lml_gradient"`
	}
	cases := slices.DeleteFunc(oracle.Cases[reference](t, "gp"), func(c reference) bool { return c.Kernel != "matern52" })
	if len(cases) == 0 {
		t.Fatal("no Matérn cases")
	}
	for _, c := range cases {
		p, w := newProcess(linalg.FromRows(c.X)), new(workspace)
		if err := p.condition(Kernel{Signal: c.Signal, Noise: c.Noise, Length: c.Lengths, Reach: c.Lengths}, c.Y, w); err != nil {
			t.Fatal(err)
		}
		g := p.gradient(w)
		p.finish()
		mean, variance := make([]float64, len(c.Query)), make([]float64, len(c.Query))
		p.predict(mean, variance, linalg.FromRows(c.Query))
		if !oracle.AllClose(mean, c.Mean, 1e-8) || !oracle.AllClose(variance, c.Variance, 1e-8) || !oracle.Close(p.logLikelihood(), c.LML, 1e-8) {
			t.Errorf("n = %d: mean %v, variance %v, likelihood %v; want %v, %v, %v", len(c.X), mean, variance, p.logLikelihood(), c.Mean, c.Variance, c.LML)
		}
		if got := slices.Concat([]float64{g.Signal}, g.Length, []float64{g.Noise}); !oracle.AllClose(got, c.Gradient, 1e-6) {
			t.Errorf("n = %d: gradient %v, want %v", len(c.X), got, c.Gradient)
		}
	}
}

// skewed draws n points of a function that spans three orders of magnitude.
func skewed(n int, seed uint64) (linalg.Matrix, []float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	x, y := linalg.New(n, 4), make([]float64, n)
	for h := range y {
		row := x.Row(h)
		for j := range row {
			row[j] = rng.Float64()
		}
		y[h] = math.Exp(4*math.Abs(row[0]-0.3) + 3*row[1]*row[2] + math.Sin(5*row[3]))
	}
	return x, y
}

func fitted(t *testing.T, x linalg.Matrix, y []float64, start Hyper, steps int) *Regressor {
	t.Helper()
	r, err := Fit(t.Context(), x, y, start, steps)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// checkSlopes compares a gradient with central differences.
func checkSlopes(t *testing.T, what string, at, slopes []float64, f func([]float64) float64) {
	t.Helper()
	const h = 1e-5
	for i := range at {
		above, below := slices.Clone(at), slices.Clone(at)
		above[i] += h
		below[i] -= h
		if want := (f(above) - f(below)) / (2 * h); !oracle.Close(slopes[i], want, 1e-4) {
			t.Errorf("%s: slope %d is %v, want %v", what, i, slopes[i], want)
		}
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	x, y := skewed(30, 1)
	r := fitted(t, x, y, Hyper{}, 4)
	at := []float64{0.2, 0.9, 0.4, 0.55}
	predict := func(x []float64) (mean, sd []float64) { return r.Predict(linalg.FromRows([][]float64{x})) }
	mean, sd, meanSlope, sdSlope := r.Tangent(at)
	if m, s := predict(at); !oracle.Close(mean, m[0], 1e-9) || !oracle.Close(sd, s[0], 1e-9) {
		t.Errorf("Tangent gives %v ± %v, Predict %v ± %v", mean, sd, m, s)
	}
	checkSlopes(t, "mean", at, meanSlope, func(x []float64) float64 { m, _ := predict(x); return m[0] })
	checkSlopes(t, "deviation", at, sdSlope, func(x []float64) float64 { _, s := predict(x); return s[0] })
	checkSlopes(t, "value", []float64{mean}, []float64{r.ValueSlope(mean)}, func(z []float64) float64 { return r.Value(z[0]) })

	f := fitting{Regressor: r, workspace: new(workspace)}
	for _, v := range y {
		f.values = append(f.values, (v-r.hyper.Low)/r.hyper.Span)
	}
	f.beliefs = beliefs(x.Cols, f.values)
	grad := make([]float64, len(r.hyper.Theta))
	f.cost(r.hyper.Theta, grad)
	checkSlopes(t, "cost", r.hyper.Theta, grad, func(theta []float64) float64 { return f.cost(theta, make([]float64, len(theta))) })
}

func TestLeaveOneOutMatchesRefitting(t *testing.T) {
	x, y := skewed(20, 2)
	r := fitted(t, x, y, Hyper{}, 10)
	mean, sd := r.LeaveOneOut(20)
	rest := newProcess(x.Slice(1, 20, 0, 4))
	if err := rest.condition(r.process.kernel, r.process.y[1:], new(workspace)); err != nil {
		t.Fatal(err)
	}
	rest.finish()
	wantMean, wantSD := (&Regressor{process: rest}).Predict(x.Slice(0, 1, 0, 4))
	if !oracle.Close(mean[0], wantMean[0], 1e-7) || !oracle.Close(sd[0], wantSD[0], 1e-7) {
		t.Errorf("got %v ± %v, want %v ± %v", mean[0], sd[0], wantMean, wantSD)
	}
}

func TestLearnsASkewedOutputInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1, -1e-12, 1e15} {
		x, y := skewed(120, 3)
		for h := range y {
			y[h] *= unit
		}
		r := fitted(t, x, y, Hyper{}, 60)
		q, truth := skewed(200, 4)
		mean, sd := r.Predict(q)
		miss, covered := 0.0, 0
		for h, want := range truth {
			miss += math.Abs(r.Value(mean[h])/(unit*want)-1) / 200
			if math.Abs(r.Latent(unit*want)-mean[h]) <= 2*sd[h] {
				covered++
			}
		}
		if miss > 0.05 || covered < 160 {
			t.Errorf("unit %g: mean relative error %.3f, %d of 200 within two deviations", unit, miss, covered)
		}
	}
}

func TestConstantAndRepeatedData(t *testing.T) {
	x, y := skewed(10, 5)
	flat := fitted(t, x, slices.Repeat([]float64{7}, 10), Hyper{}, 10)
	if mean, sd := flat.Predict(x); flat.Value(mean[0]) != 7 || sd[0] != 0 {
		t.Errorf("a constant 7 is predicted as %v ± %v", flat.Value(mean[0]), sd[0])
	}
	same := fitted(t, linalg.New(10, 4), y, flat.Hyper(), 30)
	if mean, _ := same.Predict(linalg.New(1, 4)); !(same.Value(mean[0]) > slices.Min(y) && same.Value(mean[0]) < slices.Max(y)) {
		t.Errorf("ten results of one design are predicted as %v", same.Value(mean[0]))
	}
}
