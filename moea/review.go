package moea

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// Names of the calls that put a suspect streak of failures to the test. Each counts only if it clears the set-up.
const (
	// ControlOperator marks a second call of a design that succeeded. If it fails now, the set-up is broken.
	ControlOperator = "control"
	// RecheckOperator marks a second call of a design that failed. If it succeeds now, the set-up was broken.
	RecheckOperator = "recheck"
)

// A Pool is a Remote whose reports name their workers, so that a broken one can be told from a failing design.
type Pool interface {
	Remote
	// Dismiss keeps a worker from taking more jobs, and has it told why.
	Dismiss(worker, why string)
}

// A reviewer holds what a dispatcher knows of the failures that may not be their designs' fault.
type reviewer struct {
	// cleared is an ID up to which no streak needs a test.
	cleared int
	// testing is the ID of the test in progress, and accused the worker whose streak it is for, if any.
	testing int
	accused string
	// withheld is that test's report, if it was not recorded.
	withheld *Report
	// failedBefore holds the causes of the failures that this run repeats, by ID.
	failedBefore map[int]string
	// byWorker holds the IDs of each worker's failures since its last success. Without any, it is at work.
	byWorker map[string][]int
}

func (r *reviewer) note(s *Solution, worker string) {
	if worker == "" {
		return
	}
	if r.byWorker == nil {
		r.byWorker = map[string][]int{}
	}
	if s.Status == OK {
		r.byWorker[worker] = nil
	} else {
		r.byWorker[worker] = append(r.byWorker[worker], s.ID)
	}
}

// A suspicion is a streak that is due for a test, and the worker that made it if others did not fail.
type suspicion struct {
	streak
	worker string
	// open says that no call has succeeded since.
	open bool
}

// suspicion returns the next streak to test. Apart from workers' own, it depends
// on the archive alone, so a resumed run makes the same tests as an unbroken one.
func (d *dispatcher) suspicion() (suspicion, bool) {
	e, a := d.engine, d.engine.archive
	if len(a.failed) == 0 || a.successes == 0 {
		return suspicion{}, false
	}
	if s, found := d.suspectWorker(); found {
		return s, true
	}
	trailing := a.trailing()
	from, _ := slices.BinarySearch(a.failed, d.cleared+1)
	for last := 0; from < len(a.failed); from++ {
		if a.failed[from] <= last || a.find(a.failed[from]).Operator == ImportedOperator {
			continue
		}
		s := a.streakAround(a.failed[from])
		last = s.last().ID
		open := len(trailing) > 0 && trailing.last().ID == last
		first := s[0].ID
		for e.pending.within(s[0].ID, last) { // a success may yet split it there
			s = s[1:]
		}
		if a.suspect(s, first) && (open || !e.rechecked(s)) {
			return suspicion{streak: s, open: open}, true
		}
		if !open && !e.pending.within(0, last+1) {
			d.cleared = last
		}
	}
	return suspicion{}, false
}

// rechecked reports whether the design that a recheck would repeat has had another call.
func (e *Engine) rechecked(s streak) bool {
	failure, _ := s.commonest()
	return e.archive.latest.get(e.keyOf(failure.X)) != failure.ID
}

// suspectWorker finds a worker that only fails while another succeeds.
func (d *dispatcher) suspectWorker() (suspicion, bool) {
	a, atWork, failing := d.engine.archive, false, suspicion{}
	for _, worker := range slices.Sorted(maps.Keys(d.byWorker)) {
		var s streak
		for _, id := range slices.Sorted(slices.Values(d.byWorker[worker])) {
			if failure := a.find(id); failure != nil && failure.Status != OK {
				s = append(s, *failure)
			}
		}
		if len(s) == 0 {
			atWork = true
		} else if a.suspect(s, s[0].ID) && !d.engine.rechecked(s) {
			failing = suspicion{streak: s, worker: worker}
		}
	}
	return failing, atWork && failing.streak != nil
}

// review tests the next suspect streak, while no call is in progress, and reports whether there was one.
func (d *dispatcher) review(ctx context.Context) (bool, error) {
	e := d.engine
	if e.pending.open > 0 || d.halted(ctx) {
		return false, nil
	}
	s, found := d.suspicion()
	spent := e.allowance() <= 0
	if !found || spent && !e.endsIn(s) {
		return false, nil
	}
	trial, err := e.testOf(s)
	if trial.ID == 0 || err != nil {
		return false, err
	}
	if spent && s.open {
		d.say("The budget is spent, but the last %d evaluations failed in a way that none had before. Up to two more calls test whether the set-up is at fault.", len(s.streak))
	}
	d.testing = trial.ID
	defer func() { d.testing = 0 }()
	// A worker cannot clear itself, so the call is made until another takes it.
	for attempt := 1; ; attempt++ {
		d.accused, d.withheld = "", nil
		if attempt <= d.Workers {
			d.accused = s.worker
		}
		if err := d.evaluate(ctx, []Trial{trial}); err != nil || d.withheld == nil {
			return true, err
		}
		if trial.Operator == ControlOperator || d.withheld.Err == nil {
			break
		}
	}
	d.testing = 0
	if err := errors.Join(e.cancelTests(), d.reopen(d.widen(s.streak))); err != nil {
		return true, err
	}
	if trial.Operator == ControlOperator {
		return true, &AllFailedError{Calls: len(s.streak), Last: s.last(), Successes: e.archive.successes, Controlled: true, Cause: d.cause}
	}
	return true, d.absolve(s)
}

