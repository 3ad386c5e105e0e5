package gp

import "math"

// LogLikelihood returns the log marginal likelihood of the values that were
// fitted, in their own units. It is +Inf for a constant output.
func (r *Regressor) LogLikelihood(values []float64) float64 {
	if r.process == nil {
		return math.Inf(1)
	}
	density := r.process.logLikelihood()
	for _, v := range values {
		density -= math.Log(r.ValueSlope(r.Latent(v)))
	}
	return density
}
