package acquisition

import (
	"math"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// lossDraws is the number of outcomes that a candidate's expected improvement is the mean of.
const lossDraws = 32

// chooseByLoss has each pick be the best candidate if every objective turns out some number of deviations from its median.
// That is 0 for the picks that exploit. Parents explore by Thompson sampling, and the others by expected improvement.
func chooseByLoss(state State, candidates []Candidate, n int) (chosen []int) {
	m := len(state.Scale.Ideal)
	none, reached := make([]float64, m), math.Inf(1)
	for _, z := range state.Front {
		reached = min(reached, state.Goal.Loss(z, none))
	}
	options, spreads := make([]option, len(candidates)), make([][]float64, len(candidates))
	for k, c := range candidates {
		median := moea.Point{F: surrogate.At(c.F, 0), G: surrogate.At(c.G, 0)}
		options[k] = option{chance: state.Chance(c), safety: safety(c), excess: state.Goal.Excess(&median), z: state.Scale.All(median.F)}
		for i, e := range c.F {
			spreads[k] = append(spreads[k], e.SD()*state.Scale.Slope(i, median.F[i]))
		}
	}
	taken, z := make([]bool, len(candidates)), make([]float64, m)
	lead := func(k int, draw []float64) float64 {
		if len(state.Front) == 0 {
			return 1
		}
		for i := range z {
			z[i] = options[k].z[i] + draw[i]*spreads[k][i]
		}
		return reached - state.Goal.Loss(z, none)
	}
	for len(chosen) < min(n, len(candidates)) {
		draws := [][]float64{none}
		switch {
		case state.Breeding && len(chosen) > 0:
			draws = normalDraws(1, m, state.RNG)
		case !state.Breeding && state.RNG.Float64() < exploration:
			draws = normalDraws(lossDraws, m, state.RNG)
		}
		best := lists.Lowest(len(options), 1, func(k int) float64 {
			if taken[k] {
				return math.Inf(1)
			}
			o, gain := options[k], 0.0
			o.lead = math.Inf(-1)
			for _, draw := range draws {
				own := lead(k, draw)
				o.lead, gain = max(o.lead, own), gain+max(own, 0)/float64(len(draws))
			}
			o.lead = min(o.lead, gain)
			return -o.score()
		})[0]
		if chosen, taken[best] = append(chosen, best), true; !state.Breeding && len(state.Front) > 0 && options[best].chance > 0.5 {
			reached -= max(lead(best, none), 0) // so that the next is not its neighbour
		}
	}
	return chosen
}
