package paretogen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// Optimize spends the budget on finding the problem's Pareto front.
//
// Once the run has started, the result is never nil: after a cancelled context
// or any other error it still holds every evaluation that finished.
//
// A Store of your own needs the method of [moea.Reopener], so that the failures of a broken set-up can be taken back.
func Optimize(ctx context.Context, problem moea.Problem, evaluator moea.Evaluator, options Options) (*Result, error) {
	if evaluator == nil {
		return nil, errors.New("the evaluator is nil")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if lost := problem.Lost(); lost != nil {
		return nil, fmt.Errorf("the problem was stored without the code of %q; put that back, or use formula.Revive if it is a formula", lost)
	}
	engine, err := NewEngine(problem, options)
	if err != nil {
		return nil, err
	}
	result := options.NewResult(engine.Archive())
	result.Stop, err = engine.Run(ctx, evaluator, moea.RunOptions{
		Workers: options.Workers, Timeout: options.Timeout, Async: options.Async, Stop: options.Stop, Drain: options.Drain, Notify: options.Notify,
	})
	result.Notes, result.Weights = engine.Notes(), engine.Weights()
	return result, err
}

// A Result holds a run's evaluations and answers queries about them. It is
// safe for concurrent use while nothing is added to its archive.
type Result struct {
	Archive *moea.Archive
	// Stop says why the run ended.
	Stop moea.StopReason
	// Notes holds what the search had to report, such as a model that could not be fitted.
	Notes []moea.Note
	// Weights is the history of how much each prior and past run was believed, oldest first.
	Weights []moea.Weight

	// The run's own settings, which its answers keep to.
	seed      uint64
	models    inverse.Catalog
	surrogate surrogate.Model

	mutex    sync.Mutex
	advisor  *answer.Advisor
	advised  int      // the number of evaluations that the advisor knows
	included []string // the extra outputs that it models

	estimates *moea.Archive
	estimated int // the number of evaluations behind the estimates
}

// NewResult returns the result of an engine that the caller drives, or of stored evaluations.
func NewResult(archive *moea.Archive, seed uint64) *Result {
	return &Result{Archive: archive, seed: seed}
}

// NewResult is the function [NewResult] for a run with these options. Its answers use their seed, surrogate and models.
func (o Options) NewResult(archive *moea.Archive) *Result {
	return &Result{Archive: archive, seed: o.Seed, models: o.Algorithm.Models, surrogate: o.Algorithm.Surrogate}
}

// Front returns the feasible, non-dominated evaluations, best in the first
// objective first. If it is empty, see Archive.LeastViolating.
//
// With cases or levels it holds the complete designs, as [moea.Archive.Designs] gives them.
//
// For a noisy problem it holds estimated means, with their Uncertainty. It is
// also empty if they cannot be estimated, and Estimates then says why.
func (r *Result) Front() []moea.Solution {
	estimates, err := r.Estimates(context.Background())
	if err != nil {
		return nil
	}
	return estimates.Front()
}

// Advisor fits models to the evaluations so far, for a caller who wants to
// name a model, learn from related problems or fill the front's gaps. The run's
// seed, surrogate and own models serve unless the options give others.
func (r *Result) Advisor(ctx context.Context, options inverse.AdvisorOptions) (*answer.Advisor, error) {
	return r.advisorOf(ctx, r.Archive, options)
}

func (r *Result) advisorOf(ctx context.Context, archive *moea.Archive, options inverse.AdvisorOptions) (*answer.Advisor, error) {
	models := inverse.Catalog{}
	maps.Copy(models, r.models)
	maps.Copy(models, options.Models)
	if options.Seed, options.Models = cmp.Or(options.Seed, r.seed), models; options.Surrogate == nil {
		options.Surrogate = r.surrogate
	}
	return answer.NewAdvisor(ctx, archive, options)
}

// Query returns the Pareto design that best meets q, without any evaluation.
// If none keeps the limits, the error is [ErrUnmet], and the answer is the design that comes closest.
// The first query fits the models; later ones reuse them until the archive grows.
//
// A limit may also name a number in the evaluations' Extra. Such outputs follow the constraints in the answer's G, in order of name.
func (r *Result) Query(ctx context.Context, q inverse.Query) (inverse.Answer, error) {
	advisor, err := r.advisorFor(ctx, q, q.Validate)
	if err != nil {
		return inverse.Answer{}, err
	}
	return advisor.Answer(ctx, q)
}

// Predict returns what to expect of the design x, by the models of Query. It reads only the limits, the confidence and the tolerances of q.
func (r *Result) Predict(ctx context.Context, x []float64, q inverse.Query) (inverse.Answer, error) {
	advisor, err := r.advisorFor(ctx, q, q.ValidateLimits)
	if err != nil {
		return inverse.Answer{}, err
	}
	return advisor.Predict(x, q)
}

// Densify returns n predicted designs that fill the front's gaps, by the models of Query. It reads only the confidence and the given conditions of q.
func (r *Result) Densify(ctx context.Context, n int, q inverse.Query) ([]inverse.Answer, error) {
	advisor, err := r.advisorFor(ctx, inverse.Query{}, q.ValidateLimits)
	if err == nil {
		advisor, err = advisor.Given(ctx, q.Given)
	}
	if err != nil {
		return nil, err
	}
	return advisor.Densify(ctx, n, q.Confidence)
}

// Explain says which variables matter to each output, and what the front's designs have in common.
func (r *Result) Explain(ctx context.Context) (*explain.Report, error) {
	return explain.Run(ctx, r.Archive, surrogate.Options{Model: r.surrogate, Seed: r.seed})
}

func (r *Result) advisorFor(ctx context.Context, q inverse.Query, validate func(moea.Problem) error) (*answer.Advisor, error) {
	archive, err := r.Archive.Including(q.Limited()...)
	if err == nil {
		err = validate(archive.Problem())
	}
	if err != nil {
		return nil, err
	}
	included := archive.Problem().ConstraintNames()[len(r.Archive.Problem().Constraints):]
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if count := r.Archive.Len(); r.advisor == nil || count != r.advised || !slices.Equal(included, r.included) {
		advisor, err := r.advisorOf(ctx, archive, inverse.AdvisorOptions{})
		if err != nil {
			return nil, err
		}
		r.advisor, r.advised, r.included = advisor, count, included
	}
	return r.advisor, nil
}
