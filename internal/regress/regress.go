// Package regress holds the classic learners: ridge and Bayesian linear regression,
// random forests and support vector regression.
//
// Each learns from inputs x and outputs y, with one finite row per example and at
// least one row. No function modifies its arguments or clips a prediction.
package regress

import (
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Scaler shifts and stretches each column of a table.
type Scaler struct{ mean, factor []float64 }

// NewScaler returns the scaler that gives the columns of x mean 0 and variance 1. A constant column becomes 0.
func NewScaler(x linalg.Matrix) Scaler {
	s, columns := Scaler{make([]float64, x.Cols), make([]float64, x.Cols)}, x.T()
	for j := range s.mean {
		var sd float64
		if s.mean[j], sd = stat.PopMeanStdDev(columns.Row(j), nil); sd > 1e-9*max(s.mean[j], -s.mean[j], 1e-3) {
			s.factor[j] = 1 / sd
		}
	}
	return s
}

// centering returns the scaler that only subtracts the means of x.
func centering(x linalg.Matrix) Scaler {
	s := NewScaler(x)
	for j, factor := range s.factor {
		if factor > 0 {
			s.factor[j] = 1
		}
	}
	return s
}

// Apply returns a scaled copy of x.
func (s Scaler) Apply(x linalg.Matrix) linalg.Matrix {
	scaled := linalg.New(x.Rows, x.Cols)
	for h := range x.Rows {
		for j, v := range x.Row(h) {
			scaled.Set(h, j, (v-s.mean[j])*s.factor[j])
		}
	}
	return scaled
}

// fromOthers turns a value's distance from the mean of n values into its distance from the mean of the others.
// It stands in for a held-out residual that a learner cannot give.
func fromOthers(deviation float64, n int) float64 {
	return deviation * float64(n) / float64(max(n-1, 1))
}
