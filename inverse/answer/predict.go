package answer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// Predict returns what to expect of any design that the problem allows. It reads only the limits,
// the confidence and the tolerances of q. A design that has been evaluated gets its result.
func (a *Advisor) Predict(x []float64, q inverse.Query) (inverse.Answer, error) {
	a = a.whole() // a design holds its own conditions
	problem := a.archive.Problem()
	x = problem.Align(x)
	if err := cmp.Or(q.ValidateLimits(problem), problem.Check(x)); err != nil {
		return inverse.Answer{}, err
	}
	if a.surrogate == nil && (a.measured(a.archive.Space().Encode(x)) == nil || len(q.Tolerance) > 0) {
		return inverse.Answer{}, fmt.Errorf("cannot predict designs: %s", a.trouble)
	}
	limits, err := q.Limits().Goal(problem, a.scale)
	if err != nil {
		return inverse.Answer{}, err
	}
	g := a.newGoal(limits, cmp.Or(q.Confidence, inverse.DefaultConfidence))
	answer := a.expect(g, x)
	a.detail(&answer, q)
	if len(q.Tolerance) > 0 {
		answer.PWithin, _ = a.yield(q, g, x)
	}
	return answer, nil
}

// measured returns the point of a design that has a result. One that still lacks a call has none.
func (a *Advisor) measured(u []float64) *moea.Point {
	if p, _ := a.known(u); p != nil && p.ID > 0 {
		return p
	}
	return nil
}

// expect sets a valid design against a goal's limits.
func (a *Advisor) expect(g goal, x []float64) inverse.Answer {
	s := &search{Advisor: a, goal: g}
	u := a.archive.Space().Encode(x)
	if p := a.measured(u); p != nil {
		return a.report(s.evaluated(p))
	}
	c := s.predicted(u, a.surrogate.Predict([][]float64{u})[0])
	note := ""
	switch result, evaluated := a.archive.Find(x); {
	case evaluated && result.Status != moea.Incomplete:
		c.probability = 0
		note = fmt.Sprintf("evaluation %d of this design gave no usable result", result.ID)
	case slices.ContainsFunc(c.Outputs(), func(e surrogate.Estimate) bool { return !e.Known() }):
		note = "a formula or a model has no value for this design"
	case c.Success < g.confidence:
		note = "designs like this one have failed to give a result, or given one too far out to predict"
	case a.surrogate.Untested():
		note = untestedLevel
	case a.frontOnly:
		note = "the run holds little but its front, so a prediction away from that is a guess"
	}
	if !g.within(u) {
		c.probability = 0
	}
	answer := a.report(c)
	answer.X, answer.Note = x, note
	return answer
}
