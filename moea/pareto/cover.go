package pareto

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// shortfall is the distance from a point to the region that is no worse than a target: what is lost by taking it for that.
func shortfall(point, target []float64) float64 {
	sum := 0.0
	for i, v := range target {
		gap := max(point[i]-v, 0)
		sum += gap * gap
	}
	return math.Sqrt(sum)
}

// coverLimit bounds the points that Cover compares in pairs. So many chosen ones are close together anyway.
const coverLimit = 800

// Cover returns the indices of n points that can stand for a scaled, non-dominated set: the best in each objective, and others such that
// any point's least shortfall from a chosen one is small. They lie closer at a knee than Spread's do, and further apart where the front is flat.
func Cover(points [][]float64, n int) []int {
	if len(points) < 2*n || len(points) > coverLimit || n <= len(points[0]) {
		return Spread(points, n) // there is little to choose, or too much
	}
	behind := lists.Map(points, func(p []float64) []float64 {
		return lists.Map(points, func(target []float64) float64 { return shortfall(p, target) })
	})
	if len(points[0]) == 2 {
		return coverChain(lists.Lowest(len(points), len(points), func(h int) float64 { return points[h][0] }), behind, n)
	}
	// loss is the total shortfall once a point joins those that leave some gaps.
	loss := func(gaps []float64, h int) (total float64) {
		for k, gap := range gaps {
			total += min(gap, behind[h][k])
		}
		return total
	}
	gapsOf := func(chosen []int) []float64 {
		gaps := slices.Repeat([]float64{math.Inf(1)}, len(points))
		for _, h := range chosen {
			for k, gap := range gaps {
				gaps[k] = min(gap, behind[h][k])
			}
		}
		return gaps
	}
	next := func(chosen []int) int {
		gaps := gapsOf(chosen)
		return lists.Lowest(len(points), 1, func(h int) float64 {
			if slices.Contains(chosen, h) {
				return math.Inf(1)
			}
			return loss(gaps, h)
		})[0]
	}
	chosen := Spread(points, len(points[0]))
	ends := len(chosen)
	for len(chosen) < n {
		chosen = append(chosen, next(chosen))
	}
	// Each choice was made blind to the later ones, so each is made again.
	const passes = 6
	for range passes {
		for k := ends; k < n; k++ {
			chosen[k] = next(slices.Delete(slices.Clone(chosen), k, k+1))
		}
	}
	return chosen
}

// coverChain finds the best choice for two objectives, by dynamic programming. In order of the first, each point falls back on one of its two chosen neighbours.
func coverChain(order []int, behind [][]float64, n int) []int {
	p := len(order)
	// between[b][a] is the total shortfall of the points between two chosen ones, a before b.
	between := make([][]float64, p)
	for b, last := range order {
		between[b] = make([]float64, b)
		for a, first := range order[:b] {
			for _, k := range order[a:b] {
				between[b][a] += min(behind[first][k], behind[last][k])
			}
		}
	}
	// least[b] is the least total up to the point b, if that is the latest chosen.
	least, previous := slices.Repeat([]float64{math.Inf(1)}, p), make([][]int, n-1)
	least[0] = 0
	for step := range previous {
		previous[step] = make([]int, p)
		for b := p - 1; b >= 0; b-- {
			least[b] = math.Inf(1)
			for a, cost := range between[b] {
				if cost += least[a]; cost < least[b] {
					least[b], previous[step][b] = cost, a
				}
			}
		}
	}
	chosen := []int{p - 1}
	for _, from := range slices.Backward(previous) {
		chosen = append(chosen, from[chosen[len(chosen)-1]])
	}
	return lists.Pick(order, chosen)
}
