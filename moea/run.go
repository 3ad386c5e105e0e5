package moea

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strings"
	"time"
)

// RunOptions says how an engine calls an evaluator.
type RunOptions struct {
	// Workers is the number of evaluations at a time. 0 means 1.
	Workers int
	// Timeout, if positive, ends each evaluation's context after that long.
	Timeout time.Duration
	// Async has Run breed while evaluations are in progress, so that no worker waits
	// for the slowest of a batch. The designs then depend on the order of the results.
	Async bool
	// Stop holds the limits other than the budget.
	Stop Stop
	// Drain, once closed, starts no more evaluations but lets the running ones finish.
	Drain <-chan struct{}
	// Notify, if set, is told of outages, and of failures that are repeated. It is never called concurrently.
	Notify func(message string)
}

// Stop holds the limits that end a run early. Evaluations in progress finish first.
type Stop struct {
	// After, if positive, is the wall time after which no evaluation starts.
	After time.Duration
	// Stalled, if positive, ends the run once that many calls in a row have advanced
	// the front by under 0.5%, or cut the least violation by under 0.5%.
	Stalled int
	// Outage is the most that the pauses after ErrTransient may add up to. 0 means 6 hours.
	Outage time.Duration
}

// A StopReason says why a run ended.
type StopReason string

// The reasons for a run to end.
const (
	BudgetSpent    StopReason = "the budget is spent"
	SpaceExhausted StopReason = "every possible design has been evaluated"
	TimeUp         StopReason = "the time limit is reached"
	Stalled        StopReason = "the front has stalled"
	Interrupted    StopReason = "interrupted"
	Aborted        StopReason = "stopped by an error"
)

// failureLimit is how many calls may fail, before any has succeeded, until the run stops.
const failureLimit = 10

// An AllFailedError stops a run whose calls have all failed, from the start or since
// some moment, before it spends its budget on a broken evaluator. Running again
// repeats those calls, at no cost to the budget.
type AllFailedError struct {
	// Calls counts the failures in a row, and Successes the calls that succeeded before them.
	Calls, Successes int
	Last             Solution
	// Controlled says that a design which had succeeded was then tried again, and failed too.
	Controlled bool
	// Cause is the evaluator's latest error, if it came in this run.
	Cause error
}

// Unwrap returns the Cause.
func (e *AllFailedError) Unwrap() error { return e.Cause }

func (e *AllFailedError) Error() string {
	switch {
	case e.Controlled:
		return fmt.Sprintf("%d evaluations failed in a row, and so did a design that had succeeded before; the last one: %s", e.Calls, e.Last.Error)
	case e.Successes > 0:
		return fmt.Sprintf("the last %d evaluations all failed, in a way that none had before; the last one: %s", e.Calls, e.Last.Error)
	case e.Calls == 1:
		return "the only evaluation failed: " + e.Last.Error
	}
	return fmt.Sprintf("all %d evaluations failed; the last one: %s", e.Calls, e.Last.Error)
}

// Run evaluates designs until the budget or the space is used up, or a limit of options.Stop is reached.
// If the budget ends in a streak of failures of a new kind, up to two more calls test whether the set-up is broken.
//
// When ctx ends, Run returns its error; evaluations that were cut short are not
// recorded, and are repeated by the next Run. Whatever the error, the archive
// holds every result that arrived.
func (e *Engine) Run(ctx context.Context, evaluator Evaluator, options RunOptions) (ending StopReason, _ error) {
	d := newDispatcher(e, evaluator, options)
	d.journal, _ = e.config.Store.(Journal)
	d.publish("", "")
	defer func() { d.publish("", ending) }()
	if options.Stop.Stalled > 0 {
		d.stall = newStallWatch(e.archive, options.Stop.Stalled)
	}
	err := d.repeatUnexplained()
	switch {
	case err != nil:
	case options.Async:
		err = d.evaluateFreely(ctx)
	default:
		err = d.evaluateBatches(ctx)
	}
	switch early := d.stopping(); {
	case err != nil && ctx.Err() != nil:
		return Interrupted, err
	case err != nil:
		return Aborted, err
	case early == Interrupted, early != "" && (e.config.Budget == 0 || e.archive.calls < e.config.Budget):
		return early, nil
	case d.last.ID > 0 && (e.archive.successes == 0 || e.archive.untestable(e.archive.trailing())):
		return Aborted, d.allFailed()
	case e.config.Budget > 0 && e.archive.calls+e.pending.open >= e.config.Budget:
		return BudgetSpent, nil
	default:
		return SpaceExhausted, nil
	}
}

