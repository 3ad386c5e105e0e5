package answer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// parts is the size of the Latin hypercube that stands for what is made. Its own error is about 0.01.
const parts = 500

// yield returns the share of the parts made of a design that are expected to meet a goal's limits, and how much each output varies among them.
func (a *Advisor) yield(q inverse.Query, g goal, x []float64) (share float64, spreads []float64) {
	centre := a.archive.Space().Encode(x)
	rng := moea.NewRNG(a.options.Seed, seedParts)
	places := make([][]float64, parts)
	within := slices.Repeat([]float64{1}, parts)
	for k := range places {
		places[k] = slices.Clone(centre)
	}
	for j, v := range a.archive.Problem().Variables {
		tolerance := q.Tolerance[v.Name].Around(x[j])
		limit := q.Limits().On(v.Name)
		for k, slice := range rng.Perm(parts) {
			value := x[j] + tolerance*(2*(float64(slice)+0.5)/parts-1)
			if limit.Violation(value) > 0 || v.Log && value <= 0 {
				within[k] = 0
			} else if tolerance > 0 && !v.Absent(x) {
				places[k][j] = v.Place(value)
			}
		}
	}
	measured, _ := a.known(centre)
	predictions := a.surrogate.Beside(centre, measured, places)
	for k, p := range predictions {
		share += within[k] * p.Success * p.Meets(g.Limits) / parts
	}
	for i := range g.Limits {
		estimates := lists.Map(predictions, func(p surrogate.Prediction) surrogate.Estimate { return p.Outputs()[i] })
		spreads = append(spreads, math.Hypot(stat.StdDev(surrogate.At(estimates, 0), nil), stat.Mean(lists.Map(estimates, surrogate.Estimate.SD), nil)))
	}
	return min(share, 1), spreads
}

// tolerate returns the best answer whose yield reaches the confidence. It moves every limit inwards
// by some number of its output's spreads, and looks for the least number that is enough.
func (a *Advisor) tolerate(ctx context.Context, q inverse.Query, asked goal, nominal inverse.Answer) inverse.Answer {
	const step, most, tries = 0.75, 5, 10
	best, latest := nominal, nominal
	var spreads []float64
	best.PWithin, spreads = a.yield(q, asked, nominal.X)
	if best.PWithin >= asked.confidence || nominal.PFeasible < asked.confidence {
		return best
	}
	short := 0.0
	enough := math.Inf(1)
	for try := 0; try < tries && short < most && enough-short > 0.1 && ctx.Err() == nil; try++ {
		margin := min(short+step, (short+enough)/2)
		_, chosen := a.choose(ctx, a.tightened(q, asked, latest.X, spreads, margin))
		latest = a.expect(asked, a.report(chosen).X)
		latest.PWithin, spreads = a.yield(q, asked, latest.X)
		reached := latest.PWithin >= asked.confidence
		if reached || latest.PWithin > best.PWithin {
			best = latest
		}
		if reached {
			enough = margin
		} else {
			short = margin
		}
	}
	best.Note = a.trouble
	if best.PWithin < asked.confidence {
		best.Note = joinNotes(fmt.Sprintf("no design was found of which %.3g%% of the parts meet the limits and constraints; this one comes closest", 100*asked.confidence), a.trouble)
	}
	return best
}

// tightened returns a goal whose limits leave a margin for the parts of designs like x.
func (a *Advisor) tightened(q inverse.Query, g goal, x, spreads []float64, margin float64) goal {
	problem := a.archive.Problem()
	tight := g.Goal
	inwards := func(limit moea.Constraint, by float64) moea.Constraint {
		by = min(by, 0.45*(limit.Max-limit.Min))
		limit.Min, limit.Max = limit.Min+by, limit.Max-by
		return limit
	}
	tight.Limits = slices.Clone(g.Limits)
	for i, limit := range g.Limits {
		tight.Limits[i] = inwards(limit, margin*spreads[i])
	}
	bounds := preference.Limited{AtLeast: map[string]float64{}, AtMost: map[string]float64{}}
	for j, v := range problem.Variables {
		if limit := q.Limits().On(v.Name); limit != moea.Output(v.Name) {
			limit = inwards(limit, q.Tolerance[v.Name].Around(x[j]))
			bounds.AtLeast[v.Name] = max(limit.Min, v.Min)
			bounds.AtMost[v.Name] = min(limit.Max, v.Max)
		}
	}
	if narrow, err := bounds.Goal(problem, a.scale); err == nil {
		tight.Bounds = narrow.Bounds
	}
	return a.newGoal(tight, g.confidence)
}
