package gp

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Difference learns values as a factor times those of a guide, plus a process (Kennedy and O'Hagan, 2000).
// Both are on a scale on which the guide varies by about 1. It is safe for concurrent use.
type Difference struct {
	// columns has learned the values and the guide's with one kernel, which suits what the factor leaves.
	columns *Columns
	// Factor has the variance factorDoubt, and scale is the process's.
	Factor             float64
	factorDoubt, scale float64
}

// Before any evidence, the factor is 1 give or take usualSlip, and the rest has the deviation usualRest. That counts for one row.
const usualSlip, usualRest = 0.4, 0.1

// FitDifference is like Fit, for values at the rows of x where the guide's are known. One row is enough, if it takes no steps.
func FitDifference(ctx context.Context, x linalg.Matrix, values, guide []float64, start Hyper, steps int) (*Difference, error) {
	d := &Difference{Factor: 1}
	both := linalg.FromRows([][]float64{values, guide}).T()
	// The factor is found under the kernel as it was, and again once that has been tuned on what the factor leaves.
	for _, steps := range []int{0, steps} {
		rest := linalg.New(x.Rows, 1)
		linalg.MulVec(rest.Data, both, []float64{1, -d.Factor})
		var err error
		if d.columns, err = FitColumns(ctx, x, rest, true, start, steps); err == nil {
			err = d.columns.condition(x, both)
		}
		if err != nil {
			return nil, err
		}
		d.regress()
	}
	return d, nil
}

// regress sets the factor and the scale, by generalised least squares with their priors.
func (d *Difference) regress() {
	p := d.columns.process
	products := linalg.New(2, 2)
	linalg.TMul(products, p.pooled.y, p.pooled.alpha)
	own, mixed, guide := products.At(0, 0), products.At(0, 1), products.At(1, 1)
	for range 10 {
		squares := max(own-2*d.Factor*mixed+d.Factor*d.Factor*guide, 0)
		d.scale = (squares + usualRest*usualRest/(p.kernel.variance()-p.kernel.Bias)) / float64(p.x.Rows)
		d.factorDoubt = 1 / (guide/d.scale + 1/(usualSlip*usualSlip))
		d.Factor = d.factorDoubt * (mixed/d.scale + 1/(usualSlip*usualSlip))
	}
}

// Hyper returns the fitted hyperparameters.
func (d *Difference) Hyper() Hyper { return d.columns.hyper }

// Noise returns the variance of a value around what the process resolves.
func (d *Difference) Noise() float64 { return d.scale * d.columns.Noise() }

// Predict returns the mean and the variance at each row of q, if the guide's values there are exact.
func (d *Difference) Predict(q linalg.Matrix, guide []float64) (mean, variance []float64) {
	both, sd := d.columns.Predict(q)
	return d.estimates(both, sd, guide)
}

// LeaveOneOut is Predict at each training point, as if that point were unknown.
func (d *Difference) LeaveOneOut() (mean, variance []float64) {
	both, sd := d.columns.LeaveOneOut()
	return d.estimates(both, sd, d.columns.y.T().Row(1))
}

func (d *Difference) estimates(both linalg.Matrix, sd, guide []float64) (mean, variance []float64) {
	for i, known := range guide {
		news := known - both.At(i, 1) // what the guide says that the rows do not
		mean = append(mean, both.At(i, 0)+d.Factor*news)
		variance = append(variance, d.scale*sd[i]*sd[i]+d.factorDoubt*news*news)
	}
	return mean, variance
}

// Gradient is Predict at one point, with the gradients of both results, given that of the guide.
func (d *Difference) Gradient(x []float64, guide float64, guideSlope []float64) (mean, variance float64, meanSlope, varianceSlope []float64) {
	both, sd := d.columns.Predict(linalg.FromRows([][]float64{x}))
	means, variances := d.estimates(both, sd, []float64{guide})
	varianceSlope = make([]float64, len(x))
	meanSlope = d.columns.Slopes(x, []float64{1, 0}, varianceSlope)
	byNews := linalg.Sub(guideSlope, d.columns.Slopes(x, []float64{0, 1}, nil))
	linalg.Axpy(d.Factor, byNews, meanSlope)
	linalg.Blend(varianceSlope, 0, 2*d.scale*sd[0], varianceSlope, nil, nil)
	linalg.Axpy(2*d.factorDoubt*(guide-both.At(0, 1)), byNews, varianceSlope)
	return means[0], math.Max(variances[0], 0), meanSlope, varianceSlope
}

// Expecting returns the model as it will be once it has learned the rows of q, if they turn out as predicted.
func (d *Difference) Expecting(q linalg.Matrix) (_ *Difference, err error) {
	after := *d
	after.columns, err = d.columns.Expecting(q)
	return &after, err
}
