package pareto

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// Shortfall is the distance from a point to the region that is no worse than a target: what is lost by taking it for that.
func Shortfall(point, target []float64) float64 {
	sum := 0.0
	for i, v := range target {
		gap := max(point[i]-v, 0)
		sum += gap * gap
	}
	return math.Sqrt(sum)
}

// coverLimit bounds the points that Cover compares in pairs. So many chosen ones are close together anyway.
const coverLimit = 800

// Cover returns the indices of n scaled points of a front that can stand for it: the best in each objective, and others such that
// any point's least Shortfall from a chosen one is small. They lie closer at a knee than Spread's do, and further apart where the front is flat.
func Cover(points [][]float64, n int) []int {
	if len(points) <= n || len(points) > coverLimit {
		return Spread(points, n)
	}
	behind := lists.Map(points, func(p []float64) []float64 {
		return lists.Map(points, func(target []float64) float64 { return Shortfall(p, target) })
	})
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
	chosen := Spread(points, min(n, len(points[0])))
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
