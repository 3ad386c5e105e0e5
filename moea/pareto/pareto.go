// Package pareto ranks, thins and spaces points in objective space.
//
// A set of points is a [][]float64 with one point per row. Every objective is
// minimised, all rows have the same length, no value is NaN, and no function
// modifies its input.
package pareto

// Dominates reports whether a is no worse than b in every objective and better in one.
func Dominates(a, b []float64) bool {
	better := false
	for i, v := range a {
		if v > b[i] {
			return false
		}
		better = better || v < b[i]
	}
	return better
}

// Fronts returns the indices of the points of each rank, ascending within a front.
func Fronts(points [][]float64) [][]int {
	ranks := temporary[int](len(points))
	cappedRanks(ranks, points, len(points))
	sizes := make([]int, 0, 64)
	for _, rank := range ranks {
		for rank >= len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[rank]++
	}
	// The fronts share one array; their capacities keep an append to one from reaching the next.
	fronts, free := make([][]int, len(sizes)), make([]int, len(points))
	for rank, size := range sizes {
		fronts[rank], free = free[:0:size], free[size:]
	}
	for i, rank := range ranks {
		fronts[rank] = append(fronts[rank], i)
	}
	return fronts
}
