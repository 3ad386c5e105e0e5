package acquisition

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/surrogate"
)

// A volume estimates the expected gain in hypervolume. The hypervolume is a mean over rays from a reference
// point, of how far each runs through the dominated region, to the power of the objectives (Zhang and Golovin, 2020).
type volume struct {
	state State
	// rays holds the reciprocals of each ray's direction, and draws the normal scores of each outcome. All
	// candidates share the draws, so that one which is like a chosen one is expected to add nothing.
	rays, draws [][]float64
	// reached holds, for each draw, how far the front and the chosen candidates reach along each ray.
	reached [][]float64
}

const (
	// Both are drawn anew for each choice, so what a few miss is found in a later one.
	rayCount, drawCount = 64, 8
	// reference is the worst value that counts, on the front's scale. It lies well beyond the front, so that extending that is worth as much as filling it.
	reference = 1.5
)

func newVolume(state State) *volume {
	v, m := &volume{state: state}, len(state.Scale.Ideal)
	v.draws = normalDraws(drawCount, m, state.RNG)
	v.rays = lists.Map(stratified(rayCount, m, state.RNG, math.Erfinv), func(ray []float64) []float64 {
		length := math.Sqrt(linalg.Dot(ray, ray))
		return lists.Map(ray, func(part float64) float64 { return length / part })
	})
	reached := make([]float64, len(v.rays))
	for _, z := range state.Front {
		v.extend(reached, z, true)
	}
	for range v.draws {
		v.reached = append(v.reached, slices.Clone(reached))
	}
	return v
}

// extend returns the volume that a scaled point adds to what is reached, and may add it.
func (v *volume) extend(reached, z []float64, add bool) (gain float64) {
	for k, ray := range v.rays {
		length, before := math.Inf(1), reached[k]
		for i := 0; i < len(z) && length > before; i++ {
			length = min(length, (reference-z[i])*ray[i])
		}
		if length > before {
			now, then := 1.0, 1.0
			for range z {
				now, then = now*length, then*before
			}
			if gain += now - then; add {
				reached[k] = length
			}
		}
	}
	return gain
}

// outcomes returns a candidate's scaled objectives in each draw. They are interpolated from three of its quantiles.
func (v *volume) outcomes(c Candidate) [][]float64 {
	all := v.state.Scale.All
	low, middle, high := all(surrogate.At(c.F, -2)), all(surrogate.At(c.F, 0)), all(surrogate.At(c.F, 2))
	rows := linalg.New(len(v.draws), len(middle)).ToRows()
	for s, draw := range v.draws {
		for i, z := range draw {
			if rows[s][i] = middle[i] + z/2*(high[i]-middle[i]); z < 0 {
				rows[s][i] = middle[i] + z/2*(middle[i]-low[i])
			}
		}
	}
	return rows
}

func (v *volume) gain(outcomes [][]float64, add bool) (gain float64) {
	for s, z := range outcomes {
		gain += v.extend(v.reached[s], z, add)
	}
	return gain
}

// take adds up to n options to those chosen, each the one that is expected to add most. It stops when none adds any.
func (v *volume) take(candidates []Candidate, pool, chosen []option, n int) []option {
	for _, o := range chosen {
		v.gain(v.outcomes(candidates[o.position]), true)
	}
	pool = lists.Keep(pool, func(o option) bool { return o.lead > 0 && o.safety > leastSafety && len(v.state.Front) > 0 })
	outcomes := lists.Map(pool, func(o option) [][]float64 { return v.outcomes(candidates[o.position]) })
	gains := slices.Repeat([]float64{math.Inf(1)}, len(pool))
	for range n {
		best := greatest(gains, 0, func(k int) float64 { return pool[k].chance * v.gain(outcomes[k], false) })
		if best < 0 {
			break
		}
		v.gain(outcomes[best], true)
		chosen, gains[best] = append(chosen, pool[best]), 0
	}
	return chosen
}

// stratified returns n rows of m draws. Each column has evenly spread quantiles, in an order of its own.
func stratified(n, m int, rng *rand.Rand, quantile func(p float64) float64) [][]float64 {
	rows := linalg.New(n, m).ToRows()
	for i := range m {
		for h, slice := range rng.Perm(n) {
			rows[h][i] = quantile((float64(slice) + 0.05 + 0.9*rng.Float64()) / float64(n))
		}
	}
	return rows
}

func normalDraws(n, m int, rng *rand.Rand) [][]float64 {
	return stratified(n, m, rng, func(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) })
}
