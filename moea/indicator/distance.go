// Package indicator measures how good a set of objective vectors is.
//
// A set is a [][]float64 with one point per row, and every objective is
// minimised. Nothing is scaled, so bring objectives to like units first.
// No function modifies its input. Rows of different lengths cause a panic.
package indicator

import (
	"fmt"
	"math"
)

// IGD returns the inverted generational distance: the mean, over the true front,
// of the distance to the nearest of points. Less is better. It is +Inf without
// points, and NaN without a front.
func IGD(points, front [][]float64) float64 {
	return meanNearest(front, points, math.Inf(-1))
}

// IGDPlus is IGD with distances counted only in the objectives where a point is
// worse than the front (Ishibuchi et al., 2015), so that improving a point never
// makes the score worse.
func IGDPlus(points, front [][]float64) float64 {
	return meanNearest(front, points, 0)
}

// GD returns the generational distance: the mean, over points, of the distance
// to the nearest point of the true front. It is NaN without points, and +Inf
// without a front.
func GD(points, front [][]float64) float64 {
	return meanNearest(points, front, math.Inf(-1))
}

// meanNearest averages the distance from each source to its nearest target,
// with each difference, target minus source, raised to at least floor.
func meanNearest(sources, targets [][]float64, floor float64) float64 {
	total := 0.0
	for _, source := range sources {
		nearest := math.Inf(1)
		for _, target := range targets {
			mustMatch(source, target)
			squared := 0.0
			for j, v := range source {
				difference := max(target[j]-v, floor)
				squared += difference * difference
			}
			if squared < nearest {
				nearest = squared
			}
		}
		total += math.Sqrt(nearest)
	}
	return total / float64(len(sources))
}

func mustMatch(a, b []float64) {
	if len(a) != len(b) {
		panic(fmt.Sprintf("indicator: points of %d and %d objectives cannot be compared", len(a), len(b)))
	}
}
