package gp

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A Regressor predicts one output as a normal distribution on a latent scale,
// which Value and Latent convert. It is safe for concurrent use.
type Regressor struct {
	hyper Hyper
	// warpedProcess is that of the likeliest form, and sets the latent scale. It is nil if the output is constant.
	*warpedProcess
	// trend is nil, or a smooth process that has a share in the predictions.
	trend *warpedProcess
	share float64
}

// A warpedProcess is a process on a latent scale of its own.
type warpedProcess struct {
	warp    warp
	process *process
}

// Hyper returns the fitted hyperparameters.
func (r *Regressor) Hyper() Hyper { return r.hyper }

// Predict returns the latent mean and standard deviation at each row of q. The
// deviation includes the noise, which stands for whatever the model cannot resolve.
func (r *Regressor) Predict(q linalg.Matrix) (mean, sd []float64) {
	mean, sd = make([]float64, q.Rows), make([]float64, q.Rows)
	if r.warpedProcess == nil {
		return mean, sd
	}
	r.process.predict(mean, sd, q)
	for i := range sd {
		sd[i] += r.process.white()
	}
	if r.trend != nil {
		r.blendAll(mean, r.trend.process.means(q))
	}
	return mean, roots(sd)
}

// Gradient is Predict at one point, with the gradients of both results.
func (r *Regressor) Gradient(x []float64) (mean, sd float64, meanSlope, sdSlope []float64) {
	meanSlope, sdSlope = make([]float64, len(x)), make([]float64, len(x))
	if r.warpedProcess == nil {
		return 0, 0, meanSlope, sdSlope
	}
	mean, variance := r.tangent(x, meanSlope, sdSlope)
	sd = math.Sqrt(variance + r.process.white())
	for j := range sdSlope {
		sdSlope[j] /= 2 * sd
	}
	return mean, sd, meanSlope, sdSlope
}

// MeanGradient is the mean's part of Gradient, in O(n d) and not O(n² + n d).
func (r *Regressor) MeanGradient(x []float64) (mean float64, slope []float64) {
	slope = make([]float64, len(x))
	if r.warpedProcess != nil {
		mean, _ = r.tangent(x, slope, nil)
	}
	return mean, slope
}

// LeaveOneOut is Predict at each of the n training points, as if that point were unknown.
func (r *Regressor) LeaveOneOut(n int) (mean, sd []float64) {
	if r.warpedProcess == nil {
		return make([]float64, n), make([]float64, n)
	}
	mean, sd = r.process.leaveOneOut()
	if r.trend != nil {
		trend, _ := r.trend.process.leaveOneOut()
		r.blendAll(mean, trend)
	}
	return mean, roots(sd)
}

func roots(variances []float64) []float64 {
	for i, variance := range variances {
		variances[i] = math.Sqrt(variance)
	}
	return variances
}

// tellingRepeats is the number of repeats from which their scatter is known to within a third.
const tellingRepeats = 20

// Noise returns the variance, on the latent scale, of a measurement around its mean.
// Without many repeats, that cannot be told from detail that the model does not resolve.
func (r *Regressor) Noise() float64 {
	if r.warpedProcess == nil {
		return 0
	}
	if r.process.repeats.extra >= tellingRepeats {
		return r.process.scale * r.process.kernel.Scatter
	}
	return r.process.white()
}

// LogLikelihood returns the log marginal likelihood of the values that were
// fitted, in their own units. It is +Inf for a constant output.
func (r *Regressor) LogLikelihood(values []float64) float64 {
	if r.warpedProcess == nil {
		return math.Inf(1)
	}
	density := r.process.logLikelihood()
	for _, v := range values {
		density -= math.Log(r.Slope(r.Latent(v)))
	}
	return density
}

// Value returns the output at a latent value. It rises with it.
func (r *Regressor) Value(latent float64) float64 {
	if r.warpedProcess == nil {
		return r.hyper.Low
	}
	return r.hyper.Low + r.hyper.Span*r.warp.value(latent)
}

// Slope returns the derivative of Value.
func (r *Regressor) Slope(latent float64) float64 {
	if r.warpedProcess == nil {
		return 0
	}
	return r.hyper.Span * r.warp.slope(latent)
}

// Latent reverses Value. For a constant output, only its sign has a meaning.
func (r *Regressor) Latent(value float64) float64 {
	if r.warpedProcess == nil {
		return value - r.hyper.Low
	}
	return r.warp.latent((value - r.hyper.Low) / r.hyper.Span)
}
