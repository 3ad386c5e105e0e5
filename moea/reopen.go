package moea

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea/internal/hashing"
	"github.com/paretogen/paretogen/moea/record"
)

// A Reopener is a Store that can take evaluations back. With any other Store, a failure always stands.
type Reopener interface {
	// Reopen forgets the failures among the evaluations with these IDs, sets the
	// others aside, and makes the trials pending, all at once.
	Reopen(ids []int, trials []Trial) error
}

func (e driven) CanReopen() bool {
	_, can := e.config.Store.(Reopener)
	return can || e.config.Store == nil
}

// Reopen takes back evaluations that gave no verdict on their designs. They
// leave the archive and the budget, and Ask hands each design out again under its ID.
func (e driven) Reopen(solutions []Solution) error {
	if !e.CanReopen() {
		return nil
	}
	var ids []int
	var plans []plan
	var taken hashing.Set
	for _, s := range solutions {
		ids = append(ids, s.ID)
		// A design's retries, and any test of it, go with its first call.
		if p := e.planOf(s.Trial); !taken.Has(p.key) && s.Origin != record.Recheck && e.config.Problem.Check(s.X) == nil {
			taken.Add(p.key)
			plans = append(plans, p)
		}
	}
	trials := trialsOf(plans)
	if store, can := e.config.Store.(Reopener); can {
		if err := store.Reopen(ids, trials); err != nil {
			return fmt.Errorf("taking back evaluation %d: %w", ids[0], err)
		}
	}
	e.archive.remove(ids)
	e.queue = slices.DeleteFunc(e.queue, func(p plan) bool { return taken.Has(p.key) })
	for i := range plans {
		e.await(&plans[i])
	}
	e.release(trials)
	return nil
}

// await makes a trial that already has its ID pending. Its result will compete for survival.
func (e *Engine) await(p *plan) {
	e.pending.add(p)
	e.planned.Add(p.key)
	e.state.Population = slices.DeleteFunc(e.state.Population, func(id int) bool { return id == p.ID })
	if at, fresh := slices.BinarySearch(e.state.Fresh, p.ID); !fresh {
		e.state.Fresh = slices.Insert(e.state.Fresh, at, p.ID)
	}
}

// Control returns a design that is known to succeed. It avoids the front, which would then hold it twice.
func (e driven) Control() (x []float64, found bool) {
	a := e.archive
	front := map[int]bool{}
	for _, p := range Best(a.points) {
		front[p.ID] = true
	}
	for _, p := range slices.Backward(a.points) {
		if p.Outside || p.Origin == record.Imported {
			continue
		}
		if !front[p.ID] {
			return a.find(p.ID).X, true
		}
		if !found {
			x = a.find(p.ID).X
			found = true
		}
	}
	return x, found
}

func (e driven) IssueTest(trial Trial) (Trial, error) {
	p := e.planOf(trial)
	e.planned.Add(p.key)
	return e.issue(&p), e.checkpoint()
}

// CancelTests forgets a pending control or recheck, so that the next trial gets its ID.
func (e driven) CancelTests() error {
	for _, trial := range trialsOf(e.pending.plans) {
		if trial.Origin != record.Control && trial.Origin != record.Recheck {
			continue
		}
		p := e.pending.find(trial.ID)
		e.planned.Remove(p.key)
		e.pending.settle(p)
		same := func(id int) bool { return id == trial.ID }
		e.unclaimed = slices.DeleteFunc(e.unclaimed, same)
		e.state.Fresh = slices.DeleteFunc(e.state.Fresh, same)
		if e.state.NextID == trial.ID+1 {
			e.state.NextID--
		}
		if err := e.checkpoint(); err != nil {
			return err
		}
	}
	return nil
}

// remove leaves the archive as if it had never had the evaluations with these IDs, which are in order.
func (a *Archive) remove(ids []int) {
	all := a.solutions
	problem := a.problem
	problem.Constraints = a.declared
	*a = *a.emptied(problem)
	for i := range all {
		if _, gone := slices.BinarySearch(ids, all[i].ID); !gone {
			_ = a.add(&all[i], nil, DesignKey{}) // it was accepted before
		}
	}
}
