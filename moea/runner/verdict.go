package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paretogen/paretogen/moea/record"
)

const (
	// mostInterruptions is how often one design may be interrupted before it takes
	// the blame, as one does whose process is killed for the memory that it needs.
	mostInterruptions = 3
	// signalLag is how long a signal may reach the simulators before it reaches the run.
	signalLag = time.Second
)

// ErrAbort is wrapped in an evaluator's error to say that no evaluation took place
// and none can: the run stops, and the trial is neither recorded nor counted.
var ErrAbort = errors.New("cannot evaluate")

// ErrInterrupted is wrapped in an evaluator's error to say that something outside
// ended the call, as a scheduler's signal does. The call is repeated, and counted once.
var ErrInterrupted = errors.New("interrupted from outside")

// A DoubtError is an evaluator's way to take back an earlier result. The run stops,
// that result is set aside, and its design is evaluated again on resuming.
type DoubtError struct {
	// ID is the evaluation in doubt.
	ID     int
	Reason string
}

func (e *DoubtError) Error() string {
	return fmt.Sprintf("evaluation %d is in doubt: %s", e.ID, e.Reason)
}

// Unwrap returns ErrAbort, since the call that found the doubt gave no result.
func (e *DoubtError) Unwrap() error { return ErrAbort }

// receive records a call that gave a verdict on its design. Any other is made again, now or on resuming.
func (d *dispatcher) receive(ctx context.Context, a *arrival) {
	d.running--
	switch err := a.report.Err; {
	case err == nil:
		d.accept(a)
		return
	case errors.Is(err, ErrAbort):
		if doubt, is := errors.AsType[*DoubtError](err); is {
			d.doubted = append(d.doubted, doubt.ID)
		}
		d.fail(err)
	case ctx.Err() != nil:
		d.fail(ctx.Err())
	case Stopped(err, d.draining()):
	case !errors.Is(err, ErrTransient) && !d.interrupted(a):
		d.accept(a)
		return
	case !d.halted(ctx):
		d.outage.hold(a.trial, err)
		if d.running == 0 {
			d.publish(err.Error(), "")
		}
		return
	}
	d.dropped = append(d.dropped, a.trial)
}

// Stopped reports whether a call's error is no verdict because its caller is stopping.
// A scheduler signals the simulators too, and they may end in any way. A time-out still counts.
func Stopped(err error, stopping bool) bool {
	return stopping && err != nil && !errors.Is(err, context.DeadlineExceeded)
}

// interrupted reports whether a call was interrupted, and not so often that its design is to blame.
func (d *dispatcher) interrupted(a *arrival) bool {
	if !errors.Is(a.report.Err, ErrInterrupted) {
		return false
	}
	if d.interruptions == nil {
		d.interruptions = map[int]int{}
	}
	d.interruptions[a.trial.ID]++
	if d.interruptions[a.trial.ID] < mostInterruptions {
		return true
	}
	delete(d.interruptions, a.trial.ID)
	a.report.Err = fmt.Errorf("%w (%d times in a row, as happens to a design that needs too much memory)", a.report.Err, mostInterruptions)
	return false
}

type timedFailure struct {
	id      int
	arrived time.Time
}

func (d *dispatcher) noteFailure(s *record.Solution) {
	if cause, repeated := d.failedBefore[s.ID]; !repeated || cause != causeOf(*s) {
		d.failures++
	}
	if s.ID >= d.last.ID {
		d.last = *s
	}
	if s.Status == record.Failed {
		d.recent = append(d.recent[max(len(d.recent)+1-d.Workers, 0):], timedFailure{s.ID, time.Now()})
	}
}

// takeBack reopens the results in doubt, and any unfamiliar failures that came just ahead of a signal to stop.
func (d *dispatcher) takeBack() error {
	state := d.engine.State()
	ids := d.doubted
	d.doubted = nil
	if len(d.recent) > 0 && d.draining() {
		recent := slices.DeleteFunc(d.recent, func(f timedFailure) bool { return d.drained.Sub(f.arrived) > signalLag || state.find(f.id) == nil })
		slices.SortFunc(recent, func(f, g timedFailure) int { return f.id - g.id })
		for _, f := range recent {
			if !state.familiar(*state.find(f.id), recent[0].id) {
				ids = append(ids, f.id)
			}
		}
		d.recent = nil
	}
	slices.Sort(ids)
	var taken []record.Solution
	for _, id := range slices.Compact(ids) {
		if s := state.find(id); s != nil {
			taken = append(taken, *s)
		}
	}
	return d.reopen(taken)
}
