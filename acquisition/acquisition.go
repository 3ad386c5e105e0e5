// Package acquisition chooses, among candidates whose outputs are only predicted, the few that are worth evaluating.
package acquisition

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// An Acquisition chooses a batch.
type Acquisition interface {
	// Choose returns the distinct positions of n candidates, or of all if there are fewer, the most useful first.
	// It must not modify its arguments, and may depend on nothing else.
	Choose(state State, candidates []Candidate, n int) []int
}

// A Candidate is a valid design that has not been evaluated, with what the surrogate expects of it.
type Candidate struct {
	moea.Candidate
	surrogate.Prediction
}

// A State is what the search has reached.
type State struct {
	Scale moea.Scale
	// Front holds the scaled objectives of the best designs that keep the goal's limits, and those
	// expected of any that are being evaluated. It is empty until a design keeps them.
	Front [][]float64
	Goal  preference.Goal
	// Breeding says that the chosen candidates become the parents of more candidates, and are not evaluated yet.
	Breeding bool
	// RNG is the only source of chance.
	RNG *rand.Rand
}

// LeastLead is how far, on the front's scale, a design must be expected to lead one that is being evaluated. A near-copy is not worth a call.
const LeastLead = 1e-3

// aversion is the power of the chance of success that discounts a design. The first power
// would keep spending half the calls on the edge of a failing region, where failures teach little.
const aversion = 3

// Chance returns how likely a candidate is to give a result that keeps the goal's limits, with failures weighed heavily.
func (s State) Chance(c Candidate) float64 {
	return c.Meets(s.Goal.Limits) * math.Pow(c.Success, aversion)
}

// Score makes an acquisition of a function that scores one candidate. It takes the
// highest, counting on each to do as predicted, and so to join the front, before it takes the next.
type Score func(state State, candidate Candidate) float64

// Choose implements Acquisition.
func (score Score) Choose(state State, candidates []Candidate, n int) []int {
	known := len(state.Front)
	state.Front = slices.Clip(state.Front)
	return greedy(len(candidates), n, func(k int, chosen []int) float64 {
		for _, c := range chosen[len(state.Front)-known:] {
			state.Front = append(state.Front, state.Scale.All(surrogate.At(candidates[c].F, 0)))
		}
		return score(state, candidates[k])
	})
}

// greedy takes up to n of the positions below count, one by one, each with the greatest score given those taken
// before. Scores are taken only ever to fall, so it brings up to date only those that might win.
func greedy(count, n int, score func(k int, chosen []int) float64) (chosen []int) {
	scores := slices.Repeat([]float64{math.Inf(1)}, count)
	for len(chosen) < min(n, count) {
		best, greatest := -1, math.Inf(-1)
		for k, stale := range scores {
			if stale <= greatest {
				continue
			}
			scores[k] = score(k, chosen)
			if !(scores[k] > -math.MaxFloat64) {
				scores[k] = -math.MaxFloat64
			}
			if scores[k] > greatest {
				best, greatest = k, scores[k]
			}
		}
		chosen = append(chosen, best)
		scores[best] = math.Inf(-1)
	}
	return chosen
}
