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

// screenByNeighbours finds the noisy measurements that stand out from the neighbours'. A single one makes its row a suspect,
// and one with a repeat that does not stand out is dropped.
func screenByNeighbours(rows []row) {
	if len(rows) <= neighbours {
		return
	}
	places := lists.Map(rows, func(r row) []float64 { return r.x })
	medians := lists.Map(rows, func(r row) float64 { return median(r.values) })
	centres, spreads := make([]float64, len(rows)), make([]float64, len(rows))
	for h, r := range rows {
		around := lists.Pick(medians, lists.Nearest(places, r.x, neighbours))
		centres[h] = median(around)
		spreads[h] = median(lists.Map(around, func(v float64) float64 { return math.Abs(v - centres[h]) }))
	}
	typical := median(spreads)
	if typical == 0 {
		return
	}

	// Where most designs have repeats, their scatter is well known, and the model's noise allows for it.
	fewRepeats := 2*len(lists.Keep(rows, func(r row) bool { return len(r.values) > 1 })) < len(rows)
	for h, r := range rows {
		alike := lists.Keep(r.values, func(v float64) bool { return math.Abs(v-centres[h]) <= suspectSpreads*max(spreads[h], typical) })
		if len(alike) == 0 {
			rows[h].suspect = len(r.values) == 1
		} else if fewRepeats {
			rows[h].values = alike
		}
	}
}

// wild returns the IDs of the rows, among some suspects that it has not seen and its own rows, whose single measurement lies far from what the others predict.
func (e *fittedModel) wild(suspects []row) (ids []int) {
	const normalMedian = 0.6745
	limit := wildDeviations * median(lists.Map(e.residuals, math.Abs)) / normalMedian
	for _, r := range suspects {
		if math.Abs(e.measurements([][]float64{r.x})[0].residual(r.values)) > limit {
			ids = append(ids, r.id())
		}
	}
	// Where more than a few of its own rows are missed, the model is at fault.
	for _, h := range lists.Lowest(len(e.rows), len(e.rows)/20, func(h int) float64 { return -math.Abs(e.residuals[h]) }) {
		if math.Abs(e.residuals[h]) > limit && len(e.rows[h].values) == 1 {
			ids = append(ids, e.rows[h].id())
		}
	}
	return ids
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
