package operators

import (
	"context"

	"github.com/paretogen/paretogen/moea"
)

// Jump redraws one variable of a parent, or a few, from its whole range. Most
// jumps land badly, but screening finds the ones that reach another basin or a
// part of the front that the population has lost.
type Jump struct{}

// Prepare implements moea.Operator.
func (Jump) Prepare(_ context.Context, g *moea.Generation) (moea.Breeder, error) {
	free := g.Space.Free()
	return each(g, "jump", func(child []float64, _ []moea.Member) {
		for more := len(free) > 0; more; more = g.RNG.IntN(2) == 0 {
			child[free[g.RNG.IntN(len(free))]] = g.RNG.Float64()
		}
	}), nil
}
