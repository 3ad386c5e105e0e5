package inverse

import (
	"context"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/regress"
)

// Linear is ridge regression with an intercept. The zero value is ready to fit.
type Linear struct {
	// Penalties lists the weights on the squared slopes among which each variable chooses by
	// leave-one-out error: by default 1e-6, 1e-5, ... 100. A single 0 gives least squares.
	Penalties []float64
	regression[*regress.Ridge]
}

var _ HeldOutModel = (*Linear)(nil)

// Fit implements Model.
func (m *Linear) Fit(ctx context.Context, data Dataset) error {
	return m.fit(ctx, data, func(w, x linalg.Matrix) (*regress.Ridge, error) {
		if err := checkSettings("linear", m.Penalties...); err != nil {
			return nil, err
		}
		return regress.FitRidge(w, x, m.Penalties)
	})
}

// Residuals implements HeldOutModel, by leaving out one row at a time.
func (m *Linear) Residuals(context.Context) ([][]float64, error) {
	if !m.fitted {
		return nil, ErrNotFitted
	}
	return m.learner.Residuals.Clone().ToRows(), nil
}

// bayesLinear is linear regression with a normal prior on its slopes.
type bayesLinear struct{ regression[*regress.Bayes] }

var (
	_ VarianceModel = (*bayesLinear)(nil)
	_ HeldOutModel  = (*bayesLinear)(nil)
)

func (m *bayesLinear) Fit(ctx context.Context, data Dataset) error {
	return m.fit(ctx, data, regress.FitBayes)
}

func (m *bayesLinear) Variance(_ context.Context, w [][]float64) ([][]float64, error) {
	rows, err := m.query(w)
	if err != nil {
		return nil, err
	}
	return m.learner.Variance(rows).ToRows(), nil
}

func (m *bayesLinear) Residuals(context.Context) ([][]float64, error) {
	if !m.fitted {
		return nil, ErrNotFitted
	}
	return m.learner.Residuals.Clone().ToRows(), nil
}
