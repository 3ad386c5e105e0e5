package pareto

import (
	"math"
	"slices"
)

// Crowding returns the crowding distance of Deb et al. (2002) for each point of
// a front: the sum over objectives of the gap between its two neighbours, as a
// share of that objective's range. The ends of a range get +Inf. Ties keep their
// input order, and a constant objective adds nothing and marks no ends.
// Values must be finite.
func Crowding(front [][]float64) []float64 {
	distance := make([]float64, len(front))
	if len(front) == 0 {
		return distance
	}
	order, last := temporary[uint64](len(front)), len(front)-1
	for j := range front[0] {
		// Along a front of two objectives, one falls as the other rises.
		if j > 0 && falls(order, front, j) {
			slices.Reverse(order)
		} else {
			sortByColumn(order, front, j, nil)
		}
		// Halves keep the range finite for values near the largest float64.
		width := front[order[last]][j]/2 - front[order[0]][j]/2
		if width == 0 {
			continue
		}
		distance[order[0]], distance[order[last]] = math.Inf(1), math.Inf(1)
		for k := 1; k < last; k++ {
			distance[order[k]] += (front[order[k+1]][j]/2 - front[order[k-1]][j]/2) / width
		}
	}
	return distance
}

// falls reports whether each point, in the given order, is below the one before in an objective.
func falls(order []uint64, points [][]float64, column int) bool {
	for k := 1; k < len(order); k++ {
		if points[order[k]][column] >= points[order[k-1]][column] {
			return false
		}
	}
	return true
}
