package compare

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
)

const (
	referencePoints = 1000
	// defaultCorner is the hypervolume's reference point in each scaled objective.
	defaultCorner = 1.1
	// Above exactObjectives, hypervolume is estimated from volumeSamples points.
	exactObjectives = 5
	volumeSamples   = 10_000
	// ampleShare is the least hypervolume that samples of the whole box measure well.
	ampleShare = 0.1
)

// A measure is an indicator as the reports show it.
type measure struct {
	title, column string
	// sign is 1 if less is better, and otherwise -1.
	sign  float64
	score func(y yardstick, front [][]float64) float64
}

// plotted is the indicator that is scored at every step.
const plotted = 1

var indicators = [...]measure{
	{"IGD", "igd", 1, func(y yardstick, front [][]float64) float64 { return indicator.IGD(front, y.front) }},
	{"IGD+", "igd_plus", 1, func(y yardstick, front [][]float64) float64 { return indicator.IGDPlus(front, y.front) }},
	{"Hypervolume", "hypervolume", -1, yardstick.volume},
}

// A yardstick scores the runs of one problem. Its front and corner are scaled.
type yardstick struct {
	ideal, span []float64
	front       [][]float64
	corner      []float64
}

func (r *Results) score(ctx context.Context) error {
	for _, all := range r.problems {
		var runs []*run
		for _, s := range all {
			runs = append(runs, s.runs...)
		}
		y, pooled := newYardstick(runs)
		if pooled {
			r.pooled = append(r.pooled, all[0].subject.Label)
		}
		err := parallel.For(len(runs), func(i int) error {
			if ctx.Err() != nil {
				return ErrInterrupted
			}
			y.score(runs[i])
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func newYardstick(runs []*run) (y yardstick, pooled bool) {
	subject := runs[0].subject
	var front, found [][]float64
	if subject.Benchmark != nil {
		front = subject.Benchmark.Front(referencePoints)
	}
	if pooled = front == nil; pooled {
		for _, r := range runs {
			found = append(found, r.fronts[r.study.Options.Budget]...)
		}
		front = lists.Pick(found, pareto.NonDominated(found))
		slices.SortFunc(front, slices.Compare)
		front = slices.CompactFunc(front, slices.Equal)
		front = lists.Pick(front, pareto.Spread(front, referencePoints))
	}
	if len(front) == 0 {
		return y, pooled
	}
	for i := range front[0] {
		low, high := extent(front, i)
		if high == low { // one run may have beaten all others with a single design
			_, high = extent(slices.Concat(front, found), i)
		}
		if high == low {
			high = low + max(math.Abs(low), 1)
		}
		y.ideal, y.span = append(y.ideal, low), append(y.span, high-low)
	}
	y.front, y.corner = y.scaled(front), slices.Repeat([]float64{defaultCorner}, len(y.ideal))
	if subject.Reference != nil {
		y.corner = y.scaled([][]float64{subject.Study.Problem.Minimized(subject.Reference)})[0]
	}
	return y, pooled
}

func extent(points [][]float64, objective int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, f := range points {
		low, high = min(low, f[objective]), max(high, f[objective])
	}
	return low, high
}

func (y yardstick) scaled(points [][]float64) [][]float64 {
	scaled := make([][]float64, len(points))
	for h, f := range points {
		scaled[h] = make([]float64, len(f))
		for i, v := range f {
			scaled[h][i] = (v - y.ideal[i]) / y.span[i]
		}
	}
	return scaled
}

// score gives a run with no feasible design the worst value of each indicator.
func (y yardstick) score(r *run) {
	for k := range r.scores {
		r.scores[k] = map[int]float64{}
	}
	for _, step := range r.steps {
		front := y.scaled(r.fronts[step])
		for k, m := range indicators {
			if len(front) == 0 || len(y.front) == 0 {
				r.scores[k][step] = max(m.sign*math.Inf(1), 0)
			} else if k == plotted || slices.Contains(r.budgets, step) {
				r.scores[k][step] = m.score(y, front)
			}
		}
	}
	r.fronts = nil
}

// volume returns the hypervolume as a share of the box from the ideal point to the corner.
func (y yardstick) volume(front [][]float64) (volume float64) {
	if slices.Min(y.corner) <= 0 {
		return 0
	}
	if len(y.corner) <= exactObjectives {
		volume = indicator.Hypervolume(front, y.corner)
	} else {
		if share := y.sampledShare(front); share >= ampleShare {
			return share
		}
		volume, _ = indicator.EstimateHypervolume(front, y.corner, volumeSamples, 1)
	}
	for _, side := range y.corner {
		volume /= side
	}
	return volume
}

// sampledShare returns the share of fixed points of the box that the front dominates. Where that is
// large, the front's own boxes overlap so much that sampling those instead errs by whole percents.
func (y yardstick) sampledShare(front [][]float64) float64 {
	rng, sample, hits := moea.NewRNG(1, 0), make([]float64, len(y.corner)), 0
	for range volumeSamples {
		for i, side := range y.corner {
			sample[i] = side * rng.Float64()
		}
		if slices.ContainsFunc(front, func(f []float64) bool { return pareto.Dominates(f, sample) }) {
			hits++
		}
	}
	return float64(hits) / volumeSamples
}
