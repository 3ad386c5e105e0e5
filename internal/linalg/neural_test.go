package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNeuralKernelsMatchTheirFormulas(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for n := range 45 {
			// One element more than the kernels are given shows a write past the end.
			x, y := make([]float64, n+1), make([]float64, n+1)
			for i := range x {
				x[i], y[i] = rng.NormFloat64()*math.Pow(10, float64(i%7-3)), 2*rng.Float64()-1
			}
			check := func(name string, run func(dst []float64), want func(x, y float64) float64) {
				got := slices.Clone(x)
				run(got[:n])
				for i := range n {
					if w := want(x[i], y[i]); !(math.Abs(got[i]-w) <= 1e-14*max(1, math.Abs(x[i]))) {
						t.Fatalf("%s(%v, %v) = %v, want %v", name, x[i], y[i], got[i], w)
					}
				}
				if got[n] != x[n] {
					t.Fatalf("%s wrote past %d elements", name, n)
				}
			}
			check("Tanh", Tanh, func(x, _ float64) float64 { return math.Tanh(x) })
			check("MulTanhSlope", func(dst []float64) { MulTanhSlope(dst, y[:n]) }, func(x, y float64) float64 { return x * (1 - y*y) })
			check("KeepPositive", func(dst []float64) { KeepPositive(dst, y[:n]) }, func(x, y float64) float64 { return x * math.Ceil(y) })
			check("AdamStep", func(dst []float64) {
				mean, square := make([]float64, n), make([]float64, n)
				AdamStep(dst, y[:n], mean, square, 0.9, 0.75, 0.1, 0.01)
				AdamStep(dst, y[:n], mean, square, 0.9, 0.75, 0.1, 0.01)
			}, func(x, g float64) float64 {
				return x - 0.1*0.1*g/(math.Sqrt(0.25*g*g)+0.01) - 0.1*0.19*g/(math.Sqrt(0.4375*g*g)+0.01)
			})
		}
	})
}
