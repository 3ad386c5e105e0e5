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
	"github.com/paretogen/paretogen/preference"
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
	if _, err := snap.view.archive.Problem().AllGiven(c.Given); err != nil {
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
