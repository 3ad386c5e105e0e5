package explorer

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// Start returns the design to suggest among some estimates: the knee of their front or, with nothing feasible, the least violating.
func Start(estimates *moea.Archive) (_ moea.Solution, found bool) {
	problem, points := estimates.Problem(), estimates.Points()
	if front := estimates.Front(); len(front) > 0 {
		scale := moea.NewScale(problem, moea.Best(points), points)
		return front[knee(lists.Map(front, func(s moea.Solution) []float64 { return scale.All(problem.Minimized(s.F)) }))], true
	}
	if closest := estimates.LeastViolating(1); len(closest) > 0 {
		return closest[0], true
	}
	return moea.Solution{}, false
}

// firstConditions returns those that the page opens with: the first of some choices, or the middle of a range.
func firstConditions(problem moea.Problem) map[string]float64 {
	first := map[string]float64{}
	for _, j := range problem.Conditions() {
		v := problem.Variables[j]
		first[v.Name] = 0
		if v.Choices == nil {
			v.When = nil
			first[v.Name] = tidy(v, moea.NewSpace(moea.Problem{Variables: []moea.Variable{v}}).Decode([]float64{0.5})[0])
		}
	}
	return first
}

// StartUnderConditions is Start for a problem that has some: a balanced compromise under those that the page opens with, which it also returns.
func StartUnderConditions(ctx context.Context, advisor *answer.Advisor, problem moea.Problem) (inverse.Answer, map[string]float64, error) {
	q := inverse.Query{Weights: map[string]float64{}, Given: firstConditions(problem)}
	for _, o := range problem.Objectives {
		q.Weights[o.Name] = 1
	}
	start, err := advisor.Answer(ctx, q)
	if errors.Is(err, inverse.ErrUnmet) { // it is then the closest design
		err = nil
	}
	return start, q.Given, err
}

// knee returns the position of the point that bulges furthest towards the ideal from the
// plane where the scaled objectives sum to 1, among those that give up no objective for it.
// A front that is flat or bulges away has no knee, and gives its most balanced point.
func knee(front [][]float64) int {
	const flat = 0.9
	projection := inverse.NewProjection(front)
	sums, worsts := make([]float64, len(front)), make([]float64, len(front))
	for i, f := range front {
		z := projection.All(f)
		sums[i], worsts[i] = floats.Sum(z), floats.Max(z)
	}
	for i, balanced := 0, floats.Min(worsts); i < len(front); i++ {
		if worsts[i] > balanced+(1-balanced)/3 {
			sums[i] = math.Inf(1)
		}
	}
	if at := floats.MinIdx(sums); sums[at] < flat {
		return at
	}
	return floats.MinIdx(worsts)
}
