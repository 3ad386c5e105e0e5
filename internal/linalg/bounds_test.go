package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBoundsMatchTheStandardLibrary(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for n := 1; n < 70; n++ {
			// One element more than the kernels are given shows a read or a write past the end.
			x := make([]float64, n+1)
			for i := range x {
				x[i] = rng.NormFloat64()
			}
			x[n] = -99
			if Max(x[:n]) != slices.Max(x[:n]) || Min(x[:n]) != slices.Min(x[:n]) {
				t.Errorf("%v goes from %v to %v", x[:n], Min(x[:n]), Max(x[:n]))
			}
			sizes, clamped := slices.Clone(x), slices.Clone(x)
			Abs(sizes[:n], x[:n])
			Clamp(clamped[:n], -0.5, 1)
			for i, v := range x[:n] {
				if sizes[i] != math.Abs(v) || clamped[i] != min(max(v, -0.5), 1) || sizes[n] != -99 || clamped[n] != -99 {
					t.Errorf("%v has the size %v, and is clamped to %v", v, sizes[i], clamped[i])
				}
			}
			x[rng.IntN(n)] = math.NaN()
			if !math.IsNaN(Max(x[:n])) || !math.IsNaN(Min(x[:n])) {
				t.Errorf("%v goes from %v to %v", x[:n], Min(x[:n]), Max(x[:n]))
			}
		}
	})
}
