package acquisition

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// nearSimplex draws points on a coarse grid, so that some tie.
func nearSimplex(rng *rand.Rand, n, m int) [][]float64 {
	points := make([][]float64, n)
	for h := range points {
		rest := 1.0
		for range m - 1 {
			points[h] = append(points[h], rest*float64(rng.IntN(32))/32)
			rest -= points[h][len(points[h])-1]
		}
		points[h] = append(points[h], rest+float64(rng.IntN(4))/32)
	}
	return points
}

func plainLead(z []float64, others [][]float64) float64 {
	least := math.Inf(1)
	for _, other := range others {
		lead := math.Inf(-1)
		for i := range z {
			lead = max(lead, other[i]-z[i])
		}
		least = min(least, lead)
	}
	return least
}

func TestFrontierFindsTheLeastLead(t *testing.T) {
	rng := moea.NewRNG(1, 0)
	for _, n := range []int{0, 1, 15, 16, 17, 200} {
		for m := 2; m <= 5; m++ {
			points := nearSimplex(rng, n+3, m)
			f := newFrontier(slices.Clone(points[:n]))
			for _, z := range points[n:] {
				f.add(z)
			}
			for _, z := range nearSimplex(rng, 50, m) {
				if got, want := f.lead(z), plainLead(z, points); got != want {
					t.Fatalf("%d points: the lead of %v is %v, want %v", n, z, got, want)
				}
			}
		}
	}
}

func TestPicksMatchPlainGreedyOnes(t *testing.T) {
	rng := moea.NewRNG(2, 0)
	for m := 2; m <= 4; m++ {
		reached := nearSimplex(rng, 6, m)
		pool := nearSimplex(rng, 150, m)
		lead := func(k int, chosen []int) float64 {
			return plainLead(pool[k], slices.Concat(reached, lists.Pick(pool, chosen)))
		}
		picks := greedy(len(pool), 200, lead)
		if distinct := slices.Compact(slices.Sorted(slices.Values(picks))); len(picks) != len(pool) || len(distinct) != len(pool) {
			t.Fatalf("%d picks among %d, and %d distinct", len(picks), len(pool), len(distinct))
		}
		for n, pick := range picks[:60] {
			for _, other := range picks[n:] {
				if lead(other, picks[:n]) > lead(pick, picks[:n]) {
					t.Fatalf("%d objectives: pick %d is not the best that is left", m, n)
				}
			}
		}
	}
}

func TestLogImprovementMatchesItsIntegral(t *testing.T) {
	for _, mean := range []float64{3, 0.5, 0, -1, -5, -11, -13, -40} {
		const sd = 2
		normal := distuv.Normal{Mu: mean, Sigma: sd}
		want := math.Log(quad.Fixed(func(lead float64) float64 { return lead * normal.Prob(lead) }, 0, 20, 400, nil, 0))
		if got := logImprovement(mean, sd); math.Abs(got-want) > 0.01 {
			t.Errorf("a lead of %v ± %v: got %v, want %v", mean, sd, got, want)
		}
	}
}
