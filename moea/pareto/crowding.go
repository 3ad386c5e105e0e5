package pareto

import (
	"cmp"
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
	column, last := make([]entry, len(front)), len(front)-1
	for objective := range front[0] {
		sortColumn(column, front, objective)
		// Halves keep the range finite for values near the largest float64.
		width := column[last].value/2 - column[0].value/2
		if width == 0 {
			continue
		}
		distance[column[0].index], distance[column[last].index] = math.Inf(1), math.Inf(1)
		for k := 1; k < last; k++ {
			distance[column[k].index] += (column[k+1].value/2 - column[k-1].value/2) / width
		}
	}
	return distance
}

type entry struct {
	value float64
	index int
}

func sortColumn(column []entry, points [][]float64, objective int) {
	for i, p := range points {
		column[i] = entry{p[objective], i}
	}
	slices.SortStableFunc(column, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
}
