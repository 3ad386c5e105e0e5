package moea

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"time"
)

// RunOptions says how an engine calls an evaluator.
type RunOptions struct {
	// Workers is the number of evaluations at a time. 0 means 1.
	Workers int
	// Timeout, if positive, ends each evaluation's context after that long.
	Timeout time.Duration
	// Drain, once closed, starts no more evaluations but lets the running ones finish.
	Drain <-chan struct{}
}

// A StopReason says why a run ended.
type StopReason string

// The reasons for a run to end.
const (
	BudgetSpent    StopReason = "the budget is spent"
	SpaceExhausted StopReason = "every possible design has been evaluated"
	Interrupted    StopReason = "interrupted"
	Aborted        StopReason = "stopped by an error"
)

// failureLimit is how many calls may fail, before any has succeeded, until the run stops.
const failureLimit = 10

// An AllFailedError stops a run, new or resumed, whose first calls all fail, before
// it spends its budget on a broken evaluator. Running again goes on with new designs.
type AllFailedError struct {
	Calls int
	Last  Solution
}

func (e *AllFailedError) Error() string {
	if e.Calls == 1 {
		return "the only evaluation failed: " + e.Last.Error
	}
	return fmt.Sprintf("all %d evaluations failed; the last one: %s", e.Calls, e.Last.Error)
}

// Run evaluates batch after batch until the budget or the space is used up.
//
// When ctx ends, Run returns its error; evaluations that were cut short are not
// recorded, and are repeated by the next Run. Whatever the error, the archive
// holds every result that arrived.
func (e *Engine) Run(ctx context.Context, evaluator Evaluator, options RunOptions) (StopReason, error) {
	d := dispatcher{engine: e, evaluator: evaluator, RunOptions: options}
	for !d.draining() {
		trials, err := e.Ask(ctx, math.MaxInt)
		if err == nil {
			err = d.evaluate(ctx, trials)
		}
		switch {
		case err != nil && ctx.Err() != nil:
			return Interrupted, err
		case err != nil:
			return Aborted, err
		case len(trials) > 0:
			continue
		case d.failures > 0 && e.archive.successes == 0:
			return Aborted, d.allFailed()
		case e.config.Budget > 0 && e.archive.calls+len(e.pending) >= e.config.Budget:
			return BudgetSpent, nil
		default:
			return SpaceExhausted, nil
		}
	}
	return Interrupted, nil
}

// Evaluate calls the evaluator on pending trials and tells the engine each
// result as it arrives. Trials that it leaves without one are handed out again by Ask.
func (e *Engine) Evaluate(ctx context.Context, evaluator Evaluator, trials []Trial, options RunOptions) error {
	d := dispatcher{engine: e, evaluator: evaluator, RunOptions: options, proven: e.archive.successes > 0}
	return d.evaluate(ctx, trials)
}

// A dispatcher keeps the workers busy, and alone talks to the engine.
type dispatcher struct {
	RunOptions
	engine    *Engine
	evaluator Evaluator
	proven    bool // whether the evaluator has been seen to work
	failures  int
	last      Solution // the failure with the highest ID
}

type arrival struct {
	id     int
	report Report
}

func (d *dispatcher) evaluate(ctx context.Context, trials []Trial) error {
	defer d.engine.release(trials)
	if err := atLeast("workers", d.Workers, 0); err != nil {
		return err
	}
	workers := max(d.Workers, 1)
	arrivals := make(chan arrival, min(workers, len(trials)))
	running := 0
	// An error stops new calls only: the running ones are paid for, so their results are awaited.
	var stop error
	for next := 0; ; running-- {
		for ; next < len(trials) && running < workers && stop == nil && ctx.Err() == nil && !d.draining() && !d.hopeless(running); next++ {
			running++
			go d.call(ctx, trials[next], arrivals)
		}
		if running == 0 {
			break
		}
		if err := d.record(ctx, <-arrivals); stop == nil {
			stop = err
		}
	}
	switch {
	case stop != nil:
		return stop
	case ctx.Err() == nil && d.hopeless(0):
		return d.allFailed()
	default:
		return ctx.Err()
	}
}

// hopeless reports whether enough calls have failed, or may be about to, without any success.
func (d *dispatcher) hopeless(running int) bool {
	return !d.proven && d.failures+running >= max(failureLimit, d.Workers)
}

func (d *dispatcher) allFailed() error { return &AllFailedError{Calls: d.failures, Last: d.last} }

func (d *dispatcher) draining() bool {
	select {
	case <-d.Drain:
		return true
	default:
		return false
	}
}

func (d *dispatcher) record(ctx context.Context, a arrival) error {
	if errors.Is(a.report.Err, ErrAbort) {
		return a.report.Err
	}
	if a.report.Err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	s, err := d.engine.Tell(a.id, a.report)
	if s.Status == OK {
		d.proven = true
	} else if d.failures++; s.ID > d.last.ID {
		d.last = s
	}
	return err
}

// call evaluates one trial. It always sends one arrival, even if the evaluator panics.
func (d *dispatcher) call(ctx context.Context, trial Trial, arrivals chan<- arrival) {
	if d.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, d.Timeout)
		defer cancel()
	}
	start := time.Now()
	report := Report{Err: errExited}
	defer func() {
		if cause := recover(); cause != nil {
			report.Err, report.Log = fmt.Errorf("panic: %v", cause), string(debug.Stack())
		}
		report.Duration = time.Since(start)
		arrivals <- arrival{trial.ID, report}
	}()
	report.Outcome, report.Err = d.evaluator.Evaluate(ctx, trial)
	// A function that fails because its time ran out need not say so in its error.
	if report.Err != nil && ctx.Err() != nil && !errors.Is(report.Err, ctx.Err()) {
		report.Err = fmt.Errorf("%w: %w", ctx.Err(), report.Err)
	}
}

var errExited = errors.New("the evaluator ended its goroutine without returning")
