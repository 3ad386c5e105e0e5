package operators

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// SBX is simulated binary crossover (Deb and Agrawal, 1995) followed by
// polynomial mutation: the textbook variation of NSGA-II and NSGA-III.
// Choices are crossed uniformly.
type SBX struct {
	// Index is the distribution index: the larger, the nearer children are to their parents. 0 means 15.
	Index float64
}

// mutatedShare is the share of children that are open to mutation. Late in a
// run most mutations do harm, and it is the other children that converge.
const mutatedShare = 0.6

// Prepare implements moea.Operator.
func (s SBX) Prepare(_ context.Context, g *moea.Generation) (moea.Breeder, error) {
	if !(s.Index >= 0) {
		return nil, fmt.Errorf("the SBX index is %v; it must be positive", s.Index)
	}
	if s.Index == 0 {
		s.Index = 15
	}
	return func(_ context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		candidates := make([]moea.Candidate, 0, n+1)
		children := linalg.New(n+1, g.Space.Dim())
		for len(candidates) < n {
			a, b := children.Row(len(candidates)), children.Row(len(candidates)+1)
			copy(a, g.Selection.Mate(parents, g.RNG).U)
			copy(b, g.Selection.Mate(parents, g.RNG).U)
			s.cross(a, b, g.Space, g.RNG)
			for _, child := range [][]float64{a, b} {
				if g.RNG.Float64() < mutatedShare {
					mutate(child, g.Space, g.RNG)
				}
				candidates = append(candidates, moea.Candidate{U: child, Operator: "sbx"})
			}
		}
		return candidates[:n], nil
	}, nil
}

// cross turns two parents into two children. Each variable is crossed with probability a half.
func (s SBX) cross(a, b []float64, space *moea.Space, rng *rand.Rand) {
	power := exponent(s.Index + 1)
	for _, j := range space.Free() {
		coins := rng.Uint64()
		if coins&1 == 0 || a[j] == b[j] {
			continue
		}
		if !space.Ordered(j) {
			a[j], b[j] = b[j], a[j]
			continue
		}
		low, high, r := min(a[j], b[j]), max(a[j], b[j]), rng.Float64()
		middle, half := (low+high)/2, (high-low)/2
		down, up := spreadFactors(r, half/middle, half/(1-middle), power)
		a[j], b[j] = middle-half*down, middle+half*up
		if coins&2 == 0 {
			a[j], b[j] = b[j], a[j]
		}
	}
}

// spreadFactors returns the r-quantile of each child's distance from the middle, over its parents'.
// Each distribution is cut off at a bound, and the parents lie the given share of the way there.
func spreadFactors(r, toLower, toUpper float64, power exponent) (down, up float64) {
	factor := func(cut float64) float64 {
		if cut > 1 {
			cut = 1 / (2 - cut)
		}
		return power.root(cut)
	}
	below, above := r*(2-power.of(toLower)), r*(2-power.of(toUpper))
	if down = factor(below); above == below { // as for parents far from both bounds
		return down, down
	}
	return down, factor(above)
}
