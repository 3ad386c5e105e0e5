package linalg

import (
	"math"
	"testing"
)

func TestShapesMatchTheirDefinition(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		rate, weight := []float64{0.2, 90, 7}, []float64{3, 0.5, 1e-3}
		x := New(50, 3)
		for i := range x.Data {
			x.Data[i] = 1.4*rng.Float64() - 0.2
		}
		var shapes Shapes
		shapes.Set(x, rate, weight)
		probes, slopes := shapes.Probes(Matrix{}, x), shapes.Slopes()
		var wantByWeight, wantByLength [3]float64
		for a := range x.Rows {
			sum, w := make([]float64, a+1), randomView(t, rng, 1, a+1).Row(0)
			shapes.Sum(sum, probes.Row(a))
			slopes.Add(w, probes.Row(a))
			var grad, wantGrad [3]float64
			shapes.AddGradient(grad[:], w, probes.Row(a))
			for b, got := range sum {
				want := 0.0
				for j := range rate {
					s := rate[j] * math.Abs(x.At(a, j)-x.At(b, j))
					e := weight[j] * math.Exp(-s)
					want += (1 + s) * e
					wantByWeight[j] += w[b] * (1 + s) * e
					wantByLength[j] += w[b] * s * s * e
					wantGrad[j] += w[b] * rate[j] * rate[j] * (x.At(b, j) - x.At(a, j)) * e
				}
				if !near(got, want, 1e-13) {
					t.Fatalf("kernel of points %d and %d = %v, want %v", a, b, got, want)
				}
			}
			for j := range grad {
				if !near(grad[j], wantGrad[j], 1e-11) {
					t.Fatalf("gradient at point %d = %v, want %v", a, grad, wantGrad)
				}
			}
		}
		for j := range rate {
			if byWeight, byLength := slopes.Of(j); !near(byWeight, wantByWeight[j], 1e-12) || !near(byLength, wantByLength[j], 1e-12) {
				t.Errorf("input %d: slopes %v and %v, want %v and %v", j, byWeight, byLength, wantByWeight[j], wantByLength[j])
			}
		}
	})
}
