package pareto

import "slices"

const blockSize = 256

// A blockSet is a set of the members of one block. As a struct, it stays in registers.
type blockSet struct{ a, b, c, d uint64 }

func (s blockSet) and(t blockSet) blockSet {
	return blockSet{s.a & t.a, s.b & t.b, s.c & t.c, s.d & t.d}
}

func (s blockSet) empty() bool { return s.a|s.b|s.c|s.d == 0 }

func (s blockSet) with(member uint8) blockSet {
	// A shift by 64 or more gives 0, so only one word changes.
	return blockSet{s.a | 1<<member, s.b | 1<<(member-64), s.c | 1<<(member-128), s.d | 1<<(member-192)}
}

// A level holds the members of a block that have one rank.
type level struct {
	rank    int
	members blockSet
}

// rankByBitsets ranks sorted, distinct points of any number of objectives. A
// point's dominators are the intersection, over objectives, of the sets of points
// that come before it (Moreno et al., 2021). Here those sets hold one block of
// possible dominators at a time, which keeps memory linear.
func rankByBitsets(ranks []int, sorted [][]float64, limit int, scratch []uint64) {
	n := len(sorted)
	orders := make([][]int32, len(sorted[0]))
	storage := make([]int32, n*len(orders))
	for j := range orders {
		orders[j] = storage[j*n:][:n]
		if j == 0 {
			for i := range orders[0] {
				orders[0][i] = int32(i)
			}
			continue
		}
		sortByColumn(scratch[:n], sorted, j, nil)
		for k, i := range scratch[:n] {
			orders[j][k] = int32(i)
		}
	}
	b := bitsetRanking{limit: limit, ranks: make([]int, n), dominators: make([]blockSet, n), member: make([]uint8, n)}
	for open := orders[0]; len(open) > 0; {
		last := b.startBlock(open)
		for j := 1; j < len(orders); j++ {
			orders[j] = b.intersect(orders[j], last)
		}
		open = b.raiseRanks(open, last)
	}
	copy(ranks, b.ranks)
}

// A point is open until it has been in a block or its rank has reached the limit.
type bitsetRanking struct {
	limit      int
	ranks      []int      // of an open point, the least it can be
	dominators []blockSet // the members of the block that may dominate each open point
	member     []uint8    // each member's number within its block
	levels     []level    // ascending in rank
}

// startBlock makes a block of the first open points, and returns the last of them.
func (b *bitsetRanking) startBlock(open []int32) (last int32) {
	var before blockSet
	for k, i := range open {
		b.dominators[i] = before
		if k < blockSize {
			b.member[i], before, last = uint8(k), before.with(uint8(k)), i
		}
	}
	return last
}

// intersect keeps only the dominators that come earlier in one objective's
// order, and returns that order without the points that are done with.
func (b *bitsetRanking) intersect(order []int32, last int32) []int32 {
	var before blockSet
	ranks, dominators, kept := b.ranks, b.dominators, 0
	for _, i := range order {
		if ranks[i] >= b.limit {
			continue
		}
		dominators[i] = dominators[i].and(before)
		if i <= last {
			before = before.with(b.member[i])
		} else {
			order[kept] = i
			kept++
		}
	}
	return order[:kept]
}

// raiseRanks puts each open point behind its dominators in the block, and
// returns the points that stay open.
func (b *bitsetRanking) raiseRanks(open []int32, last int32) []int32 {
	levels, kept := b.levels[:0], open[:0]
	for _, i := range open {
		rank := b.ranks[i]
		if dominators := b.dominators[i]; !dominators.empty() {
			for k := len(levels) - 1; k >= 0 && levels[k].rank >= rank; k-- {
				if !dominators.and(levels[k].members).empty() {
					rank = levels[k].rank + 1
				}
			}
			b.ranks[i] = rank
		}
		switch {
		case rank >= b.limit:
		case i > last:
			kept = append(kept, i)
		default:
			k, found := slices.BinarySearchFunc(levels, rank, func(l level, rank int) int { return l.rank - rank })
			if !found {
				levels = slices.Insert(levels, k, level{rank: rank})
			}
			levels[k].members = levels[k].members.with(b.member[i])
		}
	}
	b.levels = levels
	return kept
}
