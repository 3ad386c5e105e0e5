package answer

import (
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

const (
	// A straggler gains less than steepest times what it gives up, against some other design.
	steepest = 0.05
	// A range is kept exact unless stragglers stretch it by this factor.
	stretched = 1.3
	// leastFront is the size below which a front cannot tell its stragglers from its ends.
	leastFront = 20
)

// withoutStragglers narrows the ranges that poor designs stretch: those that are on
// the front only because they win by a hair in one objective. A single one would
// make a whole objective count for nothing in every answer.
func withoutStragglers(scale moea.Scale, front []*moea.Point) moea.Scale {
	if len(front) < leastFront {
		return scale
	}
	z := lists.Map(moea.Objectives(front), scale.All)
	// Trade-offs are measured against the bulk of the front, which stragglers do not move.
	bulk := make([]float64, len(scale.Ideal))
	for i := range bulk {
		values := lists.Map(z, func(row []float64) float64 { return row[i] })
		slices.Sort(values)
		if values[len(values)*9/10] > 1e-6 {
			bulk[i] = values[len(values)*9/10]
		} else {
			bulk[i] = 1
		}
	}
	mixed := lists.Map(z, func(row []float64) []float64 {
		shares := make([]float64, len(row))
		sum := 0.0
		for i, v := range row {
			shares[i] = v / bulk[i]
			sum += shares[i]
		}
		return lists.Map(shares, func(v float64) float64 { return v + steepest*(sum-v) })
	})
	reach := slices.Clone(scale.Nadir)
	for i, worst := range (moea.Scale{}).Over(lists.Pick(z, pareto.NonDominated(mixed))).Nadir {
		if share := max(worst, bulk[i]); stretched*share < 1 {
			reach[i] = scale.Value(i, share)
		}
	}
	scale.Nadir = reach
	return scale
}
