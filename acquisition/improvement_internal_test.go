package acquisition

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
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
		frontier := newFrontier(reached)
		var pool []option
		for k, z := range nearSimplex(rng, 150, m) {
			pool = append(pool, option{position: k, chance: 1 - float64(rng.IntN(3))/4, safety: 1, z: z, lead: frontier.lead(z)})
		}
		// check follows the picks, and makes sure that none of the rest would have gained more.
		check := func(name string, picks, among []option, gain func(c option, front [][]float64) float64) {
			front, rest := slices.Clone(reached), slices.Clone(among)
			for k, pick := range picks {
				at := slices.IndexFunc(rest, func(c option) bool { return c.position == pick.position })
				if at < 0 || slices.ContainsFunc(rest, func(c option) bool { return gain(c, front) > gain(pick, front)+1e-12 }) {
					t.Fatalf("%s, %d objectives: pick %d is not the best that is left", name, m, k)
				}
				front, rest = append(front, pick.z), slices.Delete(rest, at, at+1)
			}
		}
		all := leaders(pool, 200)
		if len(all) != len(pool) {
			t.Fatalf("%d leaders among %d", len(all), len(pool))
		}
		check("leaders", all[:60], pool, func(c option, front [][]float64) float64 {
			c.lead = plainLead(c.z, front)
			return c.score()
		})
		targets := targetsIn(&frontier, pool)
		check("choose", nearing(&frontier, pool, 10), targets, func(c option, front [][]float64) (gain float64) {
			for _, target := range targets {
				gap := math.Inf(1)
				for _, z := range front {
					gap = min(gap, pareto.Shortfall(z, target.z))
				}
				gain += max(gap-pareto.Shortfall(c.z, target.z), 0)
			}
			return gain * c.chance
		})
	}
}
