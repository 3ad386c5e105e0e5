package explorer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
)

// among limits variables that have choices to those from a first to a last, by their positions. A query's own limits are for numbers.
type among map[string][2]float64

func (a among) holds(problem moea.Problem, x []float64) bool {
	for j, v := range problem.Variables {
		if ends, limited := a[v.Name]; limited && (x[j] < ends[0] || x[j] > ends[1]) {
			return false
		}
	}
	return true
}

func (a among) restrict(q inverse.Query) inverse.Query {
	if len(a) > 0 {
		q.Preference = restricted{inverse.Query{Near: q.Near, Weights: q.Weights, Best: q.Best}, a}
		q.Near, q.Weights, q.Best = nil, nil, ""
	}
	return q
}

type restricted struct {
	wish  inverse.Query
	among among
}

// Goal implements preference.Preference.
func (r restricted) Goal(problem moea.Problem, scale moea.Scale) (preference.Goal, error) {
	goal, err := r.wish.Goal(problem, scale)
	goal.Bounds = slices.Repeat([][2]float64{{0, 1}}, len(problem.Variables))
	for name, ends := range r.among {
		j := slices.Index(problem.VariableNames(), name)
		if j < 0 || problem.Variables[j].Ordered() || ends[0] > ends[1] || cmp.Or(problem.Variables[j].Check(ends[0]), problem.Variables[j].Check(ends[1])) != nil {
			return goal, fmt.Errorf("%q has no choices from %v to %v", name, ends[0], ends[1])
		}
		alone := moea.NewSpace(moea.Problem{Variables: []moea.Variable{moea.Choice(name, problem.Variables[j].Choices...)}})
		goal.Bounds[j] = [2]float64{alone.Encode(ends[:1])[0], alone.Encode(ends[1:])[0]}
	}
	return goal, err
}
