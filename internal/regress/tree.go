package regress

import (
	"cmp"
	"math/rand/v2"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A tree keeps the rows of its leaves rather than their means, so its size does not depend on the outputs.
type tree struct {
	nodes []node
	rows  []int     // the drawn rows, with each node's together
	draws []float64 // how often each row was drawn
	falls []float64 // the fall in squared error from the splits on each input
}

type node struct {
	from, to  int32 // its part of the tree's rows
	input     int32
	low       int32 // the child for values up to the threshold, followed by the other; 0 in a leaf
	threshold float64
}

// addLeaf adds the tree's prediction at x to sum.
func (t *tree) addLeaf(sum, x []float64, y linalg.Matrix) {
	at := &t.nodes[0]
	for at.low > 0 {
		if x[at.input] <= at.threshold {
			at = &t.nodes[at.low]
		} else {
			at = &t.nodes[at.low+1]
		}
	}
	weight := 0.0
	for _, h := range t.rows[at.from:at.to] {
		weight += t.draws[h]
	}
	for _, h := range t.rows[at.from:at.to] {
		addScaled(sum, t.draws[h]/weight, y.Row(h))
	}
}

// addScaled adds alpha x to sum and returns the squared length of the result. Rows
// are often of one value, for which a call into assembly would cost more than the work.
func addScaled(sum []float64, alpha float64, x []float64) (squares float64) {
	for j, v := range x {
		sum[j] += alpha * v
		squares += sum[j] * sum[j]
	}
	return squares
}

// A grower splits a tree's nodes. It keeps each node's rows in order of every input, so it never sorts.
type grower struct {
	tree
	columns, y linalg.Matrix
	orders     [][]int
	leaf       int
	mean, sum  []float64
	spare      []int
}

func growTree(columns, y linalg.Matrix, sorted [][]int, options ForestOptions, rng *rand.Rand) tree {
	n, inputs := y.Rows, make([]int, len(sorted))
	g := grower{columns: columns, y: y, leaf: max(options.Leaf, 1), mean: make([]float64, y.Cols), sum: make([]float64, y.Cols), spare: make([]int, 0, n)}
	g.draws, g.falls = make([]float64, n), make([]float64, len(inputs))
	for range n {
		g.draws[rng.IntN(n)]++
	}
	for h, count := range g.draws {
		if count > 0 {
			g.rows = append(g.rows, h)
		}
	}
	for i, all := range sorted {
		order := make([]int, 0, len(g.rows))
		for _, h := range all {
			if g.draws[h] > 0 {
				order = append(order, h)
			}
		}
		inputs[i], g.orders = i, append(g.orders, order)
	}
	g.orders = append(g.orders, g.rows)
	g.nodes = append(make([]node, 0, 2*len(g.rows)), node{to: int32(len(g.rows))})
	for at := 0; at < len(g.nodes); at++ {
		if int(g.nodes[at].to-g.nodes[at].from) >= 2*g.leaf {
			// The shuffle also keeps ties, which small nodes are full of, from favouring the first input.
			rng.Shuffle(len(inputs), func(a, b int) { inputs[a], inputs[b] = inputs[b], inputs[a] })
			g.split(at, inputs, cmp.Or(options.Candidates, len(inputs)))
		}
	}
	return g.tree
}

// split divides a node by the best of the first few inputs, or of more if none of those can.
func (g *grower) split(at int, inputs []int, candidates int) {
	parent, weight, squares := g.nodes[at], 0.0, 0.0
	clear(g.mean)
	for _, h := range g.rows[parent.from:parent.to] {
		weight += g.draws[h]
		squares = addScaled(g.mean, g.draws[h], g.y.Row(h))
	}
	for j := range g.mean {
		g.mean[j] /= weight
	}
	best, size := 1e-20*squares/weight, 0 // a smaller fall is rounding
	for tried, i := range inputs {
		if tried >= candidates && size > 0 {
			break
		}
		order, values := g.orders[i][parent.from:parent.to], g.columns.Row(i)
		if fall, count := g.bestCut(order, values, weight); fall > best {
			below, above := values[order[count-1]], values[order[count]]
			best, size, parent.input = fall, count, int32(i)
			if parent.threshold = below + (above-below)/2; parent.threshold >= above {
				parent.threshold = below
			}
		}
	}
	if size == 0 {
		return
	}
	g.falls[parent.input] += best
	g.partition(parent)
	middle := parent.from + int32(size)
	parent.low = int32(len(g.nodes))
	g.nodes[at] = parent
	g.nodes = append(g.nodes, node{from: parent.from, to: middle}, node{from: middle, to: parent.to})
}

// bestCut returns the largest fall in squared error from cutting the ordered rows in two, and the size of the first part.
func (g *grower) bestCut(order []int, values []float64, weight float64) (best float64, size int) {
	sum, mean, before := g.sum, g.mean, 0.0
	clear(sum)
	for k, h := range order[:len(order)-g.leaf] {
		draws, squares := g.draws[h], 0.0
		for j, v := range g.y.Row(h) {
			sum[j] += draws * (v - mean[j])
			squares += sum[j] * sum[j]
		}
		before += draws
		if fall := squares * weight / (before * (weight - before)); fall > best && k+1 >= g.leaf && values[h] < values[order[k+1]] {
			best, size = fall, k+1
		}
	}
	return best, size
}

// partition puts the rows of a node's low child first in every order, and keeps their sequence.
func (g *grower) partition(parent node) {
	values := g.columns.Row(int(parent.input))
	for _, order := range g.orders {
		low, high := order[parent.from:parent.from], g.spare
		for _, h := range order[parent.from:parent.to] {
			if values[h] <= parent.threshold {
				low = append(low, h)
			} else {
				high = append(high, h)
			}
		}
		copy(order[int(parent.from)+len(low):], high)
	}
}
