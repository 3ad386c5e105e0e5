package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A differentiableReduction has formulas that know their slopes.
type differentiableReduction struct{ *reduction }

// A pull is the slope of a sum over the draws: in the design's variables, and in the mean and the deviation of each array.
type pull struct {
	byDesign []float64
	byMeans  [][]float64
	bySDs    []float64
}

func (r differentiableReduction) newPull() pull {
	means := lists.Map(r.models, func(m *arrayModel) []float64 { return make([]float64, len(m.centre)) })
	return pull{make([]float64, r.space.Dim()), means, make([]float64, len(r.models))}
}

// Gradient implements Differentiable.
func (r differentiableReduction) Gradient(x []float64) (mean, sd float64, meanGradient, sdGradient []float64) {
	arrays := lists.Map(r.models, func(m *arrayModel) arrayEstimate { return m.predict([][]float64{x})[0] })
	design := r.design(x)
	values, byValues, byDesign := r.chain.room(), r.chain.room(), make([]float64, len(design))
	// first is of the draws' latent values, and second of half their squares.
	first, second := r.newPull(), r.newPull()
	var latents []float64
	for k := range fewDraws {
		latent := r.draw(values, design, arrays, k)
		if notFinite(latent) {
			continue
		}
		latents = append(latents, latent)
		r.chain.pull(design, values, byDesign, byValues)
		slope := r.sign / r.direct.scale.slope(latent)
		linalg.Axpy(slope, byDesign, first.byDesign)
		linalg.Axpy(slope*latent, byDesign, second.byDesign)
		for leaf, m := range r.models {
			m.scale.pull(byValues[leaf], values[leaf])
			bySD := slope * linalg.Dot(byValues[leaf], m.draws.Row(k))
			if notFinite(bySD) { // as for a root of 0
				continue
			}
			linalg.Axpy(slope, byValues[leaf], first.byMeans[leaf])
			linalg.Axpy(slope*latent, byValues[leaf], second.byMeans[leaf])
			first.bySDs[leaf] += bySD
			second.bySDs[leaf] += bySD * latent
		}
	}

	e, n := r.summary(latents, arrays), float64(len(latents))
	meanGradient, sdGradient = make([]float64, len(x)), make([]float64, len(x))
	if !e.valid() {
		return e.mean, e.sd, meanGradient, sdGradient
	}
	ofFirst, ofSecond := r.inFeatures(x, first, second)
	linalg.Axpy(1/n, ofFirst, meanGradient)
	if e.sd > 0 {
		linalg.Axpy(1/(n*e.sd), ofSecond, sdGradient)
		linalg.Axpy(-e.mean/(n*e.sd), ofFirst, sdGradient)
	}
	return e.mean, e.sd, meanGradient, sdGradient
}

// inFeatures returns the gradients at x that two pulls amount to.
func (r differentiableReduction) inFeatures(x []float64, first, second pull) (ofFirst, ofSecond []float64) {
	ofFirst, ofSecond = make([]float64, len(x)), make([]float64, len(x))
	for leaf, m := range r.models {
		if m.process == nil {
			continue
		}
		weights, sdSlope := make([]float64, m.vectors.Rows), make([]float64, len(x))
		linalg.MulVec(weights, m.vectors, first.byMeans[leaf])
		linalg.Axpy(1, m.process.Slopes(x, weights, sdSlope), ofFirst)
		linalg.Axpy(first.bySDs[leaf], sdSlope, ofFirst)
		linalg.MulVec(weights, m.vectors, second.byMeans[leaf])
		linalg.Axpy(1, m.process.Slopes(x, weights, nil), ofSecond)
		linalg.Axpy(second.bySDs[leaf], sdSlope, ofSecond)
	}
	for _, j := range r.space.Free() {
		if first.byDesign[j] == 0 || notFinite(first.byDesign[j]) || !r.space.Ordered(j) {
			continue
		}
		column, moved := r.space.Column(j), slices.Clone(x)
		by := math.Copysign(1e-6, 0.5-x[column])
		moved[column] += by
		rate := (r.design(moved)[j] - r.design(x)[j]) / by
		ofFirst[column] += rate * first.byDesign[j]
		ofSecond[column] += rate * second.byDesign[j]
	}
	return ofFirst, ofSecond
}
