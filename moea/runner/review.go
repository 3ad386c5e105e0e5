package runner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// A reviewer holds what a dispatcher knows of the failures that may not be their designs' fault.
type reviewer struct {
	// cleared is an ID up to which no streak needs a test.
	cleared int
	// testing is the ID of the test in progress, and suspect the worker whose streak it is for, if any.
	testing int
	suspect string
	// withheld is that test's report, if it was not recorded.
	withheld *Report
	// failedBefore holds the causes of the failures that this run repeats, by ID.
	failedBefore map[int]string
	// byWorker holds the IDs of each worker's failures since its last success. Without any, it is at work.
	byWorker map[string][]int
}

func (r *reviewer) noteWorker(s *record.Solution, worker string) {
	if worker == "" {
		return
	}
	if r.byWorker == nil {
		r.byWorker = map[string][]int{}
	}
	if s.Status == record.OK {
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
// on the records alone, so a resumed run makes the same tests as an unbroken one.
func (d *dispatcher) suspicion() (suspicion, bool) {
	state := d.engine.State()
	if d.reviser == nil || len(state.Failed) == 0 || state.Successes == 0 {
		return suspicion{}, false
	}
	if s, found := d.suspectWorker(state); found {
		return s, true
	}

	pending := d.reviser.Pending()
	pendingBetween := func(after, before int) bool {
		return slices.ContainsFunc(pending, func(t record.Trial) bool { return t.ID > after && t.ID < before })
	}
	trailing := state.trailing()
	from, _ := slices.BinarySearch(state.Failed, d.cleared+1)
	last := 0
	for _, id := range state.Failed[from:] {
		if id <= last || state.find(id).Origin == record.Imported {
			continue
		}
		s := state.streakAround(id)
		first := s[0].ID
		last = s.last().ID
		open := len(trailing) > 0 && trailing.last().ID == last
		for pendingBetween(s[0].ID, last) { // a success may yet split it there
			s = s[1:]
		}
		if state.suspect(s, first) && (open || !d.rechecked(s)) {
			return suspicion{streak: s, open: open}, true
		}
		if !open && !pendingBetween(0, last+1) {
			d.cleared = last
		}
	}
	return suspicion{}, false
}

// rechecked reports whether the design that a recheck would repeat has had another call.
func (d *dispatcher) rechecked(s streak) bool {
	failure, _ := s.commonest()
	return d.reviser.Latest(failure.X) != failure.ID
}

// untestable reports whether a streak has a new cause, while the problem allows no design that is known to succeed.
func (d *dispatcher) untestable(s streak) bool {
	if d.reviser == nil || !d.engine.State().novel(s) {
		return false
	}
	_, found := d.reviser.Control()
	return !found
}

// suspectWorker finds a worker that only fails while another succeeds.
func (d *dispatcher) suspectWorker(state State) (failing suspicion, found bool) {
	atWork := false
	for _, worker := range slices.Sorted(maps.Keys(d.byWorker)) {
		var s streak
		for _, id := range slices.Sorted(slices.Values(d.byWorker[worker])) {
			if failure := state.find(id); failure != nil && failure.Status != record.OK {
				s = append(s, *failure)
			}
		}
		if len(s) == 0 {
			atWork = true
		} else if state.suspect(s, s[0].ID) && !d.rechecked(s) {
			failing = suspicion{streak: s, worker: worker}
		}
	}
	return failing, atWork && failing.streak != nil
}

// review tests the next suspect streak, while no call is in progress, and reports whether there was one.
func (d *dispatcher) review(ctx context.Context) (bool, error) {
	state := d.engine.State()
	if state.Pending > 0 || d.halted(ctx) {
		return false, nil
	}
	s, found := d.suspicion()
	spent := state.Allowance <= 0
	if !found || spent && !state.endsIn(s) {
		return false, nil
	}
	trial, err := d.testOf(s)
	if trial.ID == 0 || err != nil {
		return false, err
	}
	if spent && s.open {
		d.say("The budget is spent, but the last %d evaluations failed in a way that none had before. Up to two more calls test whether the set-up is at fault.", len(s.streak))
	}
	if err := d.test(ctx, trial, s.worker); err != nil || d.withheld == nil {
		return true, err
	}

	if err := errors.Join(d.reviser.CancelTests(), d.reopen(d.widen(s.streak))); err != nil {
		return true, err
	}
	if trial.Origin == record.Control {
		return true, &AllFailedError{Calls: len(s.streak), Last: s.last(), Successes: d.engine.State().Successes, Controlled: true, Cause: d.cause}
	}
	return true, d.acceptRecheck(s)
}

// test makes a control or a recheck. Its report is withheld if it shows that the set-up was at fault.
func (d *dispatcher) test(ctx context.Context, trial record.Trial, worker string) error {
	d.testing = trial.ID
	defer func() { d.testing = 0 }()
	// A worker cannot clear itself, so the call is made until another takes it.
	for attempt := 1; ; attempt++ {
		d.withheld = nil
		d.suspect = ""
		if attempt <= d.Workers {
			d.suspect = worker
		}
		err := d.evaluate(ctx, []record.Trial{trial})
		if err != nil || d.withheld == nil || d.withheld.Err == nil || trial.Origin == record.Control {
			return err
		}
	}
}

// endsIn reports whether a run ends in a streak of a new cause, or in that streak's control. Its tests are then made
// beyond the budget: only they tell a finished run from a broken one, and their results keep them from being made again.
func (h State) endsIn(s suspicion) bool {
	last := h.Solutions[len(h.Solutions)-1]
	overdrawn := h.Spent > float64(h.Budget) && last.Origin == record.Control && last.ID == s.last().ID+1
	return (s.open || overdrawn) && h.novel(s.streak)
}

// acceptRecheck follows a recheck that succeeded, and gives its result to the evaluation that had failed.
func (d *dispatcher) acceptRecheck(s suspicion) error {
	failure, _ := s.commonest()
	d.say("%d evaluations failed in a row (%s), but one has now succeeded. They are repeated at no cost to the budget.", len(s.streak), failure.Error)
	if pool, can := d.remote.(Pool); can && s.worker != "" {
		pool.Dismiss(s.worker, "its evaluations fail where another worker's succeed: "+failure.Error)
	}
	delete(d.byWorker, s.worker)
	for _, pending := range d.reviser.Pending() {
		if slices.Equal(pending.X, failure.X) {
			d.accept(&arrival{pending, *d.withheld})
		}
	}
	return d.err
}

// testOf hands out the call that tests a streak: a control while it is open, and then a recheck.
// The trial has no ID if no test can be made.
func (d *dispatcher) testOf(s suspicion) (record.Trial, error) {
	if !s.open {
		failure, _ := s.commonest()
		return d.reviser.IssueTest(record.Trial{X: failure.X, Operator: string(record.Recheck), Retry: failure.Retry + 1}.Classified())
	}
	x, found := d.reviser.Control()
	if !found {
		return record.Trial{}, nil
	}
	return d.reviser.IssueTest(record.Trial{X: x, Operator: string(record.Control)}.Classified())
}

// withholds reports whether a call is a test that is not to be recorded, since it does not clear the set-up.
func (d *dispatcher) withholds(a *arrival, status record.Status) bool {
	switch {
	case a.trial.ID != d.testing:
		return false
	case a.trial.Origin == record.Control:
		return status != record.OK
	case status == record.OK:
		return d.reviser.CanReopen()
	}
	return d.suspect != "" && a.report.Worker == d.suspect
}

// repeatUnexplained starts a run by taking back the failures that the last one ended in, if the set-up
// may have caused them and no control can show whether it did.
func (d *dispatcher) repeatUnexplained() error {
	if d.reviser == nil {
		return nil
	}
	if err := d.reviser.CancelTests(); err != nil {
		return err
	}
	state := d.engine.State()
	s := state.trailing()
	if len(s) == 0 || !d.reviser.CanReopen() {
		return nil
	}
	stuck := state.Allowance <= 0 || d.reviser.Exhausted()
	neverWorked := state.Successes == 0 && (len(s) >= shortestStreak || stuck)
	if !neverWorked && !d.untestable(s) {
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
	state := d.engine.State()
	failure, _ := s.commonest()
	for id := s[0].ID - d.Workers + 1; id < s[0].ID; id++ {
		if other := state.find(id); other != nil && other.Status.Failure() && causeOf(*other) == causeOf(failure) {
			wider = append(wider, *other)
		}
	}
	return append(wider, s...)
}

// reopen takes evaluations back, and has the stall watch forget them.
func (d *dispatcher) reopen(solutions []record.Solution) error {
	if d.reviser == nil || len(solutions) == 0 {
		return nil
	}
	d.cleared = min(d.cleared, solutions[0].ID-1)
	err := d.reviser.Reopen(solutions)
	if d.stall != nil {
		d.watchStall()
	}
	return err
}
