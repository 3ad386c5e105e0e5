package gp

import (
	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A detailed form follows every ripple, so alone it leads only to the nearest valley. The best smooth form shows the trend
// beneath them. The two are stacked (Wolpert, 1992): each counts by what it adds on points that it has not seen.

// evenOdds is the weight of the belief that both deserve the same share, in squared deviations of their disagreement.
const evenOdds = 6

// stack gives a smooth process the share that makes the held-out errors least.
func (r *Regressor) stack(trend *warpedProcess) {
	r.trend = trend
	own, variances := r.process.leaveOneOut()
	others, _ := r.trend.process.leaveOneOut()
	agreed := evenOdds / 2.0
	whole := float64(evenOdds)
	for h, y := range r.process.y {
		apart := r.translate(others[h]) - own[h]
		agreed, whole = agreed+apart*(y-own[h])/variances[h], whole+apart*apart/variances[h]
	}
	r.share = min(agreed/whole, 1)
	if !(r.share > 0) {
		r.trend, r.share = nil, 0
	}
}

// translate returns one of the trend's latent values on the regressor's scale.
func (r *Regressor) translate(latent float64) float64 {
	return r.warp.latent(r.trend.warp.value(latent))
}

// blendAll gives the trend's latent values their share in some means.
func (r *Regressor) blendAll(means, trend []float64) {
	for i, latent := range trend {
		means[i] += r.share * (r.translate(latent) - means[i])
	}
}

// tangent is that of the process, with the trend's share.
func (r *Regressor) tangent(x, meanSlope, varianceSlope []float64) (mean, variance float64) {
	mean, variance = r.process.tangent(x, r.process.alpha, meanSlope, varianceSlope)
	if r.trend == nil {
		return mean, variance
	}
	slope := make([]float64, len(x))
	latent, _ := r.trend.process.tangent(x, r.trend.process.alpha, slope, nil)
	translated := r.translate(latent)
	floats.Scale(1-r.share, meanSlope)
	linalg.Axpy(r.share*r.trend.warp.slope(latent)/r.warp.slope(translated), slope, meanSlope)
	return mean + r.share*(translated-mean), variance
}
