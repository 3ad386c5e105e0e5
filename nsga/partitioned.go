package nsga

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// Partitioned is the survival of IM-MOEA (Cheng, Jin, Narukawa and Sendhoff,
// 2015): NSGA-II within each of a few cones of objective space. It mates as II does.
type Partitioned struct {
	II
	// Directions are the cones' axes, one value per objective. There must be at least one.
	Directions [][]float64
}

// Survive gives each cone an equal share of the n places. A cone's unused
// places stay empty, so fewer than n may survive, though never fewer than can mate.
func (s Partitioned) Survive(candidates []*moea.Point, n int, rng *rand.Rand, memory moea.Memory) []moea.Member {
	cones, _ := s.Split(candidates, memory)
	share := (n + len(cones) - 1) / len(cones)
	var kept []*moea.Point
	for _, cone := range cones {
		kept = append(kept, moea.PointsIn(s.II.Survive(cone, share, rng, memory))...)
	}
	if len(kept) < 2 {
		kept, n = candidates, min(n, 2)
	}
	return s.II.Survive(kept, n, rng, memory)
}

// Split gives each point to the direction at the smallest angle, seen from the
// origin. That is 0 in each objective, or its lowest value so far if that is
// negative, which memory keeps.
func (s Partitioned) Split(points []*moea.Point, memory moea.Memory) (cones [][]*moea.Point, origin []float64) {
	const key = "partition origin"
	if !memory.Load(key, &origin) {
		origin = make([]float64, len(s.Directions[0]))
	}
	for _, p := range points {
		for i, f := range p.F {
			origin[i] = min(origin[i], f)
		}
	}
	memory.Save(key, origin)

	cones = make([][]*moea.Point, len(s.Directions))
	for _, p := range points {
		f := slices.Clone(p.F)
		linalg.Axpy(-1, origin, f)
		nearest, farthest := 0, 0.0
		for k, direction := range s.Directions {
			if reach := linalg.Dot(f, direction) / math.Sqrt(linalg.Dot(direction, direction)); reach > farthest {
				nearest, farthest = k, reach
			}
		}
		cones[nearest] = append(cones[nearest], p)
	}
	return cones, origin
}
