package acquisition

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/surrogate"
)

// Improvement is the default acquisition. Part of a batch is what is predicted to improve the front most, in the
// sense of IGD+. The rest explores: it has the greatest expected gain in hypervolume, which rewards doubt too.
// If the goal has a loss, improvement is in that loss.
type Improvement struct{}

const (
	// exploration is the share of a batch that explores, and parentExploration that of the parents, which also explore by breeding.
	exploration, parentExploration = 0.7, 0.45
	// optimism is the number of deviations by which a candidate may be better than predicted.
	optimism = 2
	// shortlisted is how many of the best candidates, as predicted and as hoped, have their expected gain worked out.
	shortlisted = 30
	// tradeOff is the share of every other objective that is added to each. It stops
	// a tiny gain in one objective from excusing any loss in the others.
	tradeOff = 0.01
	// leastSafety is the safety below which no lead is worth the risk of a failure.
	leastSafety = 0.05
	// targetLimit bounds the points that stand for the predicted front, whose square is the cost of a choice.
	targetLimit = 400
)

// An option is a candidate, as it would stand with certain objectives.
type option struct {
	position       int
	chance, safety float64
	excess         float64   // over the limits, as predicted
	z              []float64 // the objectives: scaled, and traded off
	// lead is how much all of z may worsen before the front dominates it: the
	// additive epsilon indicator. It is negative if the front dominates it already.
	lead float64
}

// Choose implements Acquisition.
func (Improvement) Choose(state State, candidates []Candidate, n int) []int {
	if state.Goal.Loss == nil && len(state.Scale.Ideal) == 1 {
		state.Goal.Loss = func(z, _ []float64) float64 { return z[0] }
	}
	if state.Goal.Loss != nil {
		return chooseByLoss(state, candidates, n)
	}
	front := newFrontier(lists.Map(state.Front, tradedOff))
	expected, hoped := make([]option, len(candidates)), make([]option, len(candidates))
	const chunk = 256
	_ = parallel.For((len(candidates)+chunk-1)/chunk, func(part int) error {
		for k := part * chunk; k < min((part+1)*chunk, len(candidates)); k++ {
			c := candidates[k]
			median := moea.Point{F: surrogate.At(c.F, 0), G: surrogate.At(c.G, 0)}
			o := option{position: k, chance: state.Chance(c), safety: safety(c), excess: state.Goal.Excess(&median)}
			expected[k], hoped[k] = o.at(state.Scale.All(median.F), &front), o.at(state.Scale.All(surrogate.At(c.F, -optimism)), &front)
		}
		return nil
	})
	var chosen []option
	if state.Breeding {
		chosen = leaders(expected, n-int(parentExploration*float64(n)+0.5))
	} else { // rounding at random keeps the shares right for small batches too
		chosen = nearing(&front, expected, n-int(exploration*float64(n)+state.RNG.Float64()))
	}
	for _, taken := range chosen {
		hoped = without(hoped, taken)
	}
	if known := len(chosen); !state.Breeding && known < n {
		chosen = newVolume(state).take(candidates, shortlist(hoped, expected), chosen, n-known)
		for _, taken := range chosen[known:] {
			hoped = without(hoped, taken)
		}
	}
	return lists.Map(append(chosen, leaders(hoped, n-len(chosen))...), func(o option) int { return o.position })
}

// shortlist returns the hoped options that are among the best, as they are or as expected.
func shortlist(hoped, expected []option) []option {
	positions := slices.Concat(
		lists.Lowest(len(hoped), shortlisted, func(h int) float64 { return -hoped[h].score() }),
		lists.Lowest(len(hoped), shortlisted, func(h int) float64 { return -expected[hoped[h].position].score() }),
	)
	slices.Sort(positions)
	return lists.Pick(hoped, slices.Compact(positions))
}

