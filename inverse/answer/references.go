package answer

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea/pareto"
)

// referencesOver returns a stage's reference points, which are spread over a scaled front and a little beyond its edges.
// step is the mean distance between the diagonals through neighbours.
func referencesOver(front [][]float64, stage stage, rng *rand.Rand) (references [][]float64, step float64) {
	const pastEnd = 0.3
	m, n := len(front[0]), stage.designs
	for i := 0; i < m && (stage.aim == extend || m == 1); i++ {
		end := slices.Clone(front[lists.Lowest(len(front), 1, func(h int) float64 { return front[h][i] })[0]])
		end[i] -= pastEnd
		references = append(references, end)
	}
	if m == 1 {
		return references, 0
	}

	const choices, jitter = 6, 0.01
	front = lists.Pick(front, pareto.Spread(front, n))
	neighbours := lists.Map(front, func(z []float64) []int { return lists.Nearest(front, z, 2*m) })
	points := slices.Clone(front)
	for len(points) < choices*n {
		h := rng.IntN(len(front))
		other := front[neighbours[h][rng.IntN(len(neighbours[h]))]]
		point := linalg.Between(front[h], other, 1.5*rng.Float64()-0.5)
		for i := range point {
			point[i] += jitter * rng.NormFloat64() // so that a front of one point spreads
		}
		points = append(points, point)
	}
	chosen := lists.Pick(points, farthestFirst(lists.Map(points, acrossDiagonal), nil, n))

	across := lists.Map(chosen, acrossDiagonal)
	for _, w := range across {
		step += linalg.Dist(w, across[lists.Nearest(across, w, 2)[1]]) / float64(n)
	}
	return append(references, chosen...), step
}

// acrossDiagonal returns the part of a scaled point that says where on the front it lies, and not how far ahead.
func acrossDiagonal(z []float64) []float64 {
	across := slices.Clone(z)
	floats.AddConst(-stat.Mean(z, nil), across)
	return across
}

// worstMisses returns the n points halfway between neighbouring designs at which a model of them misses most, with its designs for those.
func (s *search) worstMisses(ctx context.Context, designs []*candidate, n int) (references, proposals [][]float64) {
	if len(designs) < 2 {
		return nil, nil
	}
	z := scaledOf(designs)
	var middles [][]float64
	for h := range z {
		for _, k := range lists.Nearest(z, z[h], 2*len(z[h])) {
			middles = append(middles, linalg.Between(z[h], z[k], 0.5))
		}
	}
	middles = lists.Pick(middles, farthestFirst(middles, z, 2*len(z)))
	places := s.interpolated(ctx, designs, middles)
	if places[0] == nil {
		return nil, nil
	}
	misses := make([]float64, len(middles))
	for k, c := range s.enter(lists.Map(places, slices.Clone), nil) {
		misses[k] = math.Sqrt(linalg.LeastSqDist(z, middles[k])) // what the nearest design misses by
		if c != nil && c.probability >= inverse.DefaultConfidence {
			misses[k] = linalg.Dist(c.z, middles[k])
		}
	}
	worst := lists.Lowest(len(misses), n, func(k int) float64 { return -misses[k] })
	return lists.Pick(middles, worst), lists.Pick(places, worst)
}
