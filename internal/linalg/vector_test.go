package linalg

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// longestVector reaches every combination of the kernels' loops.
const longestVector = 75

func TestReductionsMatchTheirDefinitions(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for n := range longestVector {
			x, w := randomView(t, rng, 1, n).Row(0), randomView(t, rng, 1, n).Row(0)
			for name, pair := range map[string][2]float64{
				"Dot":    {Dot(x, w), floats.Dot(x, w)},
				"SqDist": {SqDist(x, w), math.Pow(floats.Distance(x, w, 2), 2)},
			} {
				if !near(pair[0], pair[1], 1e-14) {
					t.Errorf("%s of %d = %v, want %v", name, n, pair[0], pair[1])
				}
			}
		}
	})
}

func TestElementwiseFunctions(t *testing.T) {
	matern := func(_, x float64) float64 {
		s := math.Sqrt(5 * x)
		return (1 + s + s*s/3) * math.Exp(-s)
	}
	cases := []struct {
		name string
		run  func(dst, x []float64)
		want func(old, x float64) float64
	}{
		{"Axpy", func(dst, x []float64) { Axpy(-0.7, x, dst) }, func(old, x float64) float64 { return old - 0.7*x }},
		{"Scale", Scale, func(old, x float64) float64 { return old * x }},
		{"Blend", func(dst, x []float64) { Blend(dst, 2, -3, dst, x, x) }, func(old, x float64) float64 { return 2 - 3*old + x*x }},
		{"Blend without products", func(dst, x []float64) { Blend(dst, 2, -3, x, nil, nil) }, func(_, x float64) float64 { return 2 - 3*x }},
		{"Gaussian", func(dst, x []float64) { copy(dst, x); Gaussian(dst) }, func(_, x float64) float64 { return math.Exp(-x / 2) }},
		{"Exp", Exp, func(_, x float64) float64 { return math.Exp(x) }},
		{"Exp in place", func(dst, x []float64) { copy(dst, x); Exp(dst, dst) }, func(_, x float64) float64 { return math.Exp(x) }},
		{"Log", func(dst, x []float64) { copy(dst, x); Log(dst) }, func(_, x float64) float64 { return math.Log(x) }},
		{"Matern52", func(dst, x []float64) { Matern52(dst, nil, x) }, matern},
		{"Matern52 in place", func(dst, x []float64) { copy(dst, x); Matern52(dst, slices.Clone(x), dst) }, matern},
		{"Matern52 slope", func(dst, x []float64) { k := slices.Clone(x); Matern52(k, dst, k) }, func(_, x float64) float64 {
			s := math.Sqrt(5 * x)
			return 5 * (1 + s) * math.Exp(-s) / 3
		}},
		{"AddMatern32", func(dst, x []float64) { AddMatern32(dst, x, 0.8, 3, -1.5) }, func(old, x float64) float64 {
			s := 3 * math.Abs(x-0.8)
			return old - 1.5*(1+s)*math.Exp(-s)
		}},
	}
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, c := range cases {
			for n := range longestVector {
				x := randomVector(rng, n)
				floats.Mul(x, x)
				dst, checkFrame := framed(t, rng, 1, n)
				old := slices.Clone(dst.Row(0))
				c.run(dst.Row(0), x)
				checkFrame()
				for i, got := range dst.Row(0) {
					if want := c.want(old[i], x[i]); !near(got, want, 1e-14) {
						t.Fatalf("%s: element %d of %d = %v, want %v", c.name, i, n, got, want)
					}
					if c.run(old[i:i+1], x[i:i+1]); old[i] != got {
						t.Fatalf("%s: element %d of %d = %v, but %v alone", c.name, i, n, got, old[i])
					}
				}
			}
		}
	})
}

func TestExpOverItsWholeRange(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		x := floats.Span(make([]float64, 200_003), -750, 709.78)
		got := make([]float64, len(x))
		Exp(got, x)
		worst := 0.0
		for i, v := range x {
			// Squaring keeps the reference clear of math.Exp's early overflow.
			root := math.Exp(v / 2)
			want := root * root
			miss := math.Abs(got[i] - want)
			if !(miss <= 1e-14*want+math.SmallestNonzeroFloat64) {
				t.Fatalf("exp(%v) = %v, want %v", v, got[i], want)
			}
			if want > 1e-300 {
				worst = max(worst, miss/want)
			}
		}
		t.Logf("largest relative error %.2g", worst)
	})
}

func TestLogOverItsWholeRange(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		ends := []float64{0x1p-1022, math.MaxFloat64, 1, 1 + 1e-15, 1 - 1e-15}
		x := slices.Concat(ends, floats.LogSpan(make([]float64, 100_003), 1e-307, 1e307), floats.Span(make([]float64, 100_003), 0.5, 2))
		got := slices.Clone(x)
		Log(got)
		for i, v := range x {
			if want := math.Log(v); !(math.Abs(got[i]-want) <= 1e-14*math.Abs(want)) {
				t.Fatalf("log(%v) = %v, want %v", v, got[i], want)
			}
		}
		got = []float64{math.NaN(), math.Inf(1)}
		if Log(got); !math.IsNaN(got[0]) || got[1] <= math.MaxFloat64 {
			t.Errorf("NaN and infinity give %v", got)
		}
	})
}

func TestMatern52KeepsRelativeAccuracyInTheTail(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		r2 := floats.Span(make([]float64, 5001), 0, 1e5)
		k := make([]float64, len(r2))
		Matern52(k, nil, r2)
		for i, v := range r2 {
			s := math.Sqrt(5 * v)
			if want := (1 + s + s*s/3) * math.Exp(-s); !near(k[i]/want, 1, 1e-14+1e-16*s) {
				t.Fatalf("k(%v) = %v, want %v", v, k[i], want)
			}
		}
	})
}

func TestExtremeInputs(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	onEachPath(t, func(t *testing.T) {
		check := func(name string, got []float64, want ...float64) {
			if !floats.Same(got, want) {
				t.Errorf("%s = %v, want %v", name, got, want)
			}
		}
		x := []float64{0, 1e-300, -746, -1e300, -inf, 709.79, 1e300, inf, nan}
		Exp(x, x)
		check("Exp", x, 1, 1, 0, 0, 0, inf, inf, inf, nan)

		x = []float64{0, 1e6, 1e308, inf, nan}
		k, slope, sum := make([]float64, 5), make([]float64, 5), make([]float64, 5)
		Matern52(k, slope, x)
		check("Matern52", k, 1, 0, 0, 0, nan)
		check("Matern52 slope", slope, 5.0/3, 0, 0, 0, nan)
		AddMatern32(sum, x, 0, 10, 2)
		check("AddMatern32", sum, 2, 0, 0, 0, nan)
		Gaussian(x)
		check("Gaussian", x, 1, 0, 0, 0, nan)
	})
}
