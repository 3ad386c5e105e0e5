package explorer

import (
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/moea"
)

// A clock says how far a run had come by each call: in evaluations or, with levels, in cost.
type clock struct {
	calls *moea.Archive
	after map[int]float64
	end   float64
}

func newClock(calls *moea.Archive) clock {
	c := clock{calls: calls, after: make(map[int]float64, calls.Len())}
	levelled := staged.Levelled(calls.Problem())
	for _, s := range calls.Records() {
		if levelled {
			c.end += s.Cost
		} else {
			c.end++
		}
		c.after[s.ID] = c.end
	}
	return c
}

// known returns when a design had its result, which takes a call in every case.
func (c clock) known(design moea.Solution) float64 {
	if len(c.calls.Stages().Cases) == 1 {
		return c.after[design.ID]
	}
	return c.after[max(design.ID, staged.LastID(c.calls, design.X))]
}
