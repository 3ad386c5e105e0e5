package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

const (
	// A noisy measurement is a suspect if it lies suspectSpreads times as far from the median of so many neighbours as they do.
	neighbours, suspectSpreads = 7, 8
	// wildDeviations is how far from its prediction it must lie to be left out, in the deviations that the others show.
	wildDeviations = 4
)

// likeNeighbours returns, for each row, those of its measurements that do not stand out from the neighbours'.
func likeNeighbours(rows []row) [][]float64 {
	alike := lists.Map(rows, func(r row) []float64 { return r.values })
	if len(rows) <= neighbours {
		return alike
	}
	places := lists.Map(rows, func(r row) []float64 { return r.x })
	centres, spreads := make([]float64, len(rows)), make([]float64, len(rows))
	for h, r := range rows {
		around := lists.Map(lists.Nearest(places, r.x, neighbours), func(near int) float64 { return median(rows[near].values) })
		centres[h] = median(around)
		spreads[h] = median(lists.Map(around, func(v float64) float64 { return math.Abs(v - centres[h]) }))
	}
	if typical := median(spreads); typical > 0 {
		for h, r := range rows {
			alike[h] = lists.Keep(r.values, func(v float64) bool { return math.Abs(v-centres[h]) <= suspectSpreads*max(spreads[h], typical) })
		}
	}
	return alike
}

// standingOut returns the rows whose single measurement is unlike those of their neighbours.
func standingOut(rows []row) (suspects []row) {
	for h, alike := range likeNeighbours(rows) {
		if len(alike) == 0 && len(rows[h].values) == 1 {
			suspects = append(suspects, rows[h])
		}
	}
	return suspects
}

// dropWildRepeats drops each measurement that stands out from the neighbours while a repeat of its design does not.
func dropWildRepeats(rows []row) {
	for h, alike := range likeNeighbours(rows) {
		if len(alike) > 0 {
			rows[h].values = alike
		}
	}
}

// wild returns the IDs of the rows, among some suspects that it has not seen and its own rows, whose single measurement lies far from what the others predict.
func (e *expert) wild(suspects []row) (ids []int) {
	const normalMedian = 0.6745
	limit := wildDeviations * median(lists.Map(e.misses, math.Abs)) / normalMedian
	for _, r := range suspects {
		if math.Abs(e.measurements([][]float64{r.x})[0].miss(r.values)) > limit {
			ids = append(ids, r.id())
		}
	}
	// Where more than a few of its own rows are missed, the model is at fault.
	for _, h := range lists.Lowest(len(e.rows), len(e.rows)/20, func(h int) float64 { return -math.Abs(e.misses[h]) }) {
		if math.Abs(e.misses[h]) > limit && len(e.rows[h].values) == 1 {
			ids = append(ids, e.rows[h].id())
		}
	}
	return ids
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
