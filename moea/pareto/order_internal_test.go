package pareto

import (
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
