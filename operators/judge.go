package operators

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A prospect is a candidate with what the forward model expects of it.
type prospect struct {
	*moea.Point
	feasibility float64   // the probability that it meets the constraints, times safety
	safety      float64   // see forecast
	z           []float64 // its objectives on the judge's scale
	// lead is how much all of z may worsen before the front dominates it: the
	// additive epsilon indicator. It is negative if the front dominates it already.
	lead float64
}

// A judge compares predictions with the evaluated front.
type judge struct {
	ideal, span []float64
	reached     frontier // the feasible front, on the judge's scale
}

const (
	// tradeOff is the share of every other objective that is added to each. It stops
	// a tiny gain in one objective from excusing any loss in the others.
	tradeOff = 0.01
	// leastSpan is the share of the population's range below which the front's is not used as a scale.
	leastSpan = 0.05
	// leastSafety is the safety below which no lead is worth the risk of a failure.
	leastSafety = 0.05
	// targetLimit bounds the points that stand for the predicted front.
	targetLimit = 400
)

func newJudge(front, population []*moea.Point) judge {
	own, whole := inverse.NewProjection(moea.Objectives(front)), inverse.NewProjection(moea.Objectives(population))
	j := judge{ideal: own.Ideal, span: make([]float64, len(own.Ideal))}
	for i := range j.span {
		// A front of one or two points says little about the objectives' scales.
		if j.span[i] = max(own.Nadir[i]-own.Ideal[i], leastSpan*(whole.Nadir[i]-whole.Ideal[i])); j.span[i] == 0 {
			j.span[i] = 1
		}
	}
	var feasible [][]float64
	for _, p := range front {
		if p.Violation == 0 {
			feasible = append(feasible, j.scale(p.F))
		}
	}
	j.reached = newFrontier(feasible)
	return j
}

func (j judge) scale(f []float64) []float64 {
	z, sum := make([]float64, len(f)), 0.0
	for i, v := range f {
		z[i] = (v - j.ideal[i]) / j.span[i]
		sum += z[i]
	}
	for i := range z {
		z[i] += tradeOff * (sum - z[i])
	}
	return z
}

// place sets a prospect with the objectives f against the front.
func (j judge) place(c prospect, f []float64) prospect {
	c.z, c.lead = j.scale(f), 1 // over an empty front, all leads are equal
	if !j.reached.empty() {
		c.lead = j.reached.lead(c.z)
	}
	return c
}

// without updates a pool, in place, for a prospect that has been taken.
func without(pool []prospect, taken prospect) []prospect {
	at := -1
	for i := range pool {
		c := &pool[i]
		if c.lead = leadOver(c.z, taken.z, c.lead); c.Point == taken.Point {
			at = i
		}
	}
	if at < 0 {
		return pool
	}
	return slices.Delete(pool, at, at+1)
}

// greatest returns the first index whose value is the greatest and above least, or -1.
// The values only ever fall, so it brings up to date only those that might win.
func greatest(values []float64, least float64, current func(i int) float64) int {
	best := -1
	for i, stale := range values {
		if stale > least {
			if values[i] = current(i); values[i] > least {
				best, least = i, values[i]
			}
		}
	}
	return best
}

// leaders takes n prospects one by one, each with the greatest expected lead
// over the front and those already taken.
func leaders(pool []prospect, n int) []prospect {
	pool = slices.Clone(pool)
	var taken []prospect
	scores, faced := slices.Repeat([]float64{math.Inf(1)}, len(pool)), make([]int, len(pool))
	for len(taken) < n {
		best := greatest(scores, math.Inf(-1), func(i int) float64 {
			c := &pool[i]
			for ; faced[i] < len(taken); faced[i]++ {
				c.lead = leadOver(c.z, taken[faced[i]].z, c.lead)
			}
			return c.score()
		})
		if best < 0 {
			break
		}
		taken, scores[best] = append(taken, pool[best]), math.Inf(-1)
	}
	return taken
}

func (c *prospect) score() float64 {
	if c.lead > 0 && c.feasibility > 1e-6 && c.safety > leastSafety {
		return c.lead * c.feasibility
	}
	// Without hope of a gain, prefer what is nearest to feasible and to the front.
	return min(c.lead, 0) - (1 - c.feasibility) - (1 - c.safety) - c.Violation
}

// choose takes n prospects, most useful first. The non-dominated ones stand for
// the front that can be reached, and each pick is the one that brings the
// evaluated front nearest to all of them, in the sense of IGD+.
func (j judge) choose(pool []prospect, n int) []prospect {
	targets := j.targets(pool, targetLimit)
	gaps, behind := make([]float64, len(targets)), make([][]float64, len(targets))
	_ = parallel.For(len(targets), func(a int) error {
		z, gap, row := targets[a].z, math.Inf(1), make([]float64, len(targets))
		for _, other := range j.reached.points {
			gap = min(gap, shortfall(other, z))
		}
		for b := range row {
			row[b] = shortfall(z, targets[b].z)
		}
		gaps[a], behind[a] = gap, row
		return nil
	})
	var taken []prospect
	gains := slices.Repeat([]float64{math.Inf(1)}, len(targets))
	for len(taken) < n {
		best := greatest(gains, 0, func(a int) float64 {
			gain, row := 0.0, behind[a]
			for b, gap := range gaps {
				gain += max(gap-row[b], 0)
			}
			return gain * targets[a].feasibility
		})
		if best < 0 {
			for _, c := range taken {
				pool = without(pool, c)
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

// targets returns up to limit evenly spread prospects that are likely to be
// feasible and that nothing dominates. There are none until a design is feasible.
func (j judge) targets(pool []prospect, limit int) []prospect {
	var hopeful []prospect
	var z [][]float64
	for _, c := range pool {
		if !j.reached.empty() && c.lead > 0 && c.feasibility > 0.3 {
			hopeful, z = append(hopeful, c), append(z, c.z)
		}
	}
	best := pareto.NonDominated(z)
	return moea.Pick(moea.Pick(hopeful, best), pareto.Spread(moea.Pick(z, best), limit))
}

// shortfall is the distance from z to the region that is no worse than target.
func shortfall(z, target []float64) float64 {
	sum := 0.0
	for i, v := range target {
		gap := max(z[i]-v, 0)
		sum += gap * gap
	}
	return math.Sqrt(sum)
}
