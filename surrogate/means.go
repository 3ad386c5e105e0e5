package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// A Mean is the estimate of an evaluated design's mean outputs.
type Mean struct {
	// Point is the design's first evaluation, with the estimated values in place of the measured ones.
	Point *moea.Point
	Prediction
	// Repeats is the number of times that the design was measured.
	Repeats int
}

// Means estimates the mean outputs of each design among some evaluations, in order of first appearance.
// In a noisy output, a design borrows strength from its neighbours. An exact one stays as it was measured.
func (s *Surrogate) Means(points []*moea.Point) []Mean {
	if s.staged != nil {
		return s.staged.means(points)
	}
	designs, _ := mergeRepeats(points)
	means := make([]Mean, len(designs))
	parallel.Chunks(len(designs), func(from, to int) { s.estimateMeans(means[from:to], designs[from:to], s.models) })
	if s.cells == nil {
		return means
	}
	// Asking every cell would take long, so only the designs that may be on the front get their own cell's estimate.
	local := map[int]bool{}
	for len(local) < s.cells.size {
		leading := map[int]bool{}
		for _, p := range moea.Best(lists.Map(means, func(m Mean) *moea.Point { return m.Point })) {
			leading[p.ID] = true
		}
		var due []int
		for k, m := range means {
			if leading[m.Point.ID] && !local[k] && len(local) < s.cells.size {
				due = append(due, k)
				local[k] = true
			}
		}
		if len(due) == 0 {
			break
		}
		_ = parallel.For(len(due), func(n int) error {
			k := due[n]
			s.estimateMeans(means[k:k+1], designs[k:k+1], s.modelsAt(s.layout.row(designs[k].first())))
			return nil
		})
	}
	return means
}

func (s *Surrogate) estimateMeans(means []Mean, designs []*design, models []*fittedModel) {
	x := lists.Map(designs, func(d *design) []float64 { return s.layout.row(d.first()) })
	predictions := s.blank(len(designs))
	for _, e := range models {
		var expected []Estimate
		if e.noisy {
			expected = e.measurements(x)
		}
		for k, d := range designs {
			whole := s.byKey[keyOf(d.first())]
			if whole == nil {
				whole = d
			}
			values := whole.values(e.position)
			estimate := plainMean(values, e.noisy)
			clipped := slices.ContainsFunc(values, func(v float64) bool { return e.clip(v) != v })
			if e.noisy && !clipped && expected[k].valid() {
				if modelled := e.meanOf(whole, expected[k]); modelled.usable() {
					estimate = modelled
				}
			}
			*predictions[k].output(e.position) = estimate
		}
	}
	for k, d := range designs {
		p := *d.first()
		s.complete(&predictions[k], p.U)
		// Where a formula has no value for the estimates, or the place does not tell the design, its measured value stands.
		if predictions[k].Success == 0 || p.Outside && len(s.problem.Formulas) > 0 {
			for i, origin := range s.derivation.origin {
				if slices.ContainsFunc(s.derivation.formulas, func(f formula) bool { return f.output == origin }) {
					*predictions[k].output(i) = plainMean(d.values(i), s.problem.Noisy)
				}
			}
			predictions[k].drawn = nil
		}
		p.F = At(predictions[k].F, 0)
		p.G = At(predictions[k].G, 0)
		if !p.Outside {
			p.Violation = s.problem.Violation(p.G)
		}
		means[k] = Mean{&p, predictions[k], len(d.points)}
	}
}

// plainMean estimates a mean from its measurements alone.
func plainMean(values []float64, noisy bool) Estimate {
	if len(values) == 1 || !noisy {
		return Normal(values[0], 0)
	}
	mean, sd := stat.MeanStdDev(values, nil)
	return Normal(mean, stat.StdErr(sd, float64(len(values))))
}

// meanOf updates what the other designs say of one with its own measurements, by Bayes' rule. expected is the model's estimate of a measurement there.
func (e *fittedModel) meanOf(d *design, expected Estimate) Estimate {
	values := e.valuesOf(d)
	if h := slices.IndexFunc(e.rows, func(r row) bool { return r.design == d }); h >= 0 {
		expected = e.held[h]
		values = e.rows[h].values
	} else if slices.Contains(e.rejected, d.first().ID) {
		return e.calibrated(expected)
	}
	mean := expected.noiseless()
	latents := lists.Map(values, mean.scale.latent)
	if len(latents) > 1 {
		// Repeats that all lie far to one side show that the model has missed this design, by at least as much as the nearest.
		gap := max(slices.Min(latents)-mean.mean, mean.mean-slices.Max(latents), 0)
		mean.sd = math.Sqrt(max(mean.sd*mean.sd, gap*gap-mean.scale.noise))
	}
	if mean.sd > 0 {
		gain := mean.sd * mean.sd / (mean.sd*mean.sd + mean.scale.noise/float64(len(values)))
		mean.mean += gain * (stat.Mean(latents, nil) - mean.mean)
		mean.sd *= math.Sqrt(1 - gain)
	}
	return mean.averaged()
}

// Under returns what is expected of the designs at some places, under other conditions. Each
// appears once, unless the rules forbid it there. Their points have the ID 0, and no Repeats.
func (s *Surrogate) Under(given moea.Given, places [][]float64) (means []Mean) {
	var moved [][]float64
	seen := map[moea.DesignKey]bool{}
	for _, u := range places {
		u = given.Place(u)
		if s.space.Snap(u) && given.Holds(u) && !seen[moea.KeyOf(u)] {
			moved = append(moved, u)
			seen[moea.KeyOf(u)] = true
		}
	}
	for k, p := range s.Predict(moved) {
		point := p.Point(s.problem, moved[k])
		point.Cell = s.space.Cell(moved[k])
		means = append(means, Mean{Point: point, Prediction: p})
	}
	return means
}
