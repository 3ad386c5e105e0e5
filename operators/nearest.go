package operators

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
)

// NearestDesign returns the control for the inverse models: the same operator, whose model only repeats the design with the nearest place.
// In a screened search, that leaves the anchors of the learned set without a model.
func NearestDesign() Inverse {
	return Inverse{Name: "nearest-design", New: func() inverse.Model { return new(nearest) }}
}

type nearest struct{ data inverse.Dataset }

func (m *nearest) Fit(_ context.Context, data inverse.Dataset) error {
	m.data = data
	return nil
}

func (m *nearest) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	return lists.Map(w, func(w []float64) []float64 { return slices.Clone(m.data.X[lists.Nearest(m.data.W, w, 1)[0]]) }), nil
}
