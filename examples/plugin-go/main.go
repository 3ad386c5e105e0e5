// Command plugin-go is a paretogen plugin. Its model averages the known designs,
// weighting each by the inverse of its distance in preference (Shepard's method).
package main

import (
	"context"
	"log"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/plugins"
)

func main() {
	if err := plugins.Serve(func() inverse.Model { return new(shepard) }); err != nil {
		log.Fatal(err)
	}
}

// The host checks the shape of all that it sends, and asks nothing before a fit.
type shepard struct{ data inverse.Dataset }

func (m *shepard) Fit(_ context.Context, data inverse.Dataset) error {
	m.data = data
	return nil
}

func (m *shepard) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	designs := make([][]float64, len(w))
	for i := range w {
		design, total := make([]float64, len(m.data.X[0])), 0.0
		for h, known := range m.data.W {
			weight := math.Pow(floats.Distance(w[i], known, 2)+1e-9, -3)
			floats.AddScaled(design, weight, m.data.X[h])
			total += weight
		}
		for j := range design {
			design[j] = min(design[j]/total, 1) // rounding must not take it out of [0, 1]
		}
		designs[i] = design
	}
	return designs, nil
}
