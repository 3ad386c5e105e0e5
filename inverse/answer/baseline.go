package answer

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
)

// reference returns the objectives of a design that others are held against, under the conditions of one of them. They are predicted unless they were measured.
func (a *Advisor) reference(design, other []float64) (*inverse.Reference, error) {
	a = a.whole()
	problem := a.archive.Problem()
	x := slices.Clone(problem.Align(design))
	if err := problem.Check(x); err != nil {
		return nil, err
	}
	for _, j := range problem.Conditions() {
		x[j] = other[j]
	}
	if err := problem.Check(x); err != nil {
		return nil, fmt.Errorf("under these conditions, %w", err)
	}
	p := a.measured(a.archive.Space().Encode(x))
	if result, evaluated := a.archive.Find(x); p == nil && evaluated && result.Status != moea.Incomplete {
		return nil, fmt.Errorf("evaluation %d of it gave no usable result", result.ID)
	}
	if p == nil && a.surrogate == nil {
		return nil, fmt.Errorf("it cannot be predicted: %s", a.trouble)
	}
	expected := a.expect(a.newGoal(preference.Whole(problem), inverse.DefaultConfidence), x)
	if k := slices.IndexFunc(expected.F, math.IsNaN); k >= 0 {
		return nil, fmt.Errorf("it has no value for %s", problem.Objectives[k].Name)
	}
	return &inverse.Reference{F: expected.F, Source: expected.Source}, nil
}

// baseline returns that of an answer with the design x, or nil if the problem has none or it gives no result.
func (a *Advisor) baseline(x []float64) *inverse.Reference {
	design := a.archive.Problem().BaselineDesign()
	if design == nil {
		return nil
	}
	reference, _ := a.reference(design, x)
	return reference
}

// orReference returns the design of NoWorseThan in place of an answer that does not beat it. Where its values
// are only estimated, it is not sure to keep the limits that they set, and yet it is no worse than itself.
func (a *Advisor) orReference(q inverse.Query, answer inverse.Answer) (inverse.Answer, error) {
	problem := a.archive.Problem()
	design := a.given.Design(problem.Align(q.NoWorseThan))
	q.NoWorseThan = nil
	asked, err := a.goalOf(q)
	if err != nil {
		return answer, err
	}
	own := a.whole().expect(asked, design)
	k := slices.Index(problem.ObjectiveNames(), q.Best)
	beaten := k < 0 || problem.Objectives[k].Minimized(answer.F[k]) <= problem.Objectives[k].Minimized(own.F[k])
	if own.PFeasible < asked.confidence || beaten && answer.PFeasible >= asked.confidence {
		return answer, nil
	}
	return own, nil
}

// Resolve returns a query that has the limits of its NoWorseThan among its AtLeast and AtMost.
func (a *Advisor) Resolve(q inverse.Query) (inverse.Query, error) {
	if q.NoWorseThan == nil {
		return q, nil
	}
	problem := a.archive.Problem()
	given, err := problem.AllGiven(q.Given)
	if err != nil {
		return q, err
	}
	reference, err := a.reference(q.NoWorseThan, given.X)
	if err != nil {
		return q, fmt.Errorf("the design to be no worse than: %w", err)
	}
	asked := q.Limits()
	q.NoWorseThan, q.AtLeast, q.AtMost = nil, map[string]float64{}, map[string]float64{}
	maps.Copy(q.AtLeast, asked.AtLeast)
	maps.Copy(q.AtMost, asked.AtMost)
	for k, o := range problem.Objectives {
		if o.Name == q.Best {
			continue
		}
		least, most := reference.F[k], reference.F[k]
		if o.Targeted {
			mirrored := 2*o.Target - least
			least, most = min(least, mirrored), max(most, mirrored)
		}
		own := asked.On(o.Name)
		if o.Targeted || o.Maximize {
			q.AtLeast[o.Name] = max(least, own.Min)
		}
		if o.Targeted || !o.Maximize {
			q.AtMost[o.Name] = min(most, own.Max)
		}
	}
	return q, nil
}
