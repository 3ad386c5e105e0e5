package moea

import "slices"

// A plan is a trial with its place in the unit box and its key, which are worked out only once.
type plan struct {
	Trial
	u    []float64
	key  DesignKey
	told bool
}

// planOf returns the plan of a trial whose design has the right length.
func (e *Engine) planOf(trial Trial) plan {
	p := plan{Trial: e.archive.stages.Priced(trial), u: e.designs.Take(len(trial.X))}
	p.key = e.archive.space.Locate(p.u, trial.X)
	return p
}

func trialsOf(plans []plan) []Trial {
	trials := make([]Trial, 0, len(plans))
	for i := range plans {
		if !plans[i].told {
			trials = append(trials, plans[i].Trial)
		}
	}
	return trials
}

// A pendingPlans holds the plans that are handed out, in order of ID. Those that are
// told stay in it for a while, so that the others can be found by their offset.
type pendingPlans struct {
	plans []plan
	open  int     // how many are not told
	cost  float64 // of those
}

func (l *pendingPlans) position(id int) (at int, found bool) {
	n := len(l.plans)
	if n == 0 || id > l.plans[n-1].ID {
		return n, false
	}
	at = n - 1 - (l.plans[n-1].ID - id)
	if at >= 0 && at < n && l.plans[at].ID == id {
		return at, true
	}
	return slices.BinarySearchFunc(l.plans, id, func(p plan, id int) int { return p.ID - id })
}

// find returns the open plan with an ID, or nil. The pointer is good until the next add.
func (l *pendingPlans) find(id int) *plan {
	if at, found := l.position(id); found && !l.plans[at].told {
		return &l.plans[at]
	}
	return nil
}

// add enters a plan, unless one with its ID is open.
func (l *pendingPlans) add(p *plan) {
	if l.open == 0 {
		l.plans = l.plans[:0]
	} else if len(l.plans) > 2*l.open {
		l.plans = slices.DeleteFunc(l.plans, func(p plan) bool { return p.told })
	}
	if at, taken := l.position(p.ID); !taken {
		l.plans = inserted(l.plans, at, *p)
		l.open++
		l.cost += p.Cost
	} else if l.plans[at].told {
		l.plans[at] = *p
		l.open++
		l.cost += p.Cost
	}
}

// settle marks a plan that find returned as told.
func (l *pendingPlans) settle(p *plan) {
	p.told = true
	l.open--
	l.cost -= p.Cost
}
