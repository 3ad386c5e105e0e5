// Package surrogate says what is expected of a design before it is evaluated.
//
// A [Model] learns one output. [Fit] makes a [Surrogate] of one for each measured output, and gives any
// model what real outputs call for: a scale by ratios, merged repeats, the removal of penalties and outliers,
// the chance of failure, draws that pass through formulas, and error bars that have been checked.
// The search, queries and the estimates of a noisy run all use it.
package surrogate

import "context"

// Data holds the values of one output.
type Data struct {
	// X holds one design per row, as moea.Space.Features gives it. Values are in [0, 1], except for imported results from beyond the bounds.
	X [][]float64
	Y []float64
	// Repeats is nil, or holds all measurements of each row. Y is then their mean.
	Repeats [][]float64
	// Noisy says that the same row may give another value.
	Noisy bool
	// Seed is the only source of chance that a model may use.
	Seed uint64
	// Warm is the State of an earlier fit of this output, or nil. One that does not suit the data is to be ignored.
	Warm []byte
	// Settled says that the data has changed little since Warm, so that its settings need not be tuned again.
	Settled bool
}

// A Model learns one output. It is called concurrently, must not modify the data, and may depend on nothing else.
type Model interface {
	Fit(ctx context.Context, data Data) (Posterior, error)
}

// A Posterior is a fitted model. It must be safe for concurrent use.
type Posterior interface {
	// Predict returns a normal distribution for an evaluation at each row of x.
	Predict(x [][]float64) (mean, sd []float64)
}

// A Differentiable posterior knows its gradients. Those of any other are found by differences.
type Differentiable interface {
	// Gradient is Predict at one point, with the gradients of both results.
	Gradient(x []float64) (mean, sd float64, meanGradient, sdGradient []float64)
}

// A HeldOut posterior knows its errors without being fitted again. Any other is cross-validated.
type HeldOut interface {
	// HeldOut is Predict at each training row, as if that row were unknown.
	HeldOut() (mean, sd []float64)
}

// A Noisy posterior knows how much of its deviation is noise. Any other is taken to have none.
type Noisy interface {
	// Noise returns the variance of an evaluation around its mean.
	Noise() float64
}

// A Warped posterior is normal on a latent scale of its own, which its other methods use.
type Warped interface {
	// Value returns the output at a latent value, and rises with it. Slope is its derivative, and Latent its inverse.
	Value(latent float64) float64
	Slope(latent float64) float64
	Latent(value float64) float64
}

// A Warm posterior passes its settings on to the next fit.
type Warm interface {
	// State returns the next fit's Data.Warm. It is data, and should be small.
	State() []byte
}
