package inversetest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

const (
	trainingRows = 30
	arcWidth     = 3
)

// arc returns n designs along a gently bent Pareto set of two objectives.
func arc(n int) inverse.Dataset {
	data := inverse.Dataset{Seed: 1}
	for h := range n {
		t := (float64(h) + 0.5) / float64(n)
		data.W = append(data.W, []float64{t, 1 - t})
		data.X = append(data.X, []float64{t, 0.9 - 0.7*t, 0.2 + 0.6*t*t})
	}
	return data
}

// unseen returns designs of the arc that lie between the training rows.
func unseen() inverse.Dataset { return arc(trainingRows / 2) }

// scatter returns random preferences of m objectives, with unrelated designs of d variables.
func scatter(n, m, d int) inverse.Dataset {
	data, rng := inverse.Dataset{Seed: 2}, moea.NewRNG(2, 0)
	draw := func(count int) []float64 {
		row := make([]float64, count)
		for j := range row {
			row[j] = rng.Float64()
		}
		return row
	}
	for range n {
		w := draw(m)
		floats.Scale(1/floats.Sum(w), w)
		data.W, data.X = append(data.W, w), append(data.X, draw(d))
	}
	return data
}

// meanRows returns the mean of the rows, once for each of them.
func meanRows(rows [][]float64) [][]float64 {
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), row)
	}
	return slices.Repeat([][]float64{mean}, len(rows))
}
