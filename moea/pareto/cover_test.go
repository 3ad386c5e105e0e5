package pareto

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCoverAgainstEveryChoice(t *testing.T) {
	const size, n = 14, 6
	for seed := range uint64(20) {
		rng, m := rand.New(rand.NewPCG(seed, 0)), 2+int(seed%2)
		points := make([][]float64, size)
		for h := range points {
			length := 0.0
			for range m {
				points[h] = append(points[h], rng.Float64())
				length = math.Hypot(length, points[h][len(points[h])-1])
			}
			for i := range m {
				points[h][i] = 1 - points[h][i]/length
			}
		}
		maskOf := func(chosen []int) (mask uint) {
			for _, h := range chosen {
				mask |= 1 << h
			}
			return mask
		}
		total := func(mask uint) (sum float64) {
			for _, target := range points {
				gaps := []float64{}
				for h, p := range points {
					if mask>>h&1 == 1 {
						gaps = append(gaps, shortfall(p, target))
					}
				}
				sum += slices.Min(gaps)
			}
			return sum
		}
		ends, got, least := maskOf(Spread(points, m)), maskOf(Cover(points, n)), math.Inf(1)
		for mask := range uint(1 << size) {
			if bits.OnesCount(mask) == n && mask&ends == ends {
				least = min(least, total(mask))
			}
		}
		if slack := []float64{1 + 1e-12, 1.25}[m-2]; bits.OnesCount(got) != n || got&ends != ends || total(got) > slack*least {
			t.Errorf("seed %d: %b loses %v, and the best %v", seed, got, total(got), least)
		}
	}
}