func tradedOff(z []float64) []float64 {
	sum := 0.0
	for _, v := range z {
		sum += v
	}
	return lists.Map(z, func(v float64) float64 { return v + tradeOff*(sum-v) })
}

// at sets an option with the scaled objectives z against the front.
func (o option) at(z []float64, front *frontier) option {
	o.z, o.lead = tradedOff(z), 1 // over an empty front, all leads are equal
	if !front.empty() {
		o.lead = front.lead(o.z)
	}
	return o
}

// without updates a pool, in place, for an option that has been taken.
func without(pool []option, taken option) []option {
	for i := range pool {
		pool[i].lead = leadOver(pool[i].z, taken.z, pool[i].lead)
	}
	if at, found := slices.BinarySearchFunc(pool, taken.position, func(o option, position int) int { return o.position - position }); found {
		return slices.Delete(pool, at, at+1)
	}
	return pool
}

// leaders takes n options one by one, each with the greatest expected lead over the front and those already taken.
func leaders(pool []option, n int) []option {
	pool = slices.Clone(pool)
	var taken []option
	scores, faced := slices.Repeat([]float64{math.Inf(1)}, len(pool)), make([]int, len(pool))
	for len(taken) < n {
		best := greatest(scores, math.Inf(-1), func(i int) float64 {
			o := &pool[i]
			for ; faced[i] < len(taken); faced[i]++ {
				o.lead = leadOver(o.z, taken[faced[i]].z, o.lead)
			}
			return o.score()
		})
		if best < 0 {
			break
		}
		taken, scores[best] = append(taken, pool[best]), math.Inf(-1)
	}
	return taken
}

func (o *option) score() float64 {
	if o.lead > 0 && o.chance > 1e-6 && o.safety > leastSafety {
		return o.lead * o.chance
	}
	// Without hope of a gain, prefer what is nearest to feasible and to the front.
	return max(min(o.lead, 0)-(1-o.chance)-(1-o.safety)-o.excess, -math.MaxFloat64)
}

// nearing takes n options, most useful first. The non-dominated ones stand for the front that
// can be reached, and each pick is the one that brings the evaluated front nearest to all of them.
func nearing(front *frontier, pool []option, n int) []option {
	targets := targetsIn(front, pool)
	gaps, behind := make([]float64, len(targets)), make([][]float64, len(targets))
	_ = parallel.For(len(targets), func(a int) error {
		z, gap, row := targets[a].z, math.Inf(1), make([]float64, len(targets))
		for _, other := range front.points {
			gap = min(gap, pareto.Shortfall(other, z))
		}
		for b := range row {
			row[b] = pareto.Shortfall(z, targets[b].z)
		}
		gaps[a], behind[a] = gap, row
		return nil
	})
	var taken []option
	gains := slices.Repeat([]float64{math.Inf(1)}, len(targets))
	for len(taken) < n {
		best := greatest(gains, 0, func(a int) float64 {
			gain, row := 0.0, behind[a]
			for b, gap := range gaps {
				gain += max(gap-row[b], 0)
			}
			return gain * targets[a].chance
		})
		if best < 0 {
			for _, o := range taken {
				pool = without(pool, o)
			}
			return append(taken, leaders(pool, n-len(taken))...)
		}
		taken = append(taken, targets[best])
		for b := range gaps {
			gaps[b] = min(gaps[b], behind[best][b])
		}
	}
	return taken
}

// targetsIn returns evenly spread options that have a fair chance and that nothing dominates. There are none until a design is feasible.
func targetsIn(front *frontier, pool []option) []option {
	const fairChance = 0.3
	hopeful := lists.Keep(pool, func(o option) bool { return !front.empty() && o.lead > 0 && o.chance > fairChance })
	objectives := func(o option) []float64 { return o.z }
	best := lists.Pick(hopeful, pareto.NonDominated(lists.Map(hopeful, objectives)))
	return lists.Pick(best, pareto.Spread(lists.Map(best, objectives), targetLimit))
}
