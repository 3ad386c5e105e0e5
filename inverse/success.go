package inverse

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// Success predicts where the simulator fails, from the failures and time-outs
// so far. It is safe for concurrent use.
//
// A design's chance is the share of successes among the evaluations around it,
// weighted by a high power of their nearness. That is sharp at the edge of a
// failing region, and assumes that the region goes on beyond its last failure.
// Nearness counts each variable by how much a Gaussian process on the successes
// and failures finds that it matters.
type Success struct {
	space     *moea.Space
	relevance []float64
	x         linalg.Matrix // successes, then failures, scaled by relevance
	successes int
	// usual is the chance at a typical success, were it unknown. Failures that
	// strike anywhere lower it, and so count against no design in particular.
	usual float64
}

// The model learns from the newest failures, and from an even spread of the successes.
const (
	mostFailures  = 150
	mostSuccesses = 150
)

// successSteps is enough to tell which variables matter.
const successSteps = 12

// FitSuccess learns from the archive's failures and the given points of it, of which
// the penalized ones count as failures. Without failures, it costs nothing.
func FitSuccess(ctx context.Context, archive *moea.Archive, points, penalized []*moea.Point) (*Success, error) {
	failures := archive.Failures(mostFailures)
	room := mostFailures - len(failures)
	failures = append(failures, placesOf(penalized[max(len(penalized)-room, 0):])...)
	s := &Success{space: archive.Space(), successes: min(len(points), mostSuccesses)}
	if len(failures) == 0 || len(points) == 0 {
		return s, nil
	}
	var places [][]float64
	for k := range s.successes {
		places = append(places, points[k*len(points)/s.successes].U)
	}
	places = append(places, failures...)
	labels := append(slices.Repeat([]float64{1}, s.successes), make([]float64, len(failures))...)
	x := features(s.space, places)
	// Each fit starts afresh: a warm one keeps blaming the variables that the first few failures happened to share.
	model, err := gp.Fit(ctx, gp.Data{X: x, Values: labels}, gp.Hyper{}, successSteps)
	if err != nil {
		return nil, err
	}
	s.relevance = relevance(model, x)
	s.x = s.scaled(x)
	heldOut := make([]float64, s.successes)
	for h := range heldOut {
		heldOut[h] = s.chance(s.x.Row(h), h)
	}
	slices.Sort(heldOut)
	s.usual = heldOut[len(heldOut)/2]
	return s, nil
}

// relevance returns, for each input, how much the model's prediction moves when
// that input is swapped between rows. No input is ignored altogether.
func relevance(model *gp.Regressor, x linalg.Matrix) []float64 {
	const rows, least = 60, 0.03
	sample := linalg.New(min(rows, x.Rows), x.Cols)
	for k := range sample.Rows {
		copy(sample.Row(k), x.Row(k*x.Rows/sample.Rows))
	}
	before, _ := model.Predict(sample)
	weights := make([]float64, x.Cols)
	for j := range weights {
		swapped := sample.Clone()
		for k := range sample.Rows {
			swapped.Set(k, j, sample.At(sample.Rows-1-k, j))
		}
		after, _ := model.Predict(swapped)
		weights[j] = math.Sqrt(linalg.SqDist(before, after))
	}
	most := 1e-12
	for _, w := range weights {
		most = max(most, w)
	}
	for j := range weights {
		weights[j] = max(weights[j]/most, least)
	}
	return weights
}

func (s *Success) scaled(x linalg.Matrix) linalg.Matrix {
	for h := range x.Rows {
		for j, w := range s.relevance {
			x.Row(h)[j] *= w
		}
	}
	return x
}

// chance returns the weighted share of successes around x, leaving out one row.
func (s *Success) chance(x []float64, without int) float64 {
	var good, all float64
	for h := range s.x.Rows {
		if h != without {
			square := linalg.SqDist(x, s.x.Row(h)) + 1e-18
			weight := 1 / (square * square)
			if all += weight; h < s.successes {
				good += weight
			}
		}
	}
	return good / all
}

// Chances returns, for each snapped place, its chance of success as a share of
// the usual one, at most 1.
func (s *Success) Chances(places [][]float64) []float64 {
	chances := slices.Repeat([]float64{1}, len(places))
	if s.relevance != nil {
		for q, x := range s.scaled(features(s.space, places)).ToRows() {
			chances[q] = min(s.chance(x, -1)/max(s.usual, 0.5), 1)
		}
	}
	return chances
}
