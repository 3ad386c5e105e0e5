package inverse

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// rbf is the inverse radial basis network (after Giagkiozis and Fleming, 2014): one
// Gaussian unit per row, all five times as wide as the mean gap between neighbours. Each
// variable takes the ridge with the least leave-one-out error. The algebra is that of a
// GP's mean, but nothing here is a likelihood, so it claims no variance.
type rbf struct{ network GP }

var _ HeldOutModel = (*rbf)(nil)

func (m *rbf) Fit(ctx context.Context, data Dataset) error {
	ridges := []float64{1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10}
	if data.Quick {
		ridges = []float64{1e-8, 1e-6, 1e-4, 1e-2, 1}
	}
	return m.network.fit(ctx, data, func(distances linalg.Matrix) gpGrid {
		return gpGrid{kernels: []gpKernel{{squaredExponential, 5 * meanGap(distances)}}, noises: ridges, rate: heldOutScores(func(r float64) float64 { return r * r })}
	})
}

func (m *rbf) Predict(ctx context.Context, w [][]float64) ([][]float64, error) {
	return m.network.Predict(ctx, w)
}

func (m *rbf) Residuals(ctx context.Context) ([][]float64, error) { return m.network.Residuals(ctx) }

// meanGap returns the mean distance from a row to the nearest that differs from it. It is at most 1.
func meanGap(distances linalg.Matrix) float64 {
	total := 0.0
	for h := range distances.Rows {
		nearest := 1.0
		for _, squared := range distances.Row(h) {
			if squared > constantBelow*constantBelow {
				nearest = min(nearest, squared)
			}
		}
		total += math.Sqrt(nearest)
	}
	return total / float64(distances.Rows)
}

// heldOutScores returns the rate of a gpGrid that is minus the total cost of each target's leave-one-out residuals.
func heldOutScores(cost func(residual float64) float64) func(scratch, correlations, targets linalg.Matrix, ridge float64) []float64 {
	return func(scratch, correlations, targets linalg.Matrix, ridge float64) []float64 {
		g := gpGroup{gpSetting: gpSetting{noise: ridge}}
		copy(scratch.Data, correlations.Data)
		if g.condition(scratch, targets) != nil {
			return nil
		}
		scores := make([]float64, targets.Rows)
		for v := range scores {
			for h := range targets.Cols {
				scores[v] -= cost(g.residual(v, h))
			}
		}
		return scores
	}
}
