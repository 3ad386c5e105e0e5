package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paretogen/paretogen/moea/record"
)

// A dispatcher keeps the workers busy, and alone talks to the engine.
type dispatcher struct {
	Options
	engine    Engine
	reviser   Reviser // the engine, if it is one
	budget    int
	evaluator Evaluator
	remote    Remote // the evaluator, if it is one
	began     time.Time
	drained   time.Time   // when Drain was found closed
	deadline  time.Time   // zero without a limit on wall time
	stall     *stallWatch // nil unless a stall ends the run
	feeder    *feeder     // nil unless the run is asynchronous
	outage    outage
	journal   Journal // may be nil
	published Progress
	reviewer

	ready    []record.Trial // handed out by the engine, and waiting for a worker
	dropped  []record.Trial // called, but left without a result
	running  int
	arrivals chan arrival
	// latest is the room for each result in turn. A local variable would be allocated, since an interface is given its address.
	latest record.Solution
	// err stops new calls only: the running ones are paid for, so their results are awaited.
	err error

	proven   bool            // whether the evaluator has been seen to work
	failures int             // not counting those that only repeat an earlier run's
	last     record.Solution // the failure with the highest ID
	cause    error           // the evaluator's latest

	interruptions map[int]int // by ID
	// recent holds the latest failures, and doubted the results that the evaluator has taken back.
	recent  []timedFailure
	doubted []int
}

type arrival struct {
	trial  record.Trial
	report Report
}

func newDispatcher(engine Engine, evaluator Evaluator, options Options) *dispatcher {
	state := engine.State()
	d := &dispatcher{Options: options, engine: engine, evaluator: evaluator, budget: state.Budget, began: time.Now(), proven: state.Successes > 0}
	d.reviser, _ = engine.(Reviser)
	d.remote, _ = evaluator.(Remote)
	d.Workers = cmp.Or(d.Workers, 1)
	d.arrivals = make(chan arrival, max(d.Workers, 0))
	d.outage = outage{limit: cmp.Or(d.Stop.Outage, defaultOutage), notify: options.Notify}
	if d.Stop.After > 0 {
		d.deadline = d.began.Add(d.Stop.After)
	}
	return d
}

// evaluate returns once the trials, and any that the feeder adds, have results or must be left.
func (d *dispatcher) evaluate(ctx context.Context, trials []record.Trial) error {
	d.ready = slices.Clip(trials)
	defer func() {
		d.engine.Release(slices.Concat(d.ready, d.dropped, d.outage.held))
		d.dropped, d.outage.held = nil, nil
	}()
	if d.Workers < 0 {
		return fmt.Errorf("workers is %d; it must be at least 0", d.Workers)
	}
	var timeUp <-chan time.Time
	if !d.deadline.IsZero() {
		timeUp = time.After(time.Until(d.deadline))
	}
	var a arrival
	workers := &workerPool{jobs: make(chan record.Trial), withdraw: make(chan struct{})}
	for !d.halted(ctx) {
		d.launch(ctx, workers)
		if d.feed(ctx) {
			continue
		}
		if !d.busy() && d.outage.retry == nil {
			break
		}
		select {
		case a = <-d.arrivals:
			d.receive(ctx, &a)
		case err := <-d.feeder.done():
			d.endBreeding(err)
		case <-d.outage.retry:
			d.ready = append(d.outage.take(), d.ready...)
		case <-timeUp:
			d.deadline = time.Unix(0, 0)
		case <-d.Drain:
		case <-ctx.Done():
		}
	}
	workers.close()
	for d.busy() {
		select {
		case a = <-d.arrivals:
			d.receive(ctx, &a)
		case err := <-d.feeder.done():
			d.endBreeding(err)
		}
	}
	d.fail(d.takeBack())
	switch {
	case d.err != nil:
		return d.err
	case ctx.Err() != nil:
		return ctx.Err()
	case d.unproven(0):
		return d.allFailed()
	case len(d.outage.held) > 0 && d.stopping() == "":
		return d.outage.failure()
	}
	return nil
}

func (d *dispatcher) busy() bool { return d.running > 0 || d.feeder.done() != nil }

// idle counts the free workers. One whose trial waits out an outage is not free.
func (d *dispatcher) idle() int { return d.Workers - d.running - len(d.outage.held) }

func (d *dispatcher) halted(ctx context.Context) bool {
	return d.err != nil || ctx.Err() != nil || d.stopping() != ""
}

func (d *dispatcher) draining() bool {
	select {
	case <-d.Drain:
		if d.drained.IsZero() {
			d.drained = time.Now()
		}
		return true
	default:
		return false
	}
}

// stopping returns the reason to start no more calls, or "".
func (d *dispatcher) stopping() StopReason {
	switch {
	case d.draining():
		return Interrupted
	case d.stall != nil && d.stall.stalled:
		return Stalled
	case !d.deadline.IsZero() && !time.Now().Before(d.deadline):
		return TimeUp
	}
	return ""
}

// unproven reports whether enough calls have failed, or may be about to, without any success.
func (d *dispatcher) unproven(running int) bool {
	return !d.proven && d.failures+running >= max(failureLimit, d.Workers)
}

func (d *dispatcher) allFailed() error {
	state := d.engine.State()
	return &AllFailedError{Calls: len(state.trailing()), Successes: state.Successes, Last: d.last.Clone(), Cause: d.cause}
}

func (d *dispatcher) say(format string, args ...any) { d.outage.say(format, args...) }

func (d *dispatcher) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// accept stores a result at once. The engine admits it as soon as it is not breeding.
func (d *dispatcher) accept(a *arrival) {
	s := &d.latest
	*s = record.Solution{}
	if err := d.engine.Judge(s, a.trial.ID, &a.report); err != nil {
		d.fail(err)
		return
	}
	if a.report.Err != nil {
		d.cause = a.report.Err
	}
	if d.withholds(a, s.Status) {
		d.withheld = new(a.report)
		d.dropped = append(d.dropped, a.trial)
		if s.Status != record.OK {
			d.withheld.Err = errors.New(s.Error)
		}
		if d.remote != nil {
			d.remote.Forget(a.trial)
		}
		return
	}
	d.noteWorker(s, a.report.Worker)
	if s.Status == record.OK {
		d.proven = true
	} else {
		d.noteFailure(s)
	}
	if err := d.engine.Save(s); err != nil {
		d.fail(err)
	} else if d.remote != nil {
		d.remote.Forget(a.trial)
	}
	d.publish("", "")
	if held := d.outage.end(); len(held) > 0 {
		d.ready = append(held, d.ready...)
	}
	d.stall.add(s)
	if d.feeder != nil {
		d.stall.catchUp()
		d.feeder.dry = false
		if d.feeder.done() != nil {
			d.feeder.meanwhile = append(d.feeder.meanwhile, *s)
			return
		}
	}
	d.fail(d.engine.Admit(s))
}
