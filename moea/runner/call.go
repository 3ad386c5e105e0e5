package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/paretogen/paretogen/moea/record"
)

// An Evaluator measures designs. With several workers it is called concurrently.
// It must not modify the trial, and should return soon after ctx ends.
//
// An error, a panic or a value that is not finite is recorded as a failure and
// the run goes on; the Outcome's Log and Extra are kept even then.
type Evaluator interface {
	Evaluate(ctx context.Context, trial record.Trial) (record.Outcome, error)
}

// A Report is what came of a trial.
type Report struct {
	record.Outcome
	// Err, if set, makes the trial a failure: a time-out if it wraps context.DeadlineExceeded.
	Err      error
	Duration time.Duration
	// Worker names the member of a Pool that made the call.
	Worker string
}

// A Remote is an evaluator whose calls queue for workers elsewhere, and whose
// results outlast the process that asked for them. A runner uses Call in place of Evaluate.
type Remote interface {
	Evaluator
	// Call returns the trial's report, which may be left from an earlier run. The timeout
	// and the report's duration leave out any wait in a queue. Once withdraw is closed,
	// a call that no worker has started reports ErrTransient.
	Call(ctx context.Context, trial record.Trial, timeout time.Duration, withdraw <-chan struct{}) Report
	// Forget says that the trial's result is stored, and need be kept no longer. It must not block.
	Forget(trial record.Trial)
}

// A Pool is a Remote whose reports name their workers, so that a broken one can be told from a failing design.
type Pool interface {
	Remote
	// Dismiss keeps a worker from taking more jobs, and has it told why.
	Dismiss(worker, why string)
}

// Call evaluates one trial as Run does: it times the call, ends its
// context after a positive timeout, and turns a panic into a failure.
func Call(ctx context.Context, evaluator Evaluator, trial record.Trial, timeout time.Duration) (report Report) {
	report.call(ctx, evaluator, trial.Clone(), timeout, time.Now())
	return report
}

// call is Call in place, for a trial that the evaluator may keep or write to. Times are taken since some earlier one, which needs
// only the monotonic clock, where time.Now would read the wall clock too.
func (report *Report) call(ctx context.Context, evaluator Evaluator, trial record.Trial, timeout time.Duration, earlier time.Time) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errOwnTimeout)
		defer cancel()
	}
	start := time.Since(earlier)
	defer func() {
		if cause := recover(); cause != nil {
			report.Err = fmt.Errorf("panic: %v", cause)
			report.Log = string(debug.Stack())
		}
		report.Duration = time.Since(earlier) - start
	}()
	report.Outcome, report.Err = evaluator.Evaluate(ctx, trial)
	// A function that fails because its time ran out need not say so in its error.
	if report.Err != nil && ctx.Err() != nil && !errors.Is(report.Err, ctx.Err()) {
		report.Err = fmt.Errorf("%w: %w", ctx.Err(), report.Err)
	}
	if report.Err != nil && errors.Is(context.Cause(ctx), errOwnTimeout) {
		report.Err = timeoutError{report.Err, timeout}
	}
}

// errOwnTimeout tells a call's own time limit from any that its caller has.
var errOwnTimeout = fmt.Errorf("%w", context.DeadlineExceeded)

// A timeoutError names the time limit, which Go's own message does not.
type timeoutError struct {
	error
	limit time.Duration
}

func (e timeoutError) Unwrap() error { return e.error }

func (e timeoutError) Error() string {
	return strings.Replace(e.error.Error(), context.DeadlineExceeded.Error(), fmt.Sprint("no result within the timeout of ", e.limit), 1)
}
