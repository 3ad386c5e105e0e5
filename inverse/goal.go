package inverse

import (
	"math"

	"github.com/paretogen/paretogen/moea"
)

// A goal is a query in the search's terms: minimised objectives, scaled to the front's range.
type goal struct {
	// wish is the scaled point to come near, or nil; it counts where weight is positive.
	wish   []float64
	weight []float64
	// limits has one entry per objective, then one per constraint; most are open.
	limits     []moea.Constraint
	confidence float64
}

// tieBreak is the weight of the objectives' sum beside what the query asks for.
// It makes the better of two otherwise equal designs win.
const tieBreak = 1e-4

func newGoal(q Query, problem moea.Problem, scale scale) goal {
	m := len(problem.Objectives)
	g := goal{weight: make([]float64, m), confidence: q.Confidence}
	if g.confidence == 0 {
		g.confidence = DefaultConfidence
	}
	if len(q.Near) > 0 {
		g.wish = make([]float64, m)
	}
	heaviest := 0.0
	for i, o := range problem.Objectives {
		g.weight[i] = q.Weights[o.Name]
		if v, named := q.Near[o.Name]; named {
			g.weight[i], g.wish[i] = 1, scale.of(i, o.Sign()*v)
		} else if o.Name == q.Best {
			g.weight[i] = 1
		}
		heaviest = max(heaviest, g.weight[i])
		lower, upper := q.limits(o.Name)
		if o.Maximize {
			lower, upper = -upper, -lower
		}
		g.limits = append(g.limits, moea.Constraint{Name: o.Name, Min: lower, Max: upper})
	}
	for i := range g.weight {
		g.weight[i] /= heaviest
	}
	for _, c := range problem.Constraints {
		lower, upper := q.limits(c.Name)
		g.limits = append(g.limits, moea.Constraint{Name: c.Name, Min: max(c.Min, lower), Max: min(c.Max, upper)})
	}
	return g
}

// loss is what an answer minimises, given its scaled objectives z and their
// deviations. Doubt counts against a design, so an evaluated one wins unless a
// prediction is better by more than its own error.
func (g goal) loss(z, sd []float64) float64 {
	loss, sum := math.Inf(-1), 0.0
	if g.wish != nil {
		loss = 0
	}
	for i, w := range g.weight {
		sum += z[i] + sd[i]
		switch {
		case w == 0:
		case g.wish != nil:
			loss += (z[i]-g.wish[i])*(z[i]-g.wish[i]) + sd[i]*sd[i]
		default:
			loss = max(loss, w*(z[i]+sd[i]))
		}
	}
	if g.wish != nil {
		loss = math.Sqrt(loss)
	}
	return loss + tieBreak*sum
}

// A scale maps minimised objectives to the front's range.
type scale struct{ ideal, span []float64 }

// newScale measures the front. Where it has no range, that of all points serves.
func newScale(front, all []*moea.Point) scale {
	own, whole := NewProjection(moea.Objectives(front)), NewProjection(moea.Objectives(all))
	s := scale{ideal: own.Ideal, span: make([]float64, len(own.Ideal))}
	for i := range s.span {
		switch {
		case !own.flat(i):
			s.span[i] = own.Nadir[i] - own.Ideal[i]
		case !whole.flat(i):
			s.span[i] = whole.Nadir[i] - whole.Ideal[i]
		default:
			s.span[i] = 1
		}
	}
	return s
}

func (s scale) of(i int, f float64) float64 { return (f - s.ideal[i]) / s.span[i] }