func (d *dispatcher) evaluateBatches(ctx context.Context) error {
	var trials []Trial
	for {
		// Streaks and stalls are judged between whole batches, so that a resumed run does as an unbroken one.
		between := !d.engine.stocked()
		if between || d.engine.allowance() <= 0 {
			if tested, err := d.review(ctx); err != nil {
				return err
			} else if tested {
				continue
			}
		}
		if between {
			d.stall.catchUp()
		}
		if d.stopping() != "" {
			return nil
		}
		var err error
		if trials, err = d.engine.ask(ctx, math.MaxInt, 0, trials[:0]); err == nil {
			err = d.evaluate(ctx, trials)
		}
		if err != nil || len(trials) == 0 {
			return err
		}
	}
}

// evaluateFreely makes an asynchronous run, which pauses only to test a suspect streak.
func (d *dispatcher) evaluateFreely(ctx context.Context) error {
	for reviewing := true; ; {
		f := &feeder{reviewing: reviewing}
		d.feeder = f
		d.stall.catchUp()
		if err := d.evaluate(ctx, nil); err != nil || d.stopping() != "" {
			return err
		}
		d.feeder = nil
		tested, err := d.review(ctx)
		if err != nil || !tested && !f.paused {
			return err
		}
		reviewing = tested
	}
}

// Evaluate calls the evaluator on pending trials and tells the engine each
// result as it arrives. Trials that it leaves without one are handed out again by Ask.
func (e *Engine) Evaluate(ctx context.Context, evaluator Evaluator, trials []Trial, options RunOptions) error {
	return newDispatcher(e, evaluator, options).evaluate(ctx, trials)
}

// A Remote is an evaluator whose calls queue for workers elsewhere, and whose
// results outlast the process that asked for them. An engine uses Call in place of Evaluate.
type Remote interface {
	Evaluator
	// Call returns the trial's report, which may be left from an earlier run. The timeout
	// and the report's duration leave out any wait in a queue. Once withdraw is closed,
	// a call that no worker has started reports ErrTransient.
	Call(ctx context.Context, trial Trial, timeout time.Duration, withdraw <-chan struct{}) Report
	// Forget says that the trial's result is stored, and need be kept no longer. It must not block.
	Forget(trial Trial)
}

// Call evaluates one trial as an engine does: it times the call, ends its
// context after a positive timeout, and turns a panic into a failure.
func Call(ctx context.Context, evaluator Evaluator, trial Trial, timeout time.Duration) (report Report) {
	report.call(ctx, evaluator, trial.clone(), timeout, time.Now())
	return report
}

// call is Call in place, for a trial that the evaluator may keep or write to. Times are taken since some earlier one, which needs
// only the monotonic clock, where time.Now would read the wall clock too.
func (report *Report) call(ctx context.Context, evaluator Evaluator, trial Trial, timeout time.Duration, earlier time.Time) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errOwnTimeout)
		defer cancel()
	}
	start := time.Since(earlier)
	defer func() {
		if cause := recover(); cause != nil {
			report.Err, report.Log = fmt.Errorf("panic: %v", cause), string(debug.Stack())
		}
		report.Duration = time.Since(earlier) - start
	}()
	report.Outcome, report.Err = evaluator.Evaluate(ctx, trial)
	// A function that fails because its time ran out need not say so in its error.
	if report.Err != nil && ctx.Err() != nil && !errors.Is(report.Err, ctx.Err()) {
		report.Err = fmt.Errorf("%w: %w", ctx.Err(), report.Err)
	}
	if report.Err != nil && errors.Is(context.Cause(ctx), errOwnTimeout) {
		report.Err = overtime{report.Err, timeout}
	}
}

// errOwnTimeout tells a call's own time limit from any that its caller has.
var errOwnTimeout = fmt.Errorf("%w", context.DeadlineExceeded)

// An overtime names the time limit, which Go's own message does not.
type overtime struct {
	error
	limit time.Duration
}

func (e overtime) Unwrap() error { return e.error }

func (e overtime) Error() string {
	return strings.Replace(e.error.Error(), context.DeadlineExceeded.Error(), fmt.Sprint("no result within the timeout of ", e.limit), 1)
}
