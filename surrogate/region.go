package surrogate

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A region tells the designs inside some part of the box from those outside it, such as those for which the simulator gives a result.
//
// A design's chance is the share of inside ones among the evaluations around it,
// weighted by a high power of their nearness. That is sharp at the region's edge,
// and assumes that each side goes on beyond its last design. Nearness counts each
// variable by how much a Gaussian process on the two sides finds that it matters.
type region struct {
	relevance []float64
	x         linalg.Matrix // those inside, then those outside, scaled by relevance
	inside    int
	// usual is the chance at a typical design inside, were it unknown. Failures that
	// strike anywhere lower it, and so count against no design in particular.
	usual float64
}

// mostOnASide bounds the designs that a region learns from.
const mostOnASide = 150

// regionSteps is enough to tell which variables matter.
const regionSteps = 12

// fitSuccess learns where the simulator gives a result, from the archive's newest failures and the
// given points of it, of which the penalized ones count as failures. Without failures, it costs nothing.
func fitSuccess(ctx context.Context, archive *moea.Archive, points, penalized []*moea.Point, known []float64) (*region, error) {
	failures := archive.Failures(mostOnASide)
	room := mostOnASide - len(failures)
	failures = append(failures, moea.Places(penalized[max(len(penalized)-room, 0):])...)
	return fitRegion(ctx, archive.Space(), moea.Places(points), failures, known)
}

// fitRegion finds the relevance, unless that is known.
func fitRegion(ctx context.Context, space *moea.Space, inside, outside [][]float64, known []float64) (*region, error) {
	inside, outside = lists.Evenly(inside, mostOnASide), lists.Evenly(outside, mostOnASide)
	s := &region{inside: len(inside)}
	if len(inside) == 0 || len(outside) == 0 {
		return s, nil
	}
	labels := append(slices.Repeat([]float64{1}, len(inside)), make([]float64, len(outside))...)
	x := linalg.FromRows(lists.Map(slices.Concat(inside, outside), space.Features))
	if s.relevance = known; len(known) != x.Cols {
		// Each fit starts afresh: a warm one keeps blaming the variables that the first few failures happened to share.
		model, err := gp.Fit(ctx, gp.Data{X: x, Values: labels}, gp.Hyper{}, regionSteps)
		if err != nil {
			return nil, err
		}
		s.relevance = relevance(model, x)
	}
	s.x = s.scaled(x)
	heldOut := make([]float64, s.inside)
	for h := range heldOut {
		heldOut[h] = s.share(s.x.Row(h), h)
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

func (s *region) scaled(x linalg.Matrix) linalg.Matrix {
	for h := range x.Rows {
		for j, w := range s.relevance {
			x.Row(h)[j] *= w
		}
	}
	return x
}

// share returns the weighted share of inside designs around x, leaving out one row.
func (s *region) share(x []float64, without int) float64 {
	var good, all float64
	for h := range s.x.Rows {
		if h != without {
			square := linalg.SqDist(x, s.x.Row(h)) + 1e-18
			weight := 1 / (square * square)
			if all += weight; h < s.inside {
				good += weight
			}
		}
	}
	return good / all
}

// chance returns the chance that some features lie inside.
func (s *region) chance(features []float64) float64 {
	if s.relevance == nil {
		return 1
	}
	x := slices.Clone(features)
	linalg.Scale(x, s.relevance)
	return s.share(x, -1)
}

// relative is chance as a share of the usual one, at most 1.
func (s *region) relative(features []float64) float64 {
	return min(s.chance(features)/max(s.usual, 0.5), 1)
}

// between is a more cautious chance, by the nearest design on either side: the edge may lie anywhere between those.
func (s *region) between(features []float64) float64 {
	x, rows := slices.Clone(features), s.x.ToRows()
	linalg.Scale(x, s.relevance)
	inside, outside := linalg.LeastSqDist(rows[:s.inside], x), linalg.LeastSqDist(rows[s.inside:], x)
	return (outside + 1e-300) / (inside + outside + 2e-300)
}
