package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/record"
)

// chooseSample returns the designs that the settings are tuned on, and sets the training points. Those that lack some output come on top.
func (s *Surrogate) chooseSample(options Options) (sample []*design) {
	var complete []*moea.Point
	var partial []*design
	for _, d := range s.designs {
		if d.complete() {
			complete = append(complete, d.first())
		} else {
			partial = append(partial, d)
		}
	}
	var focus []*moea.Point
	for _, p := range options.Focus {
		if d := s.byKey[keyOf(p)]; d != nil && !s.screened.Penalized(p.ID) {
			focus = append(focus, d.first())
		}
	}
	if len(focus) == 0 && len(complete) > options.Rows {
		focus = spreadFront(s.problem, complete, options.Rows/2)
	}
	s.training = trainingSet(complete, focus, options.Rows, moea.NewRNG(options.Seed, 0))
	sample = slices.Clone(lists.Evenly(partial, max(options.Rows-len(s.training), options.Rows/4)))
	for _, p := range s.training {
		sample = append(sample, s.byKey[keyOf(p)])
	}
	return sample
}

// spreadFront returns up to n well-spaced points of the front.
func spreadFront(problem moea.Problem, points []*moea.Point, n int) []*moea.Point {
	front := moea.Best(points)
	return lists.Pick(front, pareto.Spread(lists.Map(moea.Objectives(front), moea.NewScale(problem, front, points).All), n))
}

// trainingSet chooses at most limit points to learn from, in order of
// ID: those in focus, the newest, and those that tell most besides. Its cost does
// not grow with the number of points.
func trainingSet(points, focus []*moea.Point, limit int, rng *rand.Rand) []*moea.Point {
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
	take(focus, limit/10)
	// A search's latest calls lie around where it stands, so they show the slopes there. Imported rows are in no such order.
	latest := lists.Keep(points[len(points)-limit:], func(p *moea.Point) bool { return p.Origin != record.Imported })
	slices.Reverse(latest)
	take(latest, limit*9/10)
	take(focus, (limit+len(chosen))/2)
	pool := points
	if len(pool) > 6*limit {
		pool = append(random(3*limit), points[len(points)-3*limit:]...)
	}
	take(mostTelling(pool, moea.Places(focus), moea.Places(chosen), limit-len(chosen)), limit)
	slices.SortFunc(chosen, func(p, q *moea.Point) int { return p.ID - q.ID })
	return chosen
}

// mostTelling takes n points one by one, each the farthest from those known so
// far, for its distance from the focus. They lie densely near the focus and more
// sparsely away from it, and near-copies come last.
func mostTelling(pool []*moea.Point, focus, known [][]float64, n int) []*moea.Point {
	farthest := lists.NewFarthest(moea.Places(pool))
	farthest.Weights = lists.Map(pool, func(p *moea.Point) float64 { return 1 / math.Sqrt(linalg.LeastSqDist(focus, p.U)+1e-300) })
	farthest.Occupy(known...)
	taken := make([]*moea.Point, n)
	for k := range taken {
		taken[k] = pool[farthest.Next()]
	}
	return taken
}
