package pareto

import (
	"slices"
	"sort"
)

// NonDominated returns the indices of the first front, ascending. It spends no
// time on telling the later fronts apart.
func NonDominated(points [][]float64) []int {
	ranks := temporary[int](len(points))
	cappedRanks(ranks, points, 1)
	front := ranks[:0]
	for i, rank := range ranks {
		if rank == 0 {
			front = append(front, i)
		}
	}
	return append([]int(nil), front...) // lets go of the long array
}

// cappedRanks sets the number of each point's front, from 0, or limit if that is less. Equal points share a rank.
//
// For n points it makes O(n log n) comparisons in two objectives and
// O(n log n log r) in three, with r fronts. In m objectives it takes about
// m n²/128 operations on words, and O(m n) memory.
func cappedRanks(ranks []int, points [][]float64, limit int) {
	if len(points) == 0 {
		return
	}
	// Among distinct points in lexicographic order, one dominates another just
	// when it comes earlier and is no worse in the objectives after the first.
	order := temporary[uint64](len(points))
	sortByColumn(order, points, 0, slices.Compare)
	sorted := temporary[[]float64](len(points))[:0]
	for k, i := range order {
		if k == 0 || !slices.Equal(points[i], sorted[len(sorted)-1]) {
			sorted = append(sorted, points[i])
		}
		ranks[i] = len(sorted) - 1 // for now, its place in sorted
	}
	sortedRanks := temporary[int](len(sorted))
	switch len(points[0]) {
	case 1, 2:
		sweep2(sortedRanks, sorted, limit)
	case 3:
		sweep3(sortedRanks, sorted, limit)
	default:
		rankByBitsets(sortedRanks, sorted, limit, order)
	}
	for i, place := range ranks {
		ranks[i] = sortedRanks[place]
	}
}

// sweep2 ranks sorted, distinct points of one or two objectives (Jensen, 2003).
func sweep2(ranks []int, sorted [][]float64, limit int) {
	lowest := make([]float64, 0, 64) // each front's best last objective so far, ascending
	for i, p := range sorted {
		y := p[len(p)-1]
		rank := sort.Search(len(lowest), func(r int) bool { return lowest[r] > y })
		if rank < len(lowest) {
			lowest[rank] = y
		} else if rank < limit {
			lowest = append(lowest, y)
		}
		ranks[i] = rank
	}
}

// sweep3 ranks sorted, distinct points of three objectives. A point dominated by
// one front is dominated by all before it, so its own is found by bisection.
func sweep3(ranks []int, sorted [][]float64, limit int) {
	fronts := make([]Staircase, 0, 16) // each front's last two objectives so far
	for i, p := range sorted {
		rank := sort.Search(len(fronts), func(r int) bool { return !fronts[r].covers(p[1], p[2]) })
		if rank < limit {
			if rank == len(fronts) {
				fronts = append(fronts, Staircase{})
			}
			fronts[rank].Add(p[1], p[2])
		}
		ranks[i] = rank
	}
}
