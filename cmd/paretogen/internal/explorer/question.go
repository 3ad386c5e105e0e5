package explorer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A question asks for a design or, if it has X, what to expect of that one.
type question struct {
	inverse.Query
	X []float64
	// Changed names the variable of X that the user has just set.
	Changed string
}

func (s *session) answer(ctx context.Context, q question) (design, error) {
	_, snap := s.snapshots()
	problem := snap.Archive.Problem()
	q.Confidence = cmp.Or(q.Confidence, snap.Confidence)
	var err error
	if q.X == nil {
		err = q.Validate(problem)
	} else {
		q.X = rebalanced(problem, problem.Align(q.X), q.Changed)
		err = cmp.Or(q.ValidateLimits(problem), problem.Check(q.X))
	}
	if err != nil {
		return design{}, refusal{http.StatusBadRequest, err}
	}
	advisor, err := snap.advisor()
	if err != nil {
		return design{}, err
	}
	var answer inverse.Answer
	if q.X == nil {
		answer, err = advisor.Answer(ctx, q.Query)
	} else {
		answer, err = advisor.Predict(q.X, q.Query)
	}
	if err != nil && !errors.Is(err, inverse.ErrUnmet) { // the page shows the closest design as such
		return design{}, err
	}
	if slices.ContainsFunc(slices.Concat(answer.F, answer.G), math.IsNaN) {
		return design{}, refusal{http.StatusBadRequest, errors.New(answer.Note)}
	}
	d := snap.view.answered(answer)
	if len(q.Tolerance) > 0 {
		d.Within = &answer.PWithin
	}
	return d, nil
}

// rebalanced lets the other shares of a mixture make room for the one that was changed, each in proportion.
func rebalanced(problem moea.Problem, x []float64, changed string) []float64 {
	names := problem.VariableNames()
	for _, m := range problem.Mixtures {
		if !slices.Contains(m.Of, changed) || len(x) != len(names) {
			continue
		}
		own, others := x[slices.Index(names, changed)], 0.0
		for _, name := range m.Of {
			if name != changed {
				others += x[slices.Index(names, name)]
			}
		}
		scaled := slices.Clone(x)
		for _, name := range m.Of {
			if name != changed && others > 0 {
				scaled[slices.Index(names, name)] *= (m.Total - own) / others
			}
		}
		if space := moea.NewSpace(problem); problem.Variables[slices.Index(names, changed)].Check(own) == nil {
			return space.Decode(space.Encode(scaled)) // onto the steps, and within the bounds
		}
	}
	return x
}

type conditions struct{ Given map[string]float64 }

func (s *session) forecast(ctx context.Context, c conditions) (forecast, error) {
	snap, _ := s.snapshots()
	if _, err := snap.Archive.Problem().AllGiven(c.Given); err != nil {
		return forecast{}, refusal{http.StatusBadRequest, err}
	}
	if len(c.Given) == 0 {
		return snap.forecast()
	}
	advisor, err := snap.advisor()
	if err != nil {
		return forecast{}, err
	}
	return newForecast(ctx, snap.view, advisor, c.Given, livePredictions/4) // it is made again at every move of a slider
}
