package operators

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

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
	rate := mutationRate(g.Space)
	return func(_ context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		candidates := g.Offspring(n+n%2, "sbx")
		for i := 0; i < n; i += 2 {
			a, b := candidates[i].U, candidates[i+1].U
			copy(a, g.Selection.Mate(parents, g.RNG).U)
			copy(b, g.Selection.Mate(parents, g.RNG).U)
			s.cross(a, b, g.Space, g.RNG)
			for _, child := range candidates[i : i+2] {
				if g.RNG.Float64() < mutatedShare {
					mutateAt(rate, child.U, g.Space, g.RNG)
				}
			}
		}
		return candidates[:n], nil
	}, nil
}

// cross turns two parents into two children. Each variable is crossed with probability a half.
//
// No branch depends on the arithmetic, so the processor goes on to the next variables while the roots are taken.
func (s SBX) cross(a, b []float64, space *moea.Space, rng *rand.Rand) {
	power, children := exponent(s.Index+1), [2][]float64{a, b}
	for _, j := range space.Free() {
		coins := rng.Uint64()
		if coins&1 == 0 || a[j] == b[j] {
			continue
		}
		if !space.Ordered(j) {
			a[j], b[j] = b[j], a[j]
			continue
		}
		r, higher := rng.Float64(), coins>>1&1
		middle, half := (a[j]+b[j])/2, math.Abs(a[j]-b[j])/2
		// Each child lies at the r-quantile of a distribution that is cut off at its bound.
		below, above := power.ofBoth(half/middle, half/(1-middle))
		down, up := power.rootOfBoth(unfold(r*(2-below)), unfold(r*(2-above)))
		children[1-higher][j], children[higher][j] = middle-half*down, middle+half*up
	}
}

// unfold returns q if it is at most 1, and otherwise 1/(2-q), with no branch to guess.
func unfold(q float64) float64 { return min(q, 1) / min(2-q, 1) }
