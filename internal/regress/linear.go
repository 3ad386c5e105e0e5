package regress

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Ridge is a linear map with an intercept.
type Ridge struct {
	// Residuals holds each row of y minus its prediction by a fit, with the same penalty, that leaves it out.
	Residuals linalg.Matrix
	inputs    Scaler
	mean      []float64
	slopes    linalg.Matrix // one row per output
}

// FitRidge minimises the squared error plus a penalty times the squared slopes. Each output takes the
// penalty with the least leave-one-out error. Without penalties it tries 1e-6, 1e-5, ... 100.
// A penalty of 0 gives least squares, with the smallest slopes if inputs are collinear.
func FitRidge(x, y linalg.Matrix, penalties []float64) (*Ridge, error) {
	if len(penalties) == 0 {
		penalties = []float64{1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10, 100}
	}
	r, _, err := fitLinear(centering(x), x, y, func(b basis, _ int, t []float64) (best float64) {
		least := math.Inf(1)
		for _, penalty := range penalties {
			misses := b.heldOut(t, penalty)
			if sum := linalg.Dot(misses, misses); sum < least {
				least, best = sum, penalty
			}
		}
		return best
	})
	return r, err
}

// fitLinear fits each output j, whose centred values are t, with the penalty that choose returns.
func fitLinear(inputs Scaler, x, y linalg.Matrix, choose func(b basis, j int, t []float64) float64) (*Ridge, basis, error) {
	b, err := newBasis(inputs.Apply(x))
	if err != nil {
		return nil, b, err
	}
	outputs := centering(y)
	targets := outputs.Apply(y).T()
	r := &Ridge{inputs: inputs, mean: outputs.mean, slopes: linalg.New(y.Cols, x.Cols)}
	for j := range y.Cols {
		t := targets.Row(j)
		penalty := choose(b, j, t)
		for k, s := range b.values {
			linalg.Axpy(linalg.Dot(b.left.Row(k), t)*s/(s*s+penalty), b.right.Row(k), r.slopes.Row(j))
		}
		copy(t, b.heldOut(t, penalty))
	}
	r.Residuals = targets.T()
	return r, b, nil
}

// Predict returns a row of outputs for each row of x.
func (r *Ridge) Predict(x linalg.Matrix) linalg.Matrix {
	y := linalg.New(x.Rows, len(r.mean))
	linalg.MulT(y, r.inputs.Apply(x), r.slopes)
	for h := range y.Rows {
		linalg.Axpy(1, r.mean, y.Row(h))
	}
	return y
}

// A basis is the singular value decomposition of centred inputs, without the directions
// in which they do not vary. It serves every output and penalty.
type basis struct {
	values      []float64
	left, right linalg.Matrix // one row per value
}

func newBasis(x linalg.Matrix) (basis, error) {
	if x.Cols == 0 {
		return basis{}, nil
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(x.Rows, x.Cols, x.Data), mat.SVDThin) {
		return basis{}, errors.New("the inputs could not be decomposed")
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	rank := svd.Rank(1e-10)
	b := basis{svd.Values(nil)[:rank], linalg.New(rank, x.Rows), linalg.New(rank, x.Cols)}
	for k := range rank {
		mat.Col(b.left.Row(k), k, &u)
		mat.Col(b.right.Row(k), k, &v)
	}
	return b, nil
}

// misses returns what a fit leaves of the centred values t.
func (b basis) misses(t []float64, penalty float64) []float64 {
	misses := append([]float64(nil), t...)
	for k, s := range b.values {
		linalg.Axpy(-linalg.Dot(b.left.Row(k), t)*s*s/(s*s+penalty), b.left.Row(k), misses)
	}
	return misses
}

// heldOut returns the leave-one-out residuals: each miss divided by 1 minus its row's leverage.
func (b basis) heldOut(t []float64, penalty float64) []float64 {
	misses := b.misses(t, penalty)
	for h := range misses {
		freedom := 1 - 1/float64(len(t))
		for k, s := range b.values {
			freedom -= b.left.At(k, h) * b.left.At(k, h) * s * s / (s*s + penalty)
		}
		if misses[h] /= freedom; freedom < 1e-12 {
			misses[h] = fromOthers(t[h], len(t))
		}
	}
	return misses
}

// Bayes is a linear regression that knows how sure it is.
type Bayes struct {
	*Ridge
	basis basis
	noise []float64
}

// FitBayes gives each slope on the standardised inputs the prior N(0, 1), which suits outputs of about
// unit range. An output's noise is the residual variance of least squares, but at least 1e-6.
func FitBayes(x, y linalg.Matrix) (*Bayes, error) {
	noise := make([]float64, y.Cols)
	ridge, b, err := fitLinear(NewScaler(x), x, y, func(b basis, j int, t []float64) float64 {
		misses, freedom := b.misses(t, 0), len(t)-1-len(b.values)
		if freedom < 1 { // a line through every row says nothing about the noise
			misses, freedom = t, max(len(t)-1, 1)
		}
		noise[j] = max(linalg.Dot(misses, misses)/float64(freedom), 1e-6)
		return noise[j]
	})
	if err != nil {
		return nil, err
	}
	return &Bayes{ridge, b, noise}, nil
}

// Variance returns the variance of each prediction, noise included.
func (b *Bayes) Variance(x linalg.Matrix) linalg.Matrix {
	z, variance := b.inputs.Apply(x), linalg.New(x.Rows, len(b.noise))
	for h := range x.Rows {
		row, unseen := variance.Row(h), linalg.Dot(z.Row(h), z.Row(h))
		for k, s := range b.basis.values {
			along := linalg.Dot(z.Row(h), b.basis.right.Row(k))
			unseen -= along * along
			for j, noise := range b.noise {
				row[j] += along * along * noise / (noise + s*s)
			}
		}
		for j, noise := range b.noise {
			row[j] += noise*(1+1/float64(b.Residuals.Rows)) + max(unseen, 0)
		}
	}
	return variance
}
