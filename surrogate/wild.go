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

// standingOut returns the rows whose single measurement is unlike those of their neighbours.
func standingOut(rows []row) (suspects []row) {
	if len(rows) <= neighbours {
		return nil
	}
	places := lists.Map(rows, func(r row) []float64 { return r.x })
	gaps, spreads := make([]float64, len(rows)), make([]float64, len(rows))
	for h, r := range rows {
		around := lists.Map(lists.Nearest(places, r.x, neighbours), func(near int) float64 { return median(rows[near].values) })
		centre := median(around)
		gaps[h] = math.Abs(r.values[0] - centre)
		spreads[h] = median(lists.Map(around, func(v float64) float64 { return math.Abs(v - centre) }))
	}
	typical := median(spreads)
	for h, r := range rows {
		if len(r.values) == 1 && typical > 0 && gaps[h] > suspectSpreads*max(spreads[h], typical) {
			suspects = append(suspects, r)
		}
	}
	return suspects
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
