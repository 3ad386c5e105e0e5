package eamodel

import (
	"errors"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A brood is a batch of genomes that are new to an island. The surrogate has chosen some of them, and the rest are as they were bred.
type brood struct {
	designs  []*design
	screened []bool
}

func (b *brood) add(d *design, screened bool) {
	b.designs = append(b.designs, d)
	b.screened = append(b.screened, screened)
}

// lacks reports whether a design is new both to the brood and to the island.
func (b brood) lacks(is *island, d *design) bool {
	return is.held[d] == 0 && !slices.Contains(b.designs, d)
}

// A tally counts the recent children of one kind, and those of them that were among the best.
type tally struct{ children, wins float64 }

const (
	// recall is the weight that earlier children keep with each new one.
	recall = 0.99
	// Either kind of child keeps leastShare of the calls, so that it can show when things have changed.
	leastShare = 0.1
	// mostLeaders bounds the best designs that screened children are bred from.
	mostLeaders = 30
)

// raise evaluates a brood, and notes which kind of child did well.
func (is *island) raise(b brood, operator string) error {
	err := errors.Join(is.pay(b.designs, named(operator)), is.adopt(b.designs, operator))
	for k, d := range b.designs {
		at := slices.IndexFunc(is.leaders, func(m moea.Member) bool { return m.ID == is.held[d] })
		for _, t := range []*tally{&is.screenedTally, &is.plainTally} {
			t.children *= recall
			t.wins *= recall
		}
		t := &is.plainTally
		if b.screened[k] {
			t = &is.screenedTally
		}
		if t.children++; at >= 0 && is.leaders[at].Rank <= is.leaders[len(is.leaders)/4].Rank {
			t.wins++
		}
	}
	return err
}

// lead lets some new points compete with the island's best.
func (is *island) lead(points []*moea.Point) {
	if len(points) > 0 && is.engine == nil {
		rivals := slices.Concat(points, moea.PointsIn(is.leaders))
		is.leaders = is.run.selection.Survive(rivals, min(len(is.first), mostLeaders), is.rng, moea.Memory{})
	}
}

// surrogatesTurn draws whether the next child is screened. The surrogate has the share of the calls that it earns against the children that are not.
func (is *island) surrogatesTurn() bool {
	// It is trusted at first. If neither kind wins for long, the plain children are, since they keep the population varied.
	s, p := is.screenedTally, is.plainTally
	screened := (s.wins + 1/(1+s.children+p.children)) / (s.children + 1)
	plain := (p.wins + 0.1) / (p.children + 10)
	share := screened * screened / (screened*screened + plain*plain)
	return is.rng.Float64() < min(max(share, leastShare), 1-leastShare)
}
