// Package gp implements the Gaussian process regression behind the surrogate.
package gp

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Kernel is the covariance of inputs in the unit box. It has two forms, to
// which Noise is added for an observation with itself. The detailed one is
//
//	Bias + Signal M(x, x'; Length) + M(x, x'; Reach) Σ_j Weight_j m(|x_j - x'_j| / Detail_j).
//
// M is the Matérn 5/2 correlation with one length per input, and m the Matérn 3/2
// correlation in one input. The second term lets all inputs interact, which takes
// many points to learn. The third gives each input a shape of its own, learned
// from all points at once, and Reach says how fast those shapes change across the box.
//
// Both forms see each input through a bend, whose amount is in Bend.
//
// The smooth form has no Weight, Detail or Reach, and a squared exponential in
// place of M. It is more accurate where it applies, and several times cheaper.
//
// Where rows have been measured more than once, Scatter is the variance of one measurement
// around its row's mean. Noise is then only the detail that the kernel does not resolve.
type Kernel struct {
	Bias, Signal, Noise, Scatter        float64
	Bend, Length, Weight, Detail, Reach []float64
}

func (k *Kernel) detailed() bool { return k.Weight != nil }

// variance is the prior variance of the latent function.
func (k *Kernel) variance() float64 {
	total := k.Bias + k.Signal
	for _, w := range k.Weight {
		total += w
	}
	return total
}

// shapes returns the sum in the third term.
func (k *Kernel) shapes() linalg.Shapes {
	rates := make([]float64, len(k.Detail))
	for j, detail := range k.Detail {
		rates[j] = math.Sqrt(3) / detail
	}
	return linalg.Shapes{Rate: rates, Weight: k.Weight}
}

// parts holds the pieces of some covariances. A slope is that of a correlation
// in the squared distance, times -2. Slopes may be nil, and the smooth form uses
// only joint, which is its own slope.
type parts struct {
	joint, jointSlope, reach, reachSlope, sum []float64
}

// combine turns the squared distances in joint and reach into correlations, and
// sets dst, which may be joint, to the covariances.
func (k *Kernel) combine(dst []float64, p parts) {
	if !k.detailed() {
		linalg.Gaussian(p.joint)
		linalg.Blend(dst, k.Bias, k.Signal, p.joint, nil, nil)
		return
	}
	linalg.Matern52(p.joint, p.jointSlope, p.joint)
	linalg.Matern52(p.reach, p.reachSlope, p.reach)
	linalg.Blend(dst, k.Bias, k.Signal, p.joint, p.reach, p.sum)
}

// points holds some points as a kernel needs them, padded to whole panels with the box's centre.
type points struct {
	byLength, byReach linalg.Matrix // a row for each point
	tables            linalg.Matrix // a row for each panel
}

func (s *points) set(x linalg.Matrix, k *Kernel, shapes linalg.Shapes) {
	scale(&s.byLength, x, k.Length)
	if k.detailed() {
		scale(&s.byReach, x, k.Reach)
		shapes.Tables(&s.tables, x)
	}
}

// scale sets s to x, centred on the box and with each column divided by its length.
func scale(s *linalg.Matrix, x linalg.Matrix, length []float64) {
	s.Resize(linalg.WholePanels(x.Rows), x.Cols)
	clear(s.Data[x.Rows*x.Cols:])
	for j, l := range length {
		rate := 1 / l
		for h := range x.Rows {
			s.Data[h*x.Cols+j] = (x.Data[h*x.Stride+j] - 0.5) * rate
		}
	}
}

func rows(m linalg.Matrix, from, to int) linalg.Matrix { return m.Slice(from, to, 0, m.Cols) }
