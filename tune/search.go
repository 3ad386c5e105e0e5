package tune

import (
	"context"
	"errors"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Search hands out settings and takes their metrics, for a caller who does the measuring. It is not safe for concurrent use.
type Search[S, M any] struct {
	engine *moea.Engine
	result *Result[S, M]
}

// A Trial is some settings that await their metrics.
type Trial[S any] struct {
	ID       int
	Settings S
}

// Start begins a search, or resumes the one in options.Store. The study needs no Measure.
func (s Study[S, M]) Start(options paretogen.Options) (*Search[S, M], error) {
	p, current, err := s.begin(&options)
	if err != nil {
		return nil, err
	}
	engine, err := paretogen.NewEngine(p.problem, options)
	if err != nil {
		return nil, err
	}
	return &Search[S, M]{engine, &Result[S, M]{Untyped: paretogen.NewResult(engine.Archive(), options.Seed), plan: p, current: current}}, nil
}

// Ask returns n trials, or fewer once the budget is spent. The first of a new search has the current settings.
func (s *Search[S, M]) Ask(ctx context.Context, n int) ([]Trial[S], error) {
	return s.typed(s.engine.Ask(ctx, n))
}

// AskGiven is Ask under conditions that nobody chooses, by the names of their fields.
func (s *Search[S, M]) AskGiven(ctx context.Context, n int, conditions map[string]float64) ([]Trial[S], error) {
	return s.typed(s.engine.AskGiven(ctx, n, conditions))
}

func (s *Search[S, M]) typed(trials []moea.Trial, err error) ([]Trial[S], error) {
	return lists.Map(trials, func(t moea.Trial) Trial[S] { return Trial[S]{t.ID, s.result.plan.settings(t.X)} }), err
}

// Tell records a trial's metrics or, if failure is not nil, that it failed.
func (s *Search[S, M]) Tell(id int, metrics M, failure error) error {
	report := moea.Report{Err: failure}
	if failure == nil {
		report.Outcome = s.result.plan.outcome(metrics)
	}
	_, err := s.engine.Tell(id, report)
	return err
}

// Result follows the search: it answers from whatever has been told so far.
func (s *Search[S, M]) Result() *Result[S, M] { return s.result }

// Reopen returns the result of a stored run, such as runfile.At gives, to answer from. It measures nothing and writes nothing.
func (s Study[S, M]) Reopen(store moea.Store) (*Result[S, M], error) {
	p, err := s.plan()
	if err != nil {
		return nil, err
	}
	solutions, checkpoint, err := store.Load()
	if err == nil && len(solutions) == 0 {
		err = errors.New("the store holds no evaluation; check its path")
	}
	var seed uint64
	if stored := checkpoint.Definition; err == nil && stored != nil {
		seed = stored.Seed
		solutions, err = p.problem.Adopt(stored.Problem, solutions)
	}
	if err != nil {
		return nil, err
	}
	archive, err := moea.NewArchive(p.problem, solutions...)
	if err != nil {
		return nil, err
	}
	result := &Result[S, M]{Untyped: paretogen.NewResult(archive, seed), plan: p}
	result.current, _ = p.vector(s.Current) // today's settings may be none of the study's
	return result, nil
}
