package eamodel

import (
	"errors"
	"reflect"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// roomFor returns how many designs a run with a cheap fitness may remember.
func (r *run) roomFor(d *design) int {
	// The bytes of a design in all the places that hold it, beside those of its genes.
	const memory, perDesign, perGene = 40 << 20, 1500, 64
	w := walk{reader: r.ledger.reader}
	w.visit(1, reflect.ValueOf(d.bred))
	return max(memory/(perDesign+perGene*len(w.genes)), 8*int(r.ga.NPops*r.ga.PopSize))
}

// forget makes room once it is used up. It keeps the populations, the best designs and the latest.
func (r *run) forget() (err error) {
	// A run with a Store is resumed by meeting each stored design once, so it may not pay for one again.
	if !r.cheap || r.replay != nil || len(r.ledger.designs) <= r.room {
		return nil
	}
	if len(r.best) > r.room/4 {
		r.best = lists.Pick(r.best, slices.Sorted(slices.Values(pareto.Spread(moea.Objectives(r.best), r.room/4))))
	}
	kept := map[*design]bool{}
	for _, p := range slices.Concat(r.best, r.ranked) {
		kept[r.entry(p.ID).design] = true
	}
	for _, e := range r.history[max(len(r.history)-r.room/8, 0):] {
		kept[e.design] = true
	}
	for _, pop := range r.ga.Populations {
		for _, individual := range pop.Individuals {
			kept[r.ledger.find(individual.Genome)] = true
		}
	}
	for _, is := range r.islands {
		for _, leader := range is.leaders {
			kept[is.members[leader.ID].design] = true
		}
	}
	r.ledger.keep(kept)
	r.history = lists.Keep(r.history, func(e entry) bool { return kept[e.design] })
	if r.observed != nil {
		r.observed, err = r.archive()
	}
	for _, is := range r.islands {
		err = errors.Join(err, is.reopen(func(d *design) bool { return kept[d] }))
	}
	return err
}
