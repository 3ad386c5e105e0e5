package curve

import (
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAnOutlineKeepsEndsAndSpikes(t *testing.T) {
	rng := moea.NewRNG(1, 0)
	for _, size := range []int{3, 40, 41, 100_000} {
		values := make([]float64, size)
		for k := range values {
			values[k] = rng.NormFloat64()
		}
		got := Outline(values, 40)
		for _, want := range []int{0, size - 1, slices.Index(values, slices.Min(values)), slices.Index(values, slices.Max(values))} {
			if !slices.Contains(got, want) || len(got) > 40 || !slices.IsSorted(got) {
				t.Errorf("%d values: want %d among at most 40 in order, got %v", size, want, got)
			}
		}
	}
}
