package eamodel

import (
	"cmp"
	"math"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// An entry is a design's place in the history of all islands.
type entry struct {
	*design
	id       int
	operator string
}

// record returns a copy that shares nothing with the history, from which the islands go on selecting.
func (e entry) record() moea.Solution { return e.solution(e.id, e.operator).Clone() }

func (e entry) export() Solution { return Solution{Solution: e.record(), Genome: e.left.Clone()} }

func (r *run) entry(id int) entry {
	at, _ := slices.BinarySearchFunc(r.history, id, func(e entry, id int) int { return e.id - id })
	return r.history[at]
}

// archive returns the history of a problem with variables.
func (r *run) archive() (*moea.Archive, error) {
	return moea.NewArchive(r.problem, lists.Map(r.history, entry.record)...)
}

// merge adds the islands' new results to the history, in an order that does not depend on who finished first.
func (r *run) merge() {
	for _, is := range r.islands {
		for _, m := range is.log {
			if !m.merged {
				r.record(m)
			}
		}
		r.calls += is.unrecorded
		is.log, is.unrecorded = nil, 0
	}
	r.best, r.result = moea.Best(r.best), nil
	slices.SortStableFunc(r.best, func(p, q *moea.Point) int { return slices.Compare(p.F, q.F) })
}

func (r *run) record(m member) {
	m.merged = true
	r.ledger.alias(m.design)
	r.recorded++
	e := entry{m.design, r.recorded, m.operator}
	r.history = append(r.history, e)
	if e.solution(e.id, e.operator).Cost > 0 {
		r.calls++
	}
	if m.succeeded() {
		p := m.design.point(r.problem, e.id)
		if r.best = append(r.best, p); len(p.F) == 1 {
			r.ranked = append(r.ranked, p)
		}
	}
	if r.observed != nil {
		if err := r.observed.Add(e.record()); err != nil {
			panic(err) // the design and its outcome have both been checked
		}
		r.options.Observer(moea.Event{Solution: e.record(), Archive: r.observed})
	}
}

// fillHallOfFame replaces eaopt's choice, which compares the ranks of different generations. It takes the best distinct designs of one objective, and
// well-spread front members of several. Their fitness is the first objective, so that a callback written for one still means something.
func (r *run) fillHallOfFame() {
	size := int(r.ga.HofSize)
	chosen := lists.Pick(r.best, slices.Sorted(slices.Values(pareto.Spread(moea.Objectives(r.best), size))))
	if len(r.problem.Objectives) == 1 {
		slices.SortStableFunc(r.ranked, func(p, q *moea.Point) int {
			return cmp.Or(cmp.Compare(p.Violation, q.Violation), cmp.Compare(p.F[0], q.F[0]))
		})
		r.ranked = r.ranked[:min(size, len(r.ranked))]
		chosen = r.ranked
		if r.famousBelow = math.Inf(1); len(chosen) == size {
			r.famousBelow = chosen[size-1].F[0]
		}
	}
	r.ga.HallOfFame = lists.Map(chosen, func(p *moea.Point) eaopt.Individual {
		return evaluated(r.entry(p.ID).left, fitnessOf(p), r.ga.RNG)
	})
	// A program for one objective may read any of the HofSize places.
	for len(r.problem.Objectives) == 1 && len(r.ga.HallOfFame) < size {
		r.ga.HallOfFame = append(r.ga.HallOfFame, evaluated(r.template(), unfit, r.ga.RNG))
	}
}
