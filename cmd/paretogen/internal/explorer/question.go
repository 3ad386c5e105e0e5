package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// terms are what the user holds a design to.
type terms struct {
	inverse.Query
	Among among
}

// A question asks for a design or, if it has X, what to expect of that one.
type question struct {
	terms
	X []float64
	// Changed names the variable of X that the user has just set.
	Changed string
}

func (s *session) answer(ctx context.Context, q question) (design, error) {
	latest, snap := s.snapshots()
	problem := snap.view.archive.Problem()
	if q.X != nil {
		x := rebalanced(problem, problem.Align(q.X), q.Changed)
		return s.describe(x, q.terms)
	}
	query := q.Among.restrict(q.Query)
	query.Confidence = cmp.Or(q.Confidence, snap.Confidence)
	if err := query.Validate(problem); err != nil {
		return design{}, refusal{http.StatusBadRequest, err}
	}
	advisor, err := snap.advisor()
	if err != nil {
		return design{}, err
	}
	answer, err := advisor.Answer(ctx, query)
	if err != nil && !errors.Is(err, inverse.ErrUnmet) { // the page shows the closest design as such
		return design{}, err
	}
	return present(latest, snap, answer, q.terms)
}

// A roll lists the designs that the page holds: the user's choice and pins.
type roll struct {
	terms
	Designs [][]float64
}

// describeAll gives a design without values, and the reason, where the run has nothing to say.
func (s *session) describeAll(_ context.Context, r roll) ([]design, error) {
	designs := make([]design, len(r.Designs))
	for i, x := range r.Designs {
		latest, _ := s.snapshots()
		var err error
		if designs[i], err = s.describe(x, r.terms); err != nil {
			note := fmt.Sprintf("the run has no values for this design: %v", err)
			designs[i] = design{Kind: predicted, X: x, Y: []float64{}, Note: note, Era: latest.view.Era, Version: latest.view.Version}
		}
	}
	return designs, nil
}

func (s *session) describe(x []float64, t terms) (design, error) {
	latest, snap, answer, err := s.expect(x, t.Query)
	if err != nil {
		return design{}, err
	}
	return present(latest, snap, answer, t)
}

// expect says what the run knows of a design. Models that lag behind the latest snapshot serve, unless they lack its result.
func (s *session) expect(x []float64, q inverse.Query) (latest, snap *snapshot, answer inverse.Answer, _ error) {
	latest, snap = s.snapshots()
	problem := latest.view.archive.Problem()
	q.Confidence = cmp.Or(q.Confidence, latest.Confidence)
	if err := cmp.Or(q.ValidateLimits(problem), problem.Check(x)); err != nil {
		return nil, nil, answer, refusal{http.StatusBadRequest, err}
	}
	now, _ := latest.designs.Find(x)
	if before, _ := snap.designs.Find(x); before.ID != now.ID {
		snap = latest
	}
	advisor, err := snap.advisor()
	if err == nil {
		answer, err = advisor.Predict(x, q)
	}
	return latest, snap, answer, err
}

// present returns an answer of one snapshot's models, as it ranks in the latest.
func present(latest, snap *snapshot, answer inverse.Answer, t terms) (design, error) {
	if slices.ContainsFunc(slices.Concat(answer.F, answer.G), math.IsNaN) {
		return design{}, refusal{http.StatusBadRequest, errors.New(answer.Note)}
	}
	if !t.Among.holds(latest.view.archive.Problem(), answer.X) {
		answer.PFeasible, answer.PWithin = 0, 0
	}
	d := latest.view.answered(answer)
	d.Era, d.Version, d.Detail = snap.view.Era, snap.view.Version, latest.view.detailOf(answer, fullGrain)
	if len(t.Tolerance) > 0 {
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
