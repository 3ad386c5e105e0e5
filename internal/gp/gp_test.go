package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
	kinds := map[string]bool{}
	for _, c := range oracle.Cases[reference](t, "gp") {
		kinds[c.Kernel] = true
		k := Kernel{Signal: c.Signal, Noise: c.Noise, Length: c.Lengths, Bend: make([]float64, len(c.Lengths))}
		if c.Kernel == "matern52" {
			k.Weight, k.Detail, k.Reach = make([]float64, len(c.Lengths)), c.Lengths, c.Lengths
		}
		p, w := newProcess(linalg.FromRows(c.X)), new(workspace)
		if err := p.condition(k, c.Y, w); err != nil {
			t.Fatal(err)
		}
		g := p.gradient(w)
		p.finish(w)
		mean, variance := make([]float64, len(c.Query)), make([]float64, len(c.Query))
		p.predict(mean, variance, linalg.FromRows(c.Query))
		if !oracle.AllClose(mean, c.Mean, 1e-8) || !oracle.AllClose(variance, c.Variance, 1e-8) || !oracle.Close(p.logLikelihood(), c.LML, 1e-8) {
			t.Errorf("n = %d: mean %v, variance %v, likelihood %v; want %v, %v, %v", len(c.X), mean, variance, p.logLikelihood(), c.Mean, c.Variance, c.LML)
		}
		if got := slices.Concat([]float64{g.Signal}, g.Length, []float64{g.Noise}); !oracle.AllClose(got, c.Gradient, 1e-6) {
			t.Errorf("n = %d: gradient %v, want %v", len(c.X), got, c.Gradient)
		}
	}
	if len(kinds) != 2 {
		t.Errorf("the cases have the kernels %v, want one for each form", kinds)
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
	r, err := Fit(t.Context(), Data{X: x, Values: y}, start, steps)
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
	x.Set(0, 1, -0.1) // as imported results may lie beyond the bounds
	x.Set(1, 2, 1.2)
	for _, smooth := range []bool{false, true} {
		theta, _, _ := spread(beliefs(x.Cols, y))
		rng := rand.New(rand.NewPCG(1, 2))
		theta[atCentre] = 2
		for i := range theta {
			theta[i] += rng.Float64() - 1
		}
		var forms [formCount][]float64
		for form := range formCount {
			forms[form] = form.pack(theta, x.Cols)
		}
		checkGradients(t, x, y, Hyper{Forms: forms, Chosen: map[bool]Form{true: freeSmooth, false: freeDetailed}[smooth], Low: slices.Min(y), Span: slices.Max(y) - slices.Min(y)})
	}
}

func checkGradients(t *testing.T, x linalg.Matrix, y []float64, hyper Hyper) {
	r := fitted(t, x, y, hyper, 0)
	if stacked := r.trend != nil; stacked == hyper.Chosen.smooth() {
		t.Errorf("form %d: stacked is %v", hyper.Chosen, stacked)
	}
	at := []float64{0.2, 0.9, 0.4, 0.55}
	predict := func(x []float64) (mean, sd []float64) { return r.Predict(linalg.FromRows([][]float64{x})) }
	mean, sd, meanSlope, sdSlope := r.Gradient(at)
	if m, s := predict(at); !oracle.Close(mean, m[0], 1e-9) || !oracle.Close(sd, s[0], 1e-9) {
		t.Errorf("Gradient gives %v ± %v, Predict %v ± %v", mean, sd, m, s)
	}
	checkSlopes(t, "mean", at, meanSlope, func(x []float64) float64 { m, _ := predict(x); return m[0] })
	checkSlopes(t, "deviation", at, sdSlope, func(x []float64) float64 { _, s := predict(x); return s[0] })
	checkSlopes(t, "value", []float64{mean}, []float64{r.Slope(mean)}, func(z []float64) float64 { return r.Value(z[0]) })

	f := fitting{hyper: &r.hyper, warpedProcess: r.warpedProcess, workspace: new(workspace)}
	for _, v := range y {
		f.values = append(f.values, (v-r.hyper.Low)/r.hyper.Span)
	}
	f.beliefs = beliefs(x.Cols, f.values)
	grad := make([]float64, len(r.hyper.Forms[r.hyper.Chosen]))
	f.cost(r.hyper.Forms[r.hyper.Chosen], grad)
	checkSlopes(t, "cost", r.hyper.Forms[r.hyper.Chosen], grad, func(theta []float64) float64 { return f.cost(theta, make([]float64, len(theta))) })
}

