package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/paretogen/paretogen/moea/record"
)

// Options says how an evaluator is called.
type Options struct {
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
	Last             record.Solution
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

// Run evaluates an engine's trials until the budget or the space is used up, or a limit of options.Stop is reached.
// If the budget ends in a streak of failures of a new kind, up to two more calls test whether the set-up is broken.
// The journal, unless it is nil, is told of the run's progress.
//
// When ctx ends, Run returns its error; evaluations that were cut short are not
// recorded, and are repeated by the next Run. Whatever the error, the engine
// holds every result that arrived.
func Run(ctx context.Context, engine Engine, evaluator Evaluator, journal Journal, options Options) (ending StopReason, err error) {
	d := newDispatcher(engine, evaluator, options)
	d.journal = journal
	d.publish("", "")
	defer func() {
		if errors.Is(err, ErrTransient) {
			d.publish(d.published.Outage, ending)
		} else {
			d.publish("", ending)
		}
	}()
	d.watchStall()

	err = d.repeatUnexplained()
	switch {
	case err != nil:
	case options.Async:
		err = d.evaluateAsync(ctx)
	default:
		err = d.evaluateBatches(ctx)
	}

	state := engine.State()
	early := d.stopping()
	switch {
	case err != nil && ctx.Err() != nil:
		return Interrupted, err
	case err != nil:
		return Aborted, err
	case early == Interrupted, early != "" && (state.Budget == 0 || state.Spent < float64(state.Budget)):
		return early, nil
	case d.last.ID > 0 && (state.Successes == 0 || d.untestable(state.trailing())):
		return Aborted, d.allFailed()
	case state.Budget > 0 && (state.Allowance <= 0 || state.Pending > 0):
		return BudgetSpent, nil
	default:
		return SpaceExhausted, nil
	}
}

// Evaluate calls the evaluator on pending trials, and gives the engine each result as it arrives. It releases the trials that it leaves without one.
func Evaluate(ctx context.Context, engine Engine, evaluator Evaluator, trials []record.Trial, options Options) error {
	return newDispatcher(engine, evaluator, options).evaluate(ctx, trials)
}

func (d *dispatcher) evaluateBatches(ctx context.Context) error {
	var trials []record.Trial
	for {
		// Streaks and stalls are judged between whole batches, so that a resumed run does as an unbroken one.
		state := d.engine.State()
		if !state.Stocked || state.Allowance <= 0 {
			tested, err := d.review(ctx)
			if err != nil {
				return err
			}
			if tested {
				continue
			}
		}
		if !state.Stocked {
			d.stall.catchUp()
		}
		if d.stopping() != "" {
			return nil
		}

		var err error
		if trials, err = d.engine.Ask(ctx, trials[:0]); err != nil {
			return err
		}
		if err := d.evaluate(ctx, trials); err != nil || len(trials) == 0 {
			return err
		}
	}
}

// evaluateAsync makes an asynchronous run, which pauses only to test a suspect streak.
func (d *dispatcher) evaluateAsync(ctx context.Context) error {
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
