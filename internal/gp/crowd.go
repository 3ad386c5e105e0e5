package gp

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// crowding is the distance, as a share of the rows' extent, within which exact values say little more than one of them.
const crowding = 0.01

// Apart returns the positions of the rows that are left when only the first of each crowd counts.
//
// A search that has converged leaves a crowd at the optimum. Any model predicts one of a crowd from the others,
// so a likelihood or a check that counted them all would reward a model that looks at nothing else.
func Apart(rows [][]float64) (positions []int) {
	extent := 0.0
	for j := range rows[0] {
		column := lists.Map(rows, func(x []float64) float64 { return x[j] })
		extent = max(extent, slices.Max(column)-slices.Min(column))
	}
	var kept [][]float64
	for h, x := range rows {
		if h == 0 || math.Sqrt(linalg.LeastSqDist(kept, x)) >= crowding*extent {
			kept = append(kept, x)
			positions = append(positions, h)
		}
	}
	return positions
}

// apart returns the data that the hyperparameters are tuned on. Noise shows best in a crowd, so noisy data stays whole.
func (data Data) apart() Data {
	if data.Noisy || data.Counts != nil {
		return data
	}
	rows := data.X.ToRows()
	positions := Apart(rows)
	values := lists.Pick(data.Values, positions)
	if _, span := bulk(values); span == 0 {
		return data
	}
	return Data{X: linalg.FromRows(lists.Pick(rows, positions)), Values: values}
}
