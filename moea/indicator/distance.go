// Package indicator measures how good a set of objective vectors is.
//
// A set is a [][]float64 with one point per row, and every objective is
// minimised. Nothing is scaled, so bring objectives to like units first.
// No function modifies its input. Rows of different lengths cause a panic.
package indicator

import (
	"fmt"
	"math"
	"slices"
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

// IGDRatio returns how many times smaller IGD becomes when the added points join
// the known ones (Tan, 2024, equation 5.5). More is better. It cannot fall below 1,
// so it hides bad additions: report RMSE beside it.
func IGDRatio(known, added, front [][]float64) float64 {
	before, after := IGD(known, front), IGD(slices.Concat(known, added), front)
	if before == after {
		return 1
	}
	return before / after
}

// RMSE returns the root mean square of the differences between two tables of one
// shape, over every component of every row. It is NaN for empty tables.
func RMSE(got, want [][]float64) float64 {
	if len(got) != len(want) {
		panic(fmt.Sprintf("indicator: tables of %d and %d rows cannot be compared", len(got), len(want)))
	}
	total, count := 0.0, 0
	for i, row := range got {
		mustMatch(row, want[i])
		for j, v := range row {
			total += (v - want[i][j]) * (v - want[i][j])
		}
		count += len(row)
	}
	return math.Sqrt(total / float64(count))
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
