package explain

import (
	"context"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// A Drift shows how the best design moves with one condition, while the others stay in the middle of their ranges.
type Drift struct {
	Condition string
	// Designs holds the best-balanced design at each of some values, from the lowest to the highest.
	Designs []inverse.Answer
}

// A number is shown at so many values, and a condition with choices at no more than mostChoices.
const driftValues, mostChoices = 5, 12

func drifts(ctx context.Context, archive *moea.Archive, options surrogate.Options) (all []Drift, _ error) {
	problem, space := archive.Problem(), archive.Space()
	if len(space.Conditions()) == 0 {
		return nil, nil
	}
	advisor, err := answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{Seed: options.Seed, Surrogate: options.Model})
	if err != nil {
		return nil, err
	}
	q := inverse.Query{Weights: map[string]float64{}, Given: map[string]float64{}}
	for _, o := range problem.Objectives {
		q.Weights[o.Name] = 1
	}
	for _, moving := range space.Conditions() {
		drift, count := Drift{Condition: problem.Variables[moving].Name}, min(space.Levels(moving), driftValues)
		if !space.Ordered(moving) {
			count = min(space.Levels(moving), mostChoices)
		}
		for k := range int(count) {
			u := slices.Repeat([]float64{0.5}, space.Dim())
			u[moving] = float64(k) / (count - 1)
			for _, j := range space.Conditions() {
				q.Given[problem.Variables[j].Name] = space.Decode(u)[j]
			}
			if design, err := advisor.Answer(ctx, q); err == nil || errors.Is(err, inverse.ErrUnmet) { // the rules may allow none there
				drift.Designs = append(drift.Designs, design)
			}
		}
		all = append(all, drift)
	}
	return all, ctx.Err()
}
