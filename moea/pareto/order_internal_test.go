package pareto

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortKeysMatchesTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, key := range map[string]func(i int) uint64{
		"uniform":     func(int) uint64 { return rng.Uint64() },
		"every scale": func(i int) uint64 { return rng.Uint64()>>rng.IntN(50)<<13 | uint64(i) },
		"two clumps":  func(i int) uint64 { return uint64(i%2)<<63 | uint64(i) },
		"descending":  func(i int) uint64 { return ^uint64(i) },
	} {
		for _, n := range []int{0, 1, fewKeys, fewKeys + 1, 300, 5000} {
			keys := make([]uint64, n)
			for i := range keys {
				keys[i] = key(i)
			}
			want := slices.Sorted(slices.Values(keys))
			if sortKeys(keys, make([]uint64, n)); !slices.Equal(keys, want) {
				t.Errorf("%d keys, %s: not sorted", n, name)
			}
		}
	}
}

func TestAscendingMatchesAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	// An outlier leaves the other values few bits to differ in, or makes their range overflow.
	for _, outliers := range [][]float64{nil, {1e30}, {-1e30}, {math.MaxFloat64}, {-math.MaxFloat64, math.MaxFloat64}, {math.Inf(1)}, {math.Inf(-1), math.Inf(1)}} {
		for _, n := range []int{0, 1, 30, 254, 700} {
			var points [][]float64
			for _, v := range outliers {
				points = append(points, []float64{v})
			}
			for range n {
				points = append(points, []float64{float64(rng.IntN(40)-20) * math.Pow(10, -float64(rng.IntN(30)))})
			}
			want := make([]int, len(points))
			for i := range want {
				want[i] = i
			}
			slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(points[a][0], points[b][0]) })
			if !slices.Equal(Ascending(points, 0, nil), want) {
				t.Errorf("%d points beside %v are out of order", n, outliers)
			}
		}
	}
}
