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
	survivors := make([]moea.Member, 0, len(candidates))
	for rank, front := range leadingFronts(candidates, n) {
		// Equal distances would otherwise always favour the older point.
		rng.Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
		start := len(survivors)
		for i, distance := range pareto.Crowding(moea.Objectives(front)) {
			survivors = append(survivors, moea.Member{Point: front[i], Rank: rank, Crowding: distance})
		}
		slices.SortFunc(survivors[start:], sparserFirst)
	}
	return survivors[:min(n, len(survivors))]
}

// sparserFirst is cmp.Compare without its tests for NaN, which take most of its time.
func sparserFirst(a, b moea.Member) int {
	switch {
	case a.Crowding > b.Crowding:
		return -1
	case a.Crowding < b.Crowding:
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
