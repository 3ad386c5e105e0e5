package acquisition

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// Improvement is the default acquisition. It scores a candidate by its expected lead, times its chance of a feasible result.
//
// The lead is how far the scaled objectives may worsen, in one direction, before the front dominates them: a weighted additive epsilon
// indicator. If the goal has a loss, that takes the place of the objectives, and the score is the classic expected improvement.
// Within one choice, each candidate must also lead those chosen before it, draw by draw.
type Improvement struct{}

const (
	// drawCount is enough for the mean and the deviation of a lead. All candidates share the draws.
	drawCount = 6
	// tradeOff is the share of every other objective that is added to each. It stops a tiny gain in one objective from excusing any loss in the others.
	tradeOff = 0.01
	// boldest is the greatest share of a draw's distance from the median that counts.
	boldest = 1.2
	// The weights' logarithms have the deviation tilt times log(1 + n / evenUpTo), on a front of n designs.
	tilt, evenUpTo = 0.4, 8
)

// An outlook is how one choice sees its candidates. It is drawn anew for each, so that no one setting has to suit every stage of every problem.
type outlook struct {
	State
	front frontier
	draws *surrogate.Draws
	// boldness is the share of a draw's distance from the median that counts. At 0 a choice only exploits.
	boldness float64
	// weights gives the lead its direction. Even weights see little to gain where the front is nearly flat, which matters once the rest is filled.
	weights []float64
}

func newOutlook(state State) *outlook {
	o := &outlook{State: state, boldness: boldest * state.RNG.Float64()}
	spread := tilt * math.Log1p(float64(len(state.Front))/evenUpTo)
	o.weights = lists.Map(state.Scale.Ideal, func(float64) float64 { return math.Exp(spread * state.RNG.NormFloat64()) })
	o.draws = surrogate.NewDraws(drawCount, len(o.weights), state.RNG)
	o.front = newFrontier(lists.Map(state.Front, o.criteria))
	return o
}

// A prospect is a candidate's outcome in each draw.
type prospect struct {
	outcomes [][]float64
	leads    []float64
	// logChance is that of a feasible result, and faced the number of chosen candidates that the leads allow for.
	logChance float64
	faced     int
}

// Choose implements Acquisition.
func (Improvement) Choose(state State, candidates []Candidate, n int) []int {
	o := newOutlook(state)
	prospects := make([]prospect, len(candidates))
	parallel.Chunks(len(candidates), func(from, to int) {
		for k := from; k < to; k++ {
			prospects[k] = o.prospectOf(candidates[k])
		}
	})
	gap := LeastLead
	if state.Breeding {
		gap = 0
	}
	return greedy(len(candidates), n, func(k int, chosen []int) float64 {
		p := &prospects[k]
		for ; p.faced < len(chosen) && !o.front.empty(); p.faced++ {
			for s, other := range prospects[chosen[p.faced]].outcomes {
				p.leads[s] = leadOver(p.outcomes[s], other, p.leads[s]+gap) - gap
			}
		}
		return logImprovement(stat.PopMeanStdDev(p.leads, nil)) + p.logChance
	})
}

// criteria returns what a design with some scaled objectives must lead in.
func (o *outlook) criteria(z []float64) []float64 {
	if o.Goal.Loss != nil {
		return []float64{o.Goal.Loss(z, make([]float64, len(z)))}
	}
	sum := floats.Sum(z)
	criteria := lists.Map(z, func(v float64) float64 { return v + tradeOff*(sum-v) })
	floats.Mul(criteria, o.weights)
	return criteria
}

func (o *outlook) prospectOf(c Candidate) prospect {
	median := moea.Point{F: surrogate.At(c.F, 0), G: surrogate.At(c.G, 0)}
	p := prospect{logChance: math.Log(o.Chance(c)), leads: slices.Repeat([]float64{1}, drawCount)}
	if math.IsInf(p.logChance, -1) {
		// The hopeless come after all others, and among them the nearest to the limits is best.
		const last = -1e100
		p.logChance = last * (1 + o.Goal.Excess(&median))
	}
	if o.front.empty() {
		return p
	}
	centre := o.Scale.All(median.F)
	p.outcomes = c.Outcomes(o.draws)
	p.leads = make([]float64, len(p.outcomes))
	for k, z := range p.outcomes {
		for i, f := range z {
			z[i] = centre[i] + o.boldness*(o.Scale.Of(i, f)-centre[i])
		}
		p.outcomes[k] = o.criteria(z)
		p.leads[k] = o.front.lead(p.outcomes[k])
	}
	return p
}

// logImprovement is the logarithm of the expected positive part of a normal value. It still
// ranks the candidates when none is likely to lead (Ament and others, 2023).
func logImprovement(mean, sd float64) float64 {
	sd = max(sd, 1e-12)
	z := mean / sd
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	if z < -6 { // where the exact form loses its digits
		return math.Log(sd/(z*z+3)) + logDensity
	}
	return math.Log(sd * (math.Exp(logDensity) + z*math.Erfc(-z/math.Sqrt2)/2))
}
