// Package gp implements the Gaussian process regression behind the forward model.
package gp

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Kernel is the covariance of inputs in the unit box,
//
//	Bias + Signal M(x, x'; Length) + M(x, x'; Reach) Σ_j Weight_j m(|x_j - x'_j| / Detail_j),
//
// plus Noise for an observation with itself. M is the Matérn 5/2 correlation
// with one length per input, and m the Matérn 3/2 correlation in one input.
//
// The second term lets all inputs interact, which takes many points to learn.
// The third gives each input a shape of its own, learned from all points at
// once, and Reach says how fast those shapes change across the box.
type Kernel struct {
	Bias, Signal, Noise           float64
	Length, Weight, Detail, Reach []float64
}

// variance is the prior variance of the latent function.
func (k *Kernel) variance() float64 {
	total := k.Bias + k.Signal
	for _, w := range k.Weight {
		total += w
	}
	return total
}

// rates returns the decay of each input's own correlation.
func (k *Kernel) rates() []float64 {
	rates := make([]float64, len(k.Detail))
	for j, detail := range k.Detail {
		rates[j] = math.Sqrt(3) / detail
	}
	return rates
}

// combine sets dst to the covariances, given the correlations and the sums of shapes.
func (k *Kernel) combine(dst, joint, reach, sum []float64) {
	joint, reach, sum = joint[:len(dst)], reach[:len(dst)], sum[:len(dst)]
	for b := range dst {
		dst[b] = k.Bias + k.Signal*joint[b] + reach[b]*sum[b]
	}
}

// scaled returns x, centred on the box and with each column divided by its length.
// It uses the storage of s if that has room.
func scaled(s, x linalg.Matrix, length []float64) linalg.Matrix {
	s.Resize(x.Rows, x.Cols)
	for h := range x.Rows {
		to := s.Row(h)
		for j, v := range x.Row(h) {
			to[j] = (v - 0.5) / length[j]
		}
	}
	return s
}
