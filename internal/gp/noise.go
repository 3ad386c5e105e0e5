package gp

// Noise returns the variance, on the latent scale, of an observation around the function.
func (r *Regressor) Noise() float64 {
	if r.process == nil {
		return 0
	}
	return r.process.kernel.Noise
}
