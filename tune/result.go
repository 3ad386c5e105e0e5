package tune

import (
	"context"
	"errors"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A Design is some settings and what to expect of them.
type Design[S, M any] struct {
	Settings S
	// Metrics holds measurements, predictions or, in a noisy study, estimated means.
	// SD holds the standard deviations of the last two. With cases, they are the values that count, and [Result.Cases] gives each case's.
	// A metric without a tag has no value that counts, and is zero unless all cases agree.
	Metrics, SD M
	// Predicted says that the settings have not been measured, or not in every case at the last level.
	Predicted bool
	// Note, if not empty, says how an answer falls short of its query.
	Note string
}

// A Result is a run in the caller's own types.
type Result[S, M any] struct {
	// Untyped holds every evaluation, failures included, and why the run ended.
	Untyped *paretogen.Result

	plan    *plan[S, M]
	current []float64
}

func (r *Result[S, M]) design(s moea.Solution) Design[S, M] {
	sized := r.Untyped.Archive.Problem()
	d := Design[S, M]{Settings: r.plan.settings(s.X), Metrics: r.plan.metrics(sized, s.Outcome)}
	if s.Uncertainty != nil {
		d.SD = r.plan.metrics(sized, moea.Outcome{F: s.Uncertainty.FSD, G: s.Uncertainty.GSD})
	}
	return d
}

// Current returns the latest measurement of the current settings, and whether that succeeded.
func (r *Result[S, M]) Current() (Design[S, M], bool) {
	var s moea.Solution
	if r.plan.problem.OfDesigns().Check(r.current) == nil {
		s, _ = r.Untyped.Archive.Designs().Find(r.current)
	}
	if s.Status != moea.OK {
		return Design[S, M]{Settings: r.plan.Current}, false
	}
	return r.design(s), true
}

// Front returns the measured designs that meet the limits and that no other beats, best in the first goal first.
// With cases or levels, each has been measured in every case at the last level.
func (r *Result[S, M]) Front() []Design[S, M] {
	var designs []Design[S, M]
	for _, s := range r.Untyped.Front() {
		designs = append(designs, r.design(s))
	}
	return designs
}

// Predict returns what to expect of some settings, without measuring them.
func (r *Result[S, M]) Predict(ctx context.Context, settings S) (Design[S, M], error) {
	x, err := r.plan.vector(settings)
	if err != nil {
		return Design[S, M]{}, err
	}
	return r.answer(r.Untyped.Predict(ctx, x, inverse.Query{}))
}

// Query returns the design that best meets q, which names metrics by their fields.
// If none keeps the limits, the error is paretogen.ErrUnmet, and the design is the one that comes closest.
func (r *Result[S, M]) Query(ctx context.Context, q inverse.Query) (Design[S, M], error) {
	return r.answer(r.Untyped.Query(ctx, q))
}

func (r *Result[S, M]) answer(a inverse.Answer, err error) (Design[S, M], error) {
	return r.plan.answer(r.Untyped.Archive, a, err)
}

func (p *plan[S, M]) answer(archive *moea.Archive, a inverse.Answer, err error) (Design[S, M], error) {
	if err != nil && !errors.Is(err, inverse.ErrUnmet) {
		return Design[S, M]{}, err
	}
	d := Design[S, M]{Settings: p.settings(a.X), Predicted: a.Source == inverse.Predicted, Note: a.Note}
	measured, _ := archive.Designs().Solution(a.ID)
	d.Metrics, d.SD = p.expected(archive.Problem(), inverse.CaseAnswer{F: a.F, FSD: a.FSD, G: a.G, GSD: a.GSD, Curves: a.Curves}, measured)
	return d, err
}

// expected returns an answer's metrics and their deviations. Those without a tag come from its measurement, if it has one.
func (p *plan[S, M]) expected(sized moea.Problem, a inverse.CaseAnswer, measured moea.Solution) (metrics, sd M) {
	means := moea.Outcome{F: a.F, G: a.G, Arrays: map[string][]float64{}, Extra: measured.Extra}
	deviations := moea.Outcome{F: a.FSD, G: a.GSD, Arrays: map[string][]float64{}}
	for name, curve := range a.Curves {
		means.Arrays[name], deviations.Arrays[name] = curve.Values, curve.SD
	}
	return p.metrics(sized, means), p.metrics(sized, deviations)
}
