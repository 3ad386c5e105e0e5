package pareto

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// sortByColumn fills order with the indices of the points, ascending in one
// objective. Points that agree in it are ordered by tie, then by index.
//
// Each index is packed under the leading bits of its value, so that nearly all
// the work is a sort of plain integers, with no calls and no pointers to follow.
func sortByColumn(order []uint64, points [][]float64, column int, tie func(a, b []float64) int) {
	indexMask := uint64(1)<<bits.Len(uint(len(points))) - 1
	for i, p := range points {
		order[i] = sortKey(p[column])&^indexMask | uint64(i)
	}
	slices.Sort(order)
	exact := func(a, b uint64) int {
		c := cmp.Compare(points[a][column], points[b][column])
		if c == 0 && tie != nil {
			c = tie(points[a], points[b])
		}
		return cmp.Or(c, cmp.Compare(a, b))
	}
	for start, end := 0, 0; start < len(order); start = end {
		for leading := order[start] | indexMask; end < len(order) && order[end]|indexMask == leading; end++ {
			order[end] &= indexMask
		}
		if end-start > 1 {
			slices.SortFunc(order[start:end], exact)
		}
	}
}

// sortKey returns an integer that sorts as v does.
func sortKey(v float64) uint64 {
	key := math.Float64bits(v + 0) // adding zero turns -0 into 0
	return key ^ (uint64(int64(key)>>63) | 1<<63)
}
