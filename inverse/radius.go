package inverse

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/moea"
)

// Radius predicts how far a design's objectives lie from the ideal point, and
// corrects the forward model with that. It is safe for concurrent use.
//
// Separate models of the objectives err separately, and a search favours the
// designs for which all err on the bright side. The distance is one number that
// all evaluations inform, and is often far simpler than any objective.
type Radius struct {
	space       *moea.Space
	ideal, span []float64
	output      *gp.Regressor
}

// FitRadius is FitForward for the distance from the ideal point.
func FitRadius(ctx context.Context, archive *moea.Archive, points []*moea.Point, start ForwardStart, steps int) (*Radius, error) {
	whole, front := NewProjection(moea.Objectives(points)), NewProjection(moea.Objectives(moea.Best(points)))
	r := &Radius{space: archive.Space(), ideal: whole.Ideal, span: make([]float64, len(whole.Ideal))}
	for i := range r.span {
		if r.span[i] = max(front.Nadir[i]-whole.Ideal[i], 0.01*(whole.Nadir[i]-whole.Ideal[i])); r.span[i] == 0 {
			r.span[i] = 1
		}
	}
	places, distances, slope := make([][]float64, len(points)), make([]float64, len(points)), make([]float64, len(r.span))
	for h, p := range points {
		places[h], distances[h] = p.U, r.distance(p.F, slope)
	}
	data := gp.Data{X: features(r.space, places), Values: distances, Noisy: archive.Problem().Noisy}
	var err error
	if r.output, err = gp.Fit(ctx, data, start.only(), steps); err != nil {
		return nil, err
	}
	return r, nil
}

// Start returns the hyperparameters, for the next fit to start from.
func (r *Radius) Start() ForwardStart { return ForwardStart{Outputs: []gp.Hyper{r.output.Hyper()}} }

// distance returns the scaled distance of f from the ideal, and fills in its gradient.
func (r *Radius) distance(f, slope []float64) float64 {
	sum := 0.0
	for i, v := range f {
		slope[i] = max(v-r.ideal[i], 0) / r.span[i]
		sum += slope[i] * slope[i]
	}
	length := math.Sqrt(sum)
	for i := range slope {
		slope[i] /= max(length, 1e-12) * r.span[i]
	}
	return length
}

// Correct makes the objectives predicted for the places agree with the predicted
// distance, by an iterated Kalman update: the least sure objective moves most.
func (r *Radius) Correct(places [][]float64, predictions []Prediction) {
	means, sds := r.output.Predict(features(r.space, places))
	r.update(predictions, means, sds)
}

// update is Correct, given the latent distance predicted for each place.
func (r *Radius) update(predictions []Prediction, means, sds []float64) {
	m := len(r.span)
	f, slope, shift := make([]float64, m), make([]float64, m), make([]float64, m)
	for q, prediction := range predictions {
		want, doubt := r.output.Value(means[q]), r.output.ValueSlope(means[q])*sds[q]
		if doubt == 0 {
			continue
		}
		clear(shift)
		var variance float64
		for range 3 {
			for i, e := range prediction.F {
				f[i] = e.At(shift[i])
			}
			miss := want - r.distance(f, slope)
			variance = doubt * doubt
			for i, e := range prediction.F {
				slope[i] *= e.sd * e.output.ValueSlope(e.mean+shift[i]*e.sd)
				miss += slope[i] * shift[i]
				variance += slope[i] * slope[i]
			}
			for i := range shift {
				shift[i] = min(max(slope[i]*miss/variance, -5), 5)
			}
		}
		for i := range prediction.F {
			e := &prediction.F[i]
			e.mean += shift[i] * e.sd
			e.sd *= math.Sqrt(1 - slope[i]*slope[i]/variance)
		}
	}
}
