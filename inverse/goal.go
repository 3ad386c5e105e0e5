package inverse

import (
	"cmp"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A goal is a query in the search's terms: minimised objectives, scaled to the front's range.
type goal struct {
	// wish is the scaled point to come near, or nil; it counts where weight is positive.
	wish   []float64
	weight []float64
	// limits has one entry per objective, then one per constraint; many are open.
	limits     []moea.Constraint
	confidence float64
	// limited says that the query sets limits. forcesWorse says that one of them may rule
	// out a design and admit another that it dominates.
	limited, forcesWorse bool
}

// tieBreak is the weight of the objectives' sum beside what the query asks for.
// It makes the better of two otherwise equal designs win.
const tieBreak = 1e-4

// caution is the number of deviations by which a prediction is expected to
// flatter a design that was chosen for that prediction.
const caution = 0.4

// doubtWeight is what a variance counts for beside a squared miss. It would be 1
// if errors were normal, but large ones are far more common than that.
const doubtWeight = 2.5

func newGoal(q Query, problem moea.Problem, scale scale) goal {
	m := len(problem.Objectives)
	g := goal{weight: make([]float64, m), confidence: cmp.Or(q.Confidence, DefaultConfidence), limited: len(q.AtLeast)+len(q.AtMost) > 0}
	if len(q.Near) > 0 {
		g.wish = make([]float64, m)
	}
	for i, o := range problem.Objectives {
		g.weight[i] = q.Weights[o.Name]
		if v, named := q.Near[o.Name]; named {
			// Beyond this bound only the direction matters, and squares would lose the design's part.
			g.weight[i], g.wish[i] = 1, min(max(scale.of(i, o.Sign()*v), -1e6), 1e6)
		} else if o.Name == q.Best {
			g.weight[i] = 1
		}
		lower, upper := q.limits(o.Name)
		if o.Maximize {
			lower, upper = -upper, -lower
		}
		g.limits = append(g.limits, moea.Constraint{Name: o.Name, Min: lower, Max: upper})
		g.forcesWorse = g.forcesWorse || !math.IsInf(lower, -1)
	}
	heaviest := slices.Max(g.weight)
	for i := range g.weight {
		g.weight[i] /= heaviest
	}
	for _, c := range problem.Constraints {
		lower, upper := q.limits(c.Name)
		g.limits = append(g.limits, moea.Constraint{Name: c.Name, Min: max(c.Min, lower), Max: min(c.Max, upper)})
		g.forcesWorse = g.forcesWorse || lower > c.Min || upper < c.Max
	}
	return g
}

// partial reports whether some objective does not count.
func (g goal) partial() bool { return slices.Contains(g.weight, 0) }

// loss is what an answer minimises, given its scaled objectives z and their
// deviations, if any. Doubt counts against a design, so an evaluated one wins
// unless a prediction is better by more than its own error.
func (g goal) loss(z, sd []float64) float64 {
	squares, largest, sum := 0.0, math.Inf(-1), 0.0
	for i, w := range g.weight {
		doubt := 0.0
		if sd != nil {
			doubt = sd[i]
		}
		sum += z[i] + doubt
		if w > 0 && g.wish != nil {
			miss := math.Abs(z[i]-g.wish[i]) + caution*doubt
			squares += miss*miss + doubtWeight*doubt*doubt
		} else if w > 0 {
			largest = max(largest, w*(z[i]+doubt))
		}
	}
	if g.wish != nil {
		return math.Sqrt(squares) + tieBreak*sum
	}
	return largest + tieBreak*sum
}

// excess says by how much an evaluated design breaks the constraints and limits.
func (g goal) excess(p *moea.Point) (total float64) {
	for i, limit := range g.limits {
		v := 0.0
		if i < len(p.F) {
			v = p.F[i]
		} else {
			v = p.G[i-len(p.F)]
		}
		// The two sides are taken apart because a limit may contradict a constraint.
		total += moea.Constraint{Min: limit.Min, Max: math.Inf(1)}.Violation(v) + moea.Constraint{Min: math.Inf(-1), Max: limit.Max}.Violation(v)
	}
	return total
}

// probability returns the chance of meeting the constraints and limits, taken as independent.
func (g goal) probability(outputs []Estimate) float64 {
	p := 1.0
	for i, limit := range g.limits {
		if !math.IsInf(limit.Min, -1) || !math.IsInf(limit.Max, 1) {
			p *= max(outputs[i].Within(limit.Min, limit.Max), 0)
		}
	}
	return p
}
