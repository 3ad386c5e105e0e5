// Package gp implements the Gaussian process regression behind the forward model.
package gp

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/tune"
)

var mode = tune.I("KMODE", 1)

// A Kernel is the covariance
//
//	Bias + Signal M(x, x'; Length) + M(x, x'; Reach) sum_j Weight_j m(|x_j - x'_j| / Detail)
//
// where M is the Matérn 5/2 correlation with one length per input, and m is Matérn 3/2.
type Kernel struct {
	Bias, Signal, Noise float64
	Length              []float64
	Weight              []float64
	Detail              []float64
	Reach               []float64
}

func scaled(x linalg.Matrix, length []float64) linalg.Matrix {
	s := linalg.New(x.Rows, x.Cols)
	inverse := make([]float64, len(length))
	for j, l := range length {
		inverse[j] = 1 / l
	}
	for h := range x.Rows {
		to := s.Row(h)
		for j, v := range x.Row(h) {
			to[j] = (v - 0.5) * inverse[j]
		}
	}
	return s
}

func rate(length float64) float64 { return math.Sqrt(3) / length }
