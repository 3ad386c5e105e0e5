package inverse

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// A forecaster is a forward model whose deviations have been checked against held-out evaluations.
type forecaster struct {
	*Forward
	// stretch multiplies each output's deviation.
	stretch []float64
	// span is each output's range in the training data.
	span []float64
	// surprise is each output's mean square of held-out error beyond its error bars.
	// It is large where the output has cliffs, of which the deviations give no warning.
	surprise []float64
	// places holds the training points, and misses each output's error there, in deviations, when that point is left out.
	places, misses [][]float64
}

// refinedStretch widens all deviations, since an answer goes further from the data than most held-out designs.
const refinedStretch = 1.25

// neighbours is the number of training points whose misses widen a design's deviations. An output may be
// harder to predict in one place, such as an end of the front, than a single stretch allows for.
const neighbours = 3

func newForecaster(ctx context.Context, archive *moea.Archive, training []*moea.Point, frontOnly bool) (*forecaster, error) {
	forward, err := FitForward(ctx, archive, training, ForwardStart{}, 60)
	if err != nil {
		return nil, err
	}
	f := &forecaster{Forward: forward, places: placesOf(training)}
	held, predictions := training, forward.LeaveOneOut()
	outputs := make([][]float64, len(training))
	f.misses = make([][]float64, len(training))
	for h, p := range training {
		outputs[h] = slices.Concat(p.F, p.G)
		for i, e := range slices.Concat(predictions[h].F, predictions[h].G) {
			f.misses[h] = append(f.misses[h], e.miss(outputs[h][i]))
		}
	}
	if !frontOnly && len(training) >= 40 {
		if held, predictions, err = replayLatest(ctx, archive, training, forward.Start()); err != nil {
			return nil, err
		}
	}
	bounds := NewProjection(outputs)
	f.span = difference(bounds.Nadir, bounds.Ideal)
	f.surprise = make([]float64, len(f.span))
	errs := make([][]float64, len(f.span))
	for h, p := range held {
		values := slices.Concat(p.F, p.G)
		for i, e := range slices.Concat(predictions[h].F, predictions[h].G) {
			beyond := max(values[i]-e.At(2), e.At(-2)-values[i], 0)
			if f.surprise[i] += beyond * beyond / float64(len(held)); e.sd > 0 {
				errs[i] = append(errs[i], e.miss(values[i]))
			}
		}
	}
	for _, z := range errs {
		f.stretch = append(f.stretch, stretchFor(z))
	}
	return f, nil
}

// replayLatest predicts the latest quarter of the points, block by block, from
// the earlier ones. A search picks the designs that a model flatters, and so does
// refinement, so these errors are like an answer's; leave-one-out errors are smaller.
func replayLatest(ctx context.Context, archive *moea.Archive, training []*moea.Point, start ForwardStart) (held []*moea.Point, predictions []Prediction, err error) {
	training = slices.SortedFunc(slices.Values(training), func(p, q *moea.Point) int { return cmp.Compare(p.ID, q.ID) })
	const blocks = 4
	size := len(training) / 4 / blocks
	first := len(training) - blocks*size
	for from := first; from < len(training); from += size {
		earlier, err := FitForward(ctx, archive, training[:from], start, 0)
		if err != nil {
			return nil, nil, err
		}
		predictions = append(predictions, earlier.Predict(placesOf(training[from:from+size]))...)
	}
	return training[first:], predictions, nil
}

// stretchFor returns the factor that puts nine in ten of the standardised errors within a normal distribution's bound.
// It never narrows the model's own deviations.
func stretchFor(errs []float64) float64 {
	if len(errs) < 10 {
		return 2 // too few to tell, and a fit to so few is overconfident
	}
	slices.Sort(errs)
	return refinedStretch * max(errs[len(errs)*9/10]/normalQuantile(0.95), 1)
}

func normalQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*min(p, 1-1e-15)-1) }

// estimates returns the objectives and then the constraints at each place.
func (f *forecaster) estimates(places [][]float64) [][]Estimate {
	all := make([][]Estimate, len(places))
	for q, p := range f.Predict(places) {
		all[q] = slices.Concat(p.F, p.G)
		near := closestRows(f.places, places[q], neighbours)
		for i := range all[q] {
			stretch := f.stretch[i]
			for _, h := range near {
				stretch = max(stretch, f.misses[h][i])
			}
			all[q][i] = f.ofMean(all[q][i])
			all[q][i].sd *= stretch
		}
	}
	return all
}

func (f *forecaster) tangent(output int, features []float64) Tangent {
	t := f.Tangent(output, features)
	whole, factor := t.sd, f.stretch[output]
	if t.Estimate = f.ofMean(t.Estimate); t.sd > 0 {
		factor *= whole / t.sd // the variance changes as before, and the noise is no part of it
	}
	t.sd *= f.stretch[output]
	linalg.Axpy(factor-1, slices.Clone(t.sdSlope), t.sdSlope)
	return t
}

// miss returns how many deviations a value lies from the estimate, or 0 if that has none.
func (e Estimate) miss(value float64) float64 {
	if e.sd == 0 {
		return 0
	}
	return math.Abs(e.output.Latent(value)-e.mean) / e.sd
}

// widened adds an independent error, given in the output's units.
func (e Estimate) widened(sd float64) Estimate {
	if slope := e.output.ValueSlope(e.mean); slope > 0 {
		e.sd = math.Hypot(e.sd, sd/slope)
	}
	return e
}
