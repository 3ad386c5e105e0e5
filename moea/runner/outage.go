package runner

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paretogen/paretogen/moea/record"
)

// ErrTransient is wrapped in an evaluator's error to say that no evaluation took
// place for a passing reason that has nothing to do with the design, such as a
// licence outage. The call is neither recorded nor counted, and the same trial
// is tried again after a pause. A run that gives up returns an error that wraps it.
var ErrTransient = errors.New("temporarily unavailable")

const (
	firstPause    = time.Second
	longestPause  = time.Minute
	defaultOutage = 6 * time.Hour
	// reminderGap is how much pausing passes between two messages about one outage.
	reminderGap = 10 * time.Minute
)

// An outage lasts from a transient error to the next result. Its trials pause together.
type outage struct {
	limit  time.Duration
	notify func(string)

	held          []record.Trial
	retry         <-chan time.Time // nil unless the held trials are due to be tried again
	cause         error
	pause, paused time.Duration // the latest pause, and the sum of them all

	announced string // the cause that the user last heard of
	reminded  time.Duration
}

// hold keeps a trial until its pause is over or, past the limit, until a call in progress gives a result.
func (o *outage) hold(trial record.Trial, cause error) {
	o.held = append(o.held, trial)
	o.cause = cause
	if o.retry != nil || o.paused >= o.limit {
		return
	}
	// With fewer licences than workers, an outage follows every result. That is said once.
	if o.paused == 0 && cause.Error() != o.announced {
		o.announced = cause.Error()
		o.say("Evaluation %d is waiting (%v). It is tried again after growing pauses, at no cost to the budget.", trial.ID, cause)
	} else if o.paused-o.reminded >= reminderGap {
		o.reminded = o.paused
		o.say("Still waiting after %v (%v).", o.paused, cause)
	}
	o.pause = min(max(2*o.pause, firstPause), longestPause, o.limit-o.paused)
	o.paused += o.pause
	o.retry = time.After(o.pause)
}

// take returns the held trials, oldest first.
func (o *outage) take() []record.Trial {
	trials := o.held
	o.held, o.retry = nil, nil
	slices.SortFunc(trials, func(a, b record.Trial) int { return a.ID - b.ID })
	return trials
}

// end follows a result, which shows that the held trials are worth another try.
func (o *outage) end() []record.Trial {
	if o.paused > 0 && len(o.held) == 0 && o.announced != "" {
		o.announced = ""
		o.say("Results are arriving again.")
	}
	o.pause, o.paused, o.reminded = 0, 0, 0
	return o.take()
}

func (o *outage) failure() error {
	return fmt.Errorf("evaluation %d was still refused after %v of waiting (%w); nothing is lost, and running again goes on from here",
		o.held[len(o.held)-1].ID, o.paused, o.cause)
}

func (o *outage) say(format string, args ...any) {
	if o.notify != nil {
		o.notify(fmt.Sprintf(format, args...))
	}
}
