package inverse

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// TrainingSet chooses at most limit points for the forward model, in order of
// ID: those in focus, the newest, and those that tell most besides. Its cost does
// not grow with the number of points.
func TrainingSet(points, focus []*moea.Point, limit int, rng *rand.Rand) []*moea.Point {
	if len(points) <= limit {
		return points
	}
	var chosen []*moea.Point
	taken := map[int]bool{}
	take := func(from []*moea.Point, upTo int) {
		for _, p := range from {
			if len(chosen) < upTo && !taken[p.ID] {
				taken[p.ID] = true
				chosen = append(chosen, p)
			}
		}
	}
	random := func(n int) []*moea.Point {
		drawn := make([]*moea.Point, n)
		for i := range drawn {
			drawn[i] = points[rng.IntN(len(points))]
		}
		return drawn
	}
	take(focus, limit/2)
	centres := chosen
	take(points[len(points)-limit/5:], limit)
	pool := points
	if len(pool) > 6*limit {
		pool = append(random(3*limit), points[len(points)-3*limit:]...)
	}
	take(mostTelling(pool, placesOf(centres), placesOf(chosen), limit-len(chosen)), limit)
	slices.SortFunc(chosen, func(p, q *moea.Point) int { return p.ID - q.ID })
	return chosen
}

// mostTelling takes n points one by one, each the farthest from those known so
// far, for its distance from the focus. They lie densely near the focus and more
// sparsely away from it, and near-copies come last.
func mostTelling(pool []*moea.Point, focus, known [][]float64, n int) []*moea.Point {
	weight, gap := make([]float64, len(pool)), make([]float64, len(pool))
	for h, p := range pool {
		if gap[h] = leastSquare(known, p.U); gap[h] > 0 {
			weight[h] = 1 / math.Sqrt(leastSquare(focus, p.U))
		}
	}
	var taken []*moea.Point
	for len(taken) < n {
		best := 0
		for h := range pool {
			if gap[h]*weight[h] > gap[best]*weight[best] {
				best = h
			}
		}
		taken = append(taken, pool[best])
		for h, p := range pool {
			gap[h] = min(gap[h], linalg.SqDist(p.U, pool[best].U))
		}
	}
	return taken
}

// placesOf returns each point's place in the unit box.
func placesOf(points []*moea.Point) [][]float64 {
	places := make([][]float64, len(points))
	for h, p := range points {
		places[h] = p.U
	}
	return places
}
