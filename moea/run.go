package moea

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/moea/runner"
)

// Run evaluates designs until the budget or the space is used up, or a limit of options.Stop is reached.
// Whatever the error, the archive holds every result that arrived. See [runner.Run].
func (e *Engine) Run(ctx context.Context, evaluator Evaluator, options RunOptions) (StopReason, error) {
	journal, _ := e.config.Store.(runner.Journal)
	return runner.Run(ctx, driven{e}, evaluator, journal, options)
}

// Evaluate calls the evaluator on pending trials and tells the engine each
// result as it arrives. Trials that it leaves without one are handed out again by Ask.
func (e *Engine) Evaluate(ctx context.Context, evaluator Evaluator, trials []Trial, options RunOptions) error {
	return runner.Evaluate(ctx, driven{e}, evaluator, trials, options)
}

// driven is an Engine as a runner sees it. These methods share the engine's memory, so they are not the Engine's own.
type driven struct{ *Engine }

var _ runner.Reviser = driven{}

func (e driven) Ask(ctx context.Context, dst []Trial) ([]Trial, error) {
	return e.ask(ctx, math.MaxInt, 0, dst)
}

func (e driven) Breed(ctx context.Context, n int) error          { return e.breed(ctx, n, Given{}) }
func (e driven) Release(trials []Trial)                          { e.release(trials) }
func (e driven) Judge(s *Solution, id int, report *Report) error { return e.judge(s, id, report) }
func (e driven) Save(s *Solution) error                          { return e.save(s) }
func (e driven) Admit(s *Solution) error                         { return e.admit(s) }
func (e driven) Score(s *Solution) (runner.Score, bool)          { return e.archive.score(s) }
func (e driven) Latest(x []float64) int                          { return e.archive.latest.Get(e.keyOf(x)) }
func (e driven) Exhausted() bool                                 { return e.unspent() <= 0 }

func (e driven) State() runner.State {
	a := e.archive
	return runner.State{
		Solutions: a.solutions, Failed: a.failed,
		Budget: e.config.Budget, Spent: a.Spent(), Successes: a.successes,
		Pending: e.pending.open, Allowance: e.allowance(),
		Stocked: len(e.unclaimed)+len(e.queue) > 0,
	}
}

// Quiet returns how many calls of the search have passed since the front last advanced by 0.5%, as Stop.Stalled counts them.
func (a *Archive) Quiet() int { return runner.Quiet(a.solutions, a.score) }

func (a *Archive) score(s *Solution) (runner.Score, bool) {
	if s.Status != OK || a.problem.Check(s.X) != nil {
		return runner.Score{}, false
	}
	if a.designSpace != nil {
		design, complete := a.completed(s)
		if !complete {
			return runner.Score{Unfinished: true}, false
		}
		design.X = s.X
		s = &design
	}
	score := runner.Score{F: a.problem.Minimized(s.F), Violation: a.problem.Violation(s.G)}
	if len(a.space.Conditions()) > 0 {
		score.Cell = a.space.Cell(a.space.Encode(s.X))
	}
	return score, true
}
