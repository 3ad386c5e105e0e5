package pareto

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Ascending returns the indices of the points in order of one objective. Points
// that agree in it are ordered by tie, unless that is nil, and then by index.
func Ascending(points [][]float64, objective int, tie func(a, b []float64) int) []int {
	order, indices := temporary[uint64](len(points)), make([]int, len(points))
	sortByColumn(order, points, objective, tie)
	for k, i := range order {
		indices[k] = int(i)
	}
	return indices
}

// sortByColumn fills order with the indices of the points, ascending in one
// objective. Points that agree in it are ordered by tie, then by index.
//
// Each index is packed under the leading bits of its value, so that nearly all
// the work is a sort of plain integers, with no calls and no pointers to follow.
func sortByColumn(order []uint64, points [][]float64, column int, tie func(a, b []float64) int) {
	indexMask := uint64(1)<<bits.Len(uint(len(points))) - 1
	shift := evenShift(points, column)
	for i, p := range points {
		order[i] = sortKey(p[column]+shift)&^indexMask | uint64(i)
	}
	sortKeys(order, temporary[uint64](len(order)))
	exact := func(a, b uint64) int {
		c := cmp.Compare(points[a][column], points[b][column])
		if c == 0 && tie != nil {
			c = tie(points[a], points[b])
		}
		if c == 0 {
			c = cmp.Compare(a, b)
		}
		return c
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

// evenShift returns what moves a column's values to between their range and twice it. That
// never reverses two of them, and there the bits of floats are spaced about as evenly as the values.
func evenShift(points [][]float64, column int) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range points {
		if p[column] < low {
			low = p[column]
		}
		if p[column] > high {
			high = p[column]
		}
	}
	if shift := high - low - low; math.Abs(shift) <= math.MaxFloat64 {
		return shift
	}
	return 0
}

// temporary is make. Once inlined, it takes a slice that is short enough for a usual
// population, and that the caller does not keep, from the stack.
func temporary[T any](n int) []T {
	const short = 256
	if n <= short {
		return make([]T, short)[:n]
	}
	return make([]T, n)
}

// fewKeys is the number up to which insertion is the fastest sort.
const fewKeys = 24

// sortKeys sorts distinct integers, with a scratch slice as long. It deals them into
// equal ranges, which unlike comparing them leaves the processor no branch to guess.
func sortKeys(keys, scratch []uint64) {
	if len(keys) > fewKeys {
		dealKeys(keys, scratch)
	}
	for i, key := range keys {
		for ; i > 0 && keys[i-1] > key; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = key
	}
}

// dealKeys leaves each key within fewKeys of its sorted position.
func dealKeys(keys, scratch []uint64) {
	const mostBits = 9
	low, rangeBits := slices.Min(keys), min(bits.Len(uint(len(keys)))+1, mostBits)
	shift := max(bits.Len64(slices.Max(keys)-low)-rangeBits, 0) & 63
	var storage [1 << mostBits]int32
	next := storage[:1<<rangeBits] // where each range's next key goes
	for _, key := range keys {
		next[(key-low)>>shift]++
	}
	total := int32(0)
	for r, count := range next {
		next[r], total = total, total+count
	}
	for _, key := range keys {
		r := (key - low) >> shift
		scratch[next[r]] = key
		next[r]++
	}
	copy(keys, scratch)
	start := int32(0)
	for _, end := range next {
		if end-start > fewKeys {
			dealKeys(keys[start:end], scratch)
		}
		start = end
	}
}

// sortKey returns an integer that sorts as v does.
func sortKey(v float64) uint64 {
	key := math.Float64bits(v + 0) // adding zero turns -0 into 0
	return key ^ (uint64(int64(key)>>63) | 1<<63)
}