func TestLeaveOneOutMatchesRefitting(t *testing.T) {
	x, y := skewed(20, 2)
	r := fitted(t, x, y, Hyper{}, 10)
	r.trend = nil
	mean, sd := r.LeaveOneOut(20)
	rest, y := newProcess(x.Slice(1, 20, 0, 4)), slices.Clone(r.process.y[1:])
	floats.AddConst(-r.process.level, y)
	if err := rest.condition(r.process.kernel, y, new(workspace)); err != nil {
		t.Fatal(err)
	}
	rest.finish(new(workspace))
	rest.level, rest.scale = r.process.level, r.process.scale
	wantMean, wantSD := (&Regressor{warpedProcess: &warpedProcess{process: rest}}).Predict(x.Slice(0, 1, 0, 4))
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

func TestResolvesSmallValuesBesideHugeOnes(t *testing.T) {
	deflection := func(n int, seed uint64) (linalg.Matrix, []float64) {
		x, y := skewed(n, seed)
		for h := range y {
			y[h] = 1 / (math.Pow(x.At(h, 0)+0.01, 3) * (x.At(h, 1) + 0.02))
		}
		return x, y
	}
	x, y := deflection(100, 3)
	r := fitted(t, x, y, Hyper{}, 60)
	q, truth := deflection(200, 4)
	mean, _ := r.Predict(q)
	var misses []float64
	for h, want := range truth {
		if want < 100 {
			misses = append(misses, math.Abs(r.Value(mean[h])/want-1))
		}
	}
	if miss := stat.Mean(misses, nil); !(miss < 0.05) {
		t.Errorf("values under 100 are missed by a share of %.3f, when the largest is %.0f", miss, slices.Max(y))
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

func TestLevelAndScaleAreTheLikeliest(t *testing.T) {
	x, y := skewed(25, 6)
	p := fitted(t, x, y, Hyper{}, 10).process
	likelihood := func(level, scale float64) float64 {
		other, y := newProcess(x), slices.Clone(p.y)
		floats.AddConst(-level, y)
		if err := other.condition(p.kernel, y, new(workspace)); err != nil {
			t.Fatal(err)
		}
		other.scale = scale
		return other.logLikelihood()
	}
	best := likelihood(p.level, p.scale)
	if !oracle.Close(best, p.logLikelihood(), 1e-8) {
		t.Errorf("the likelihood is %v, want %v", p.logLikelihood(), best)
	}
	for _, step := range []float64{-0.01, 0.01} {
		if likelihood(p.level+step, p.scale) >= best || likelihood(p.level, p.scale*(1+step)) >= best {
			t.Errorf("a step of %v from level %v or scale %v is likelier", step, p.level, p.scale)
		}
	}
}

func TestChoosesTheFormAndFindsTheNoise(t *testing.T) {
	const noise = 0.05
	for name, c := range map[string]struct {
		f        func(x []float64) float64
		detailed bool
	}{
		"smooth": {func(x []float64) float64 { return math.Sin(2*x[0] + x[1]*x[2] - x[3]) }, false},
		"rugged": {func(x []float64) float64 { return math.Sin(25*x[0]) + 4*math.Abs(x[1]-0.4) + math.Cos(18*x[2]) }, true},
	} {
		x, y := skewed(150, 7)
		rng := rand.New(rand.NewPCG(7, 1))
		for h := range y {
			y[h] = c.f(x.Row(h)) + noise*rng.NormFloat64()
		}
		r, err := Fit(t.Context(), Data{X: x, Values: y, Noisy: true}, Hyper{}, 40)
		if err != nil {
			t.Fatal(err)
		}
		found := math.Sqrt(r.Noise()) * r.Slope(0)
		if r.process.kernel.detailed() != c.detailed || found > 1.5*noise || found < noise/3 {
			t.Errorf("%s: detailed is %v, and the noise %.3f", name, r.process.kernel.detailed(), found)
		}
		if fitted(t, x, y, Hyper{}, 40).hyper.Chosen.smooth() {
			t.Errorf("%s: the smooth form explains exact values by noise", name)
		}
		for h := range y {
			y[h] = c.f(x.Row(h))
		}
		if smooth := fitted(t, x, y, Hyper{}, 40).hyper.Chosen.smooth(); smooth == c.detailed {
			t.Errorf("%s: without noise, smooth is %v", name, smooth)
		}
	}
}

// heldOutError returns the root mean square error on fresh points.
func heldOutError(r *Regressor, f func(x []float64) float64) float64 {
	q, _ := skewed(300, 9)
	mean, _ := r.Predict(q)
	squares := 0.0
	for h, latent := range mean {
		squares += math.Pow(r.Value(latent)-f(q.Row(h)), 2)
	}
	return math.Sqrt(squares / float64(len(mean)))
}

func sampled(n int, seed uint64, f func(x []float64) float64) (linalg.Matrix, []float64) {
	x, y := skewed(n, seed)
	for h := range y {
		y[h] = f(x.Row(h))
	}
	return x, y
}

func TestBendsFollowTheSteepEndOfEachInput(t *testing.T) {
	springs := func(x []float64) float64 { return 1/(x[0]+0.1) + 1/(1.1-x[1]) + 3*x[2] + 1/(x[3]+0.1) }
	x, y := sampled(50, 1, springs)
	r := fitted(t, x, y, Hyper{}, 50)
	if bend := r.process.kernel.Bend; bend[0] < 0.5 || bend[1] > -0.5 || bend[3] < 0.5 {
		t.Errorf("the bends are %.2f, want the second against the first and the last", bend)
	}
	straight := r.Hyper()
	straight.Forms[straight.Chosen] = slices.Clone(straight.Forms[straight.Chosen])
	clear(straight.Forms[straight.Chosen][scalars : scalars+x.Cols])
	if with, without := heldOutError(r, springs), heldOutError(fitted(t, x, y, straight, 0), springs); with > without/2 {
		t.Errorf("the error is %.3g with the bends and %.3g without", with, without)
	}
}

func TestTheTrendHelpsBeneathRipples(t *testing.T) {
	rippled := func(x []float64) float64 {
		across := x[0] + x[1] - x[2] - x[3]
		return across*across + 0.1*math.Sin(40*(x[0]-x[2])+30*x[1]*x[3])
	}
	var with, without float64
	for seed := range uint64(8) {
		x, y := sampled(40, seed, rippled)
		r := fitted(t, x, y, Hyper{}, 50)
		with += heldOutError(r, rippled)
		r.trend = nil
		without += heldOutError(r, rippled)
	}
	if with > 0.95*without {
		t.Errorf("the error is %.3g with the trend and %.3g without", with, without)
	}
}
