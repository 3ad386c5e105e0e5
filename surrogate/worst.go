package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// What a model misses in one case of a design, it mostly misses in the others too. So the worst case's estimate has, at each
// quantile, the worst of the cases' own. The chance of keeping a limit in all cases also allows for the part that they do not share.

// overall returns the prediction of a design, from those in its cases.
func (t *staged) overall(cases []Prediction) Prediction {
	if len(cases) == 1 {
		return cases[0]
	}
	m := len(t.goals.Objectives)
	estimates := make([]Estimate, len(t.unlike))
	limits := t.goals.Limits()
	for i := range estimates {
		own := outputOf(cases, i)
		switch {
		case i < m && t.goals.Objectives[i].Mean:
			estimates[i] = combined(own, func(values []float64) (mean float64) {
				for _, v := range values {
					mean += v / float64(len(values))
				}
				return mean
			})
		case i < m:
			estimates[i] = combined(own, slices.Max)
		case t.worstSide(limits[i-m], own) > 0:
			estimates[i] = combined(own, slices.Max)
		default:
			estimates[i] = combined(own, slices.Min)
		}
	}
	success := slices.Min(lists.Map(cases, func(p Prediction) float64 { return p.Success }))
	return Prediction{F: estimates[:m:m], G: estimates[m:], Success: success, cases: cases, staged: t}
}

// worstSide returns 1 if the greatest of a G's values counts, and -1 if the least does. It agrees with moea.Problem.Governing.
func (t *staged) worstSide(limit moea.Constraint, cases []Estimate) float64 {
	badness := limit.Badness
	for _, o := range t.goals.Objectives {
		if o.Targeted && o.Name == limit.Name && !limit.Limited() {
			badness = o.Minimized
		}
	}
	medians := At(cases, 0)
	least, greatest := slices.Min(medians), slices.Max(medians)
	if badness(least) > badness(greatest) || math.IsInf(limit.Max, 1) && limit.Limited() {
		return -1
	}
	return 1
}

// combined returns the estimate whose quantiles a function makes of those of some others.
func combined(estimates []Estimate, of func(values []float64) float64) Estimate {
	if slices.ContainsFunc(estimates, func(e Estimate) bool { return e.unknown }) {
		return Estimate{unknown: true}
	}
	knots := Draws{levels: []float64{-3, -2, -1, 0, 1, 2, 3}}
	values := make([]float64, len(estimates))
	return knots.estimateOf(lists.Map(knots.levels, func(z float64) float64 {
		for c, e := range estimates {
			values[c] = e.At(z)
		}
		return of(values)
	}))
}

// meets is Meets for a design in several cases. A limit on a constraint holds in each. One on an objective holds for the value that counts.
func (t *staged) meets(p Prediction, limits []moea.Constraint) float64 {
	probability := 1.0
	inEach := slices.Clone(limits)
	for i, o := range t.goals.Objectives {
		overall := limits[i]
		if o.Mean {
			inEach[i] = moea.Output(o.Name)
		} else {
			inEach[i].Min, overall.Max = math.Inf(-1), math.Inf(1)
		}
		if overall.Limited() {
			probability *= p.F[i].Within(overall.Min, overall.Max)
		}
	}
	for i, limit := range t.top.derivation.merged(inEach) {
		if !limit.Limited() {
			continue
		}
		least, all := 1.0, 1.0
		for _, c := range p.cases {
			chance := c.output(i).Within(limit.Min, limit.Max)
			least = min(least, chance)
			all *= chance
		}
		if least == 0 {
			return 0
		}
		probability *= least * math.Pow(all/least, t.unlike[i])
	}
	return probability
}

// spans returns the least and the greatest median of each G in a design's cases, or nil if it has only one.
func (p Prediction) spans() (spans [][2]float64) {
	for k := range p.G {
		if medians := At(outputOf(p.cases, len(p.F)+k), 0); len(medians) > 0 {
			spans = append(spans, [2]float64{slices.Min(medians), slices.Max(medians)})
		}
	}
	return spans
}
