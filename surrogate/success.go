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

// A success model gives the chance that the simulator has a result for a design.
//
// Where failures fill a region, that is the share of successes among the evaluations around the design, weighted by a high
// power of their nearness, which is sharp at the region's edge. Where they strike here and there, it is the rate in a wider
// neighbourhood. The two are mixed as best explains held-out evaluations. Nearness counts each variable by how much it matters.
type success struct {
	relevance []float64 // nil if nothing has failed
	// x holds the successes and then the failures, scaled by relevance.
	x         [][]float64
	successes int
	// sharpness is the weight of the sharp share, and usual the chance of a typical success, were it unknown.
	sharpness, usual float64
}

const (
	// mostEvaluations bounds those that the chance is learned from.
	mostEvaluations = 300
	// neighbourhood is the number of evaluations that give a rate.
	neighbourhood = 30
	// Fewer than tellingFailures cannot show that they are scattered, since each is missed when it is left out. They are taken for a region.
	tellingFailures = 5
	// regionEvidence is the gain in the logarithmic score that shows a region. Scattered failures gain less, though the relevance is fitted to their clusters.
	regionEvidence = 3
	// relevanceSteps is enough to tell which variables matter.
	relevanceSteps = 12
)

// fitSuccess learns from some successes, and from the failures and penalties in the same proportion. It finds the relevance unless that is known.
func fitSuccess(ctx context.Context, archive *moea.Archive, points, penalized []*moea.Point, known []float64) (*success, error) {
	failures := append(archive.Failures(archive.Len()), moea.Places(penalized)...)
	if len(failures) == 0 {
		return &success{usual: 1}, nil
	}
	succeeded := len(archive.Points()) - len(penalized)
	share := min(mostEvaluations/float64(succeeded+len(failures)), 1)
	successes := lists.Evenly(moea.Places(points), int(math.Ceil(share*float64(succeeded))))
	failures = lists.Evenly(failures, int(math.Ceil(share*float64(len(failures)))))

	s := &success{relevance: known, successes: len(successes)}
	x := linalg.FromRows(lists.Map(slices.Concat(successes, failures), archive.Space().Features))
	if len(known) != x.Cols {
		// Each fit starts afresh: a warm one keeps blaming the variables that the first few failures happened to share.
		labels := append(slices.Repeat([]float64{1}, len(successes)), make([]float64, len(failures))...)
		model, err := gp.Fit(ctx, gp.Data{X: x, Values: labels}, gp.Hyper{}, relevanceSteps)
		if err != nil {
			return nil, err
		}
		s.relevance = relevance(model, x)
	}
	s.x = x.ToRows()
	for _, row := range s.x {
		linalg.Scale(row, s.relevance)
	}
	s.calibrate()
	return s, nil
}

// calibrate sets the sharpness that gives the evaluations the best logarithmic score, when each is left out in turn.
func (s *success) calibrate() {
	sharp, rates := make([]float64, len(s.x)), make([]float64, len(s.x))
	for h, row := range s.x {
		sharp[h], rates[h] = s.shares(row, h)
	}
	const steps = 20
	best := lists.Lowest(steps+1, 1, func(step int) (loss float64) {
		for h, chance := range linalg.Between(rates, sharp, float64(step)/steps) {
			if h >= s.successes {
				chance = 1 - chance
			}
			loss -= math.Log(chance + 1/float64(len(s.x)))
		}
		if step > 0 {
			loss += regionEvidence
		}
		return loss
	})[0]
	if len(s.x)-s.successes < tellingFailures {
		best = steps
	}
	s.sharpness = float64(best) / steps
	s.usual = median(linalg.Between(rates, sharp, s.sharpness)[:s.successes])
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

// shares returns the sharp share of successes around a scaled row, and their rate in its neighbourhood, leaving out one row.
func (s *success) shares(x []float64, without int) (sharp, rate float64) {
	squares := lists.Map(s.x, func(row []float64) float64 { return linalg.SqDist(x, row) + 1e-18 })
	near := lists.Lowest(len(squares), neighbourhood, func(h int) float64 { return squares[h] })
	reach := squares[near[len(near)-1]]
	var sharpSum, rateSum float64
	for h, square := range squares {
		if h == without {
			continue
		}
		steep, wide := 1/(square*square), 1/(1+square/reach)
		sharpSum += steep
		rateSum += wide
		if h < s.successes {
			sharp += steep
			rate += wide
		}
	}
	return sharp / sharpSum, rate / rateSum
}

// chance returns that of a result at a row.
func (s *success) chance(row []float64) float64 {
	if s.relevance == nil {
		return 1
	}
	x := slices.Clone(row[:len(s.relevance)])
	linalg.Scale(x, s.relevance)
	sharp, rate := s.shares(x, -1)
	return rate + s.sharpness*(sharp-rate)
}

// safeShare is the share of the usual chance of a result from which a design is safe.
const safeShare = 0.8

// Safe reports whether a design with this chance of a result lies outside the regions that fail.
// Failures that strike anywhere count against no design in particular.
func (s *Surrogate) Safe(chance float64) bool {
	if s.staged != nil {
		chance /= s.staged.working()
	}
	return chance >= safeShare*max(s.success.usual, 0.5)
}

// Success returns the chance that the simulator gives a result for a valid design. Prediction.Success also allows for formulas that have no value.
func (s *Surrogate) Success(place []float64) float64 {
	if s.staged != nil {
		return s.staged.success(place)
	}
	return s.success.chance(s.space.Features(place))
}
