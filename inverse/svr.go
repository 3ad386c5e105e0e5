package inverse

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/regress"
)

// SVR is support vector regression with a Gaussian kernel, for each variable. The zero value is ready to fit.
type SVR struct {
	// C bounds the weight of a row: by default 3.
	C float64
	// Epsilon is the error that costs nothing: by default 0.003.
	Epsilon float64
	// Gamma sets the kernel exp(-Gamma |a - b|²): by default 2 over the summed variances of the inputs.
	Gamma float64
	regression[*regress.SVR]
}

// Fit implements Model.
func (m *SVR) Fit(ctx context.Context, data Dataset) error {
	return m.fit(ctx, data, func(w, x linalg.Matrix) (*regress.SVR, error) {
		if err := checkSettings("svr", m.C, m.Epsilon, m.Gamma); err != nil {
			return nil, err
		}
		spread := constantBelow
		for _, column := range w.T().ToRows() {
			spread += stat.PopVariance(column, nil)
		}
		options := regress.SVROptions{
			C: cmp.Or(m.C, 3), Epsilon: cmp.Or(m.Epsilon, 0.003), Gamma: cmp.Or(m.Gamma, 2/spread),
			Tolerance: 1e-3, Steps: 100 * w.Rows,
		}
		if data.Quick {
			options.Steps = 8 * w.Rows
		}
		return regress.FitSVR(ctx, w, x, options)
	})
}