// endsIn reports whether a run ends in a streak of a new cause, or in that streak's control. Its tests are then made
// beyond the budget: only they tell a finished run from a broken one, and their results keep them from being made again.
func (e *Engine) endsIn(s suspicion) bool {
	a := e.archive
	last := a.solutions[len(a.solutions)-1]
	overdrawn := a.calls > e.config.Budget && last.Operator == ControlOperator && last.ID == s.last().ID+1
	return (s.open || overdrawn) && a.novel(s.streak)
}

// absolve follows a recheck that succeeded, and gives its result to the evaluation that had failed.
func (d *dispatcher) absolve(s suspicion) error {
	failure, _ := s.commonest()
	d.say("%d evaluations failed in a row (%s), but one has now succeeded. They are repeated at no cost to the budget.", len(s.streak), failure.Error)
	if pool, can := d.remote.(Pool); can && s.worker != "" {
		pool.Dismiss(s.worker, "its evaluations fail where another worker's succeed: "+failure.Error)
	}
	delete(d.byWorker, s.worker)
	for _, pending := range d.engine.Pending() {
		if slices.Equal(pending.X, failure.X) {
			d.record(&arrival{pending, *d.withheld})
		}
	}
	return d.err
}

// testOf hands out the call that tests a streak: a control while it is open, and then a recheck.
// The trial has no ID if no test can be made.
func (e *Engine) testOf(s suspicion) (Trial, error) {
	failure, _ := s.commonest()
	trial := Trial{X: failure.X, Operator: RecheckOperator, Retry: failure.Retry + 1}
	if s.open {
		x, found := e.archive.control()
		if !found {
			return Trial{}, nil
		}
		trial = Trial{X: x, Operator: ControlOperator}
	}
	p := e.planOf(trial)
	e.planned.add(p.key)
	return e.issue(&p), e.checkpoint()
}

// withholds reports whether a call is a test that is not to be recorded, since it does not clear the set-up.
func (d *dispatcher) withholds(a *arrival, status Status) bool {
	switch {
	case a.trial.ID != d.testing:
		return false
	case a.trial.Operator == ControlOperator:
		return status != OK
	case status == OK:
		return d.engine.canReopen()
	}
	return d.accused != "" && a.report.Worker == d.accused
}

// repeatUnexplained starts a run by taking back the failures that the last one ended in, if the set-up
// may have caused them and no control can show whether it did.
func (d *dispatcher) repeatUnexplained() error {
	e, s := d.engine, d.engine.archive.trailing()
	if err := e.cancelTests(); err != nil {
		return err
	}
	stuck := e.allowance() <= 0 || e.unspent() <= 0
	if len(s) == 0 || !e.canReopen() || !e.archive.untestable(s) && (e.archive.successes > 0 || len(s) < shortestStreak && !stuck) {
		return nil
	}
	d.say("The last %d evaluations failed, so they are repeated at no cost to the budget.", len(s))
	d.failedBefore = map[int]string{}
	for _, failure := range s {
		d.failedBefore[failure.ID] = causeOf(failure)
	}
	return d.reopen(d.widen(s))
}

// widen adds to a streak the like failures of calls that ran beside its first, and that a success split from it.
func (d *dispatcher) widen(s streak) (wider streak) {
	failure, _ := s.commonest()
	for id := s[0].ID - d.Workers + 1; id < s[0].ID; id++ {
		if other := d.engine.archive.find(id); other != nil && other.Status.Failure() && causeOf(*other) == causeOf(failure) {
			wider = append(wider, *other)
		}
	}
	return append(wider, s...)
}

// reopen takes evaluations back, and has the stall watch forget them.
func (d *dispatcher) reopen(solutions []Solution) error {
	if len(solutions) == 0 {
		return nil
	}
	d.cleared = min(d.cleared, solutions[0].ID-1)
	err := d.engine.reopen(solutions)
	if d.stall != nil {
		d.stall = newStallWatch(d.engine.archive, d.Stop.Stalled)
	}
	return err
}
