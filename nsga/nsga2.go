package nsga

import (
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// II is NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002): survival by rank,
// then by crowding distance.
type II struct{}

// Survive keeps whole fronts while they fit, and the least crowded of the next.
// Within a rank, the result is in order of falling crowding distance.
func (II) Survive(candidates []*moea.Point, n int, rng *rand.Rand, _ moea.Memory) []moea.Member {
	survivors := make([]moea.Member, 0, min(n, len(candidates)))
	rows, order := make([][]float64, 0, usualCandidates), make([]spacing, 0, usualCandidates)
	for rank, front := range leadingFronts(candidates, n) {
		// Equal distances would otherwise always favour the older point.
		rng.Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
		order = slices.Grow(order[:0], len(front))
		for i, distance := range pareto.Crowding(objectivesIn(rows, front)) {
			order = append(order, spacing{i, distance})
		}
		slices.SortFunc(order, sparserFirst)
		for _, s := range order[:min(len(order), n-len(survivors))] {
			survivors = append(survivors, moea.Member{Point: front[s.position], Rank: rank, Crowding: s.distance})
		}
	}
	return survivors
}

// A spacing is the crowding distance at one position in a front.
type spacing struct {
	position int
	distance float64
}

// sparserFirst is cmp.Compare without its tests for NaN, which take most of its time.
func sparserFirst(a, b spacing) int {
	switch {
	case a.distance > b.distance:
		return -1
	case a.distance < b.distance:
		return 1
	}
	return 0
}

// Mate holds a binary tournament on rank, then crowding distance.
func (II) Mate(population []moea.Member, rng *rand.Rand) *moea.Point {
	a, b := rivals(population, rng)
	if b.Rank < a.Rank || b.Rank == a.Rank && b.Crowding > a.Crowding {
		return b.Point
	}
	return a.Point
}
