package inverse

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// TrainingSet chooses at most limit points for the forward model, in order of
// ID: those in focus, the newest, the nearest to the focus, and a few at random,
// which keep the model honest far from the front. Its cost does not grow with the number of points.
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
	take(random(limit/8), limit)
	pool := points
	if len(pool) > 6*limit {
		pool = append(random(3*limit), points[len(points)-3*limit:]...)
	}
	take(nearestFirst(pool, centres), limit)
	slices.SortFunc(chosen, func(p, q *moea.Point) int { return p.ID - q.ID })
	return chosen
}

// nearestFirst orders points by their distance to the nearest centre.
func nearestFirst(points, centres []*moea.Point) []*moea.Point {
	distance, order := make([]float64, len(points)), make([]int, len(points))
	for h, p := range points {
		distance[h], order[h] = math.Inf(1), h
		for _, c := range centres {
			distance[h] = min(distance[h], linalg.SqDist(p.U, c.U))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
	return moea.Pick(points, order)
}
