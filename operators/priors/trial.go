package priors

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// Trial gives priors a part in the first sample of a search that learns.
//
// The sample opens with a trial, in which a few designs from each prior compete
// with a Latin hypercube. A prior's share of the rest depends on how well its
// designs did, so wrong advice costs only those few. If the run has no first
// sample of its own, the priors are tried in the first batch that is bred.
type Trial struct {
	Priors []Prior
	// Batch is the search's batch size. The trial is a whole number of batches.
	Batch int
	// Shorten halves the first sample if a prior convinces, since the search then knows where to look.
	Shorten bool
	// Borrowed says that the priors are all past runs which the surrogate builds on. They have shown it the box, so
	// the trial is smaller, and Shorten ends the first sample.
	Borrowed bool
	// Then breeds after the first sample.
	Then moea.Operator
}

var _ moea.Sampler = Trial{}

const (
	// A trial holds trialDraws designs from each prior, and at least trialRivals others.
	trialDraws, trialRivals = 5, 10
	// mostAdvised is the largest share of the first sample that priors get. The rest shows the models the whole box.
	mostAdvised = 0.8
	// convincing is the merit of a prior whose designs win three comparisons in four.
	convincing = 0.5
)

// progress is what a Trial keeps between batches: that the first sample is over, and that a batch has been bred.
type progress struct{ Sampled, Tried bool }

const progressKey = "priors"

// Sample implements moea.Sampler.
func (o Trial) Sample(g *moea.Generation, n int) []moea.Candidate {
	var p progress
	if g.Memory.Load(progressKey, &p); p.Sampled || p.Tried {
		return nil
	}
	counts := make([]int, len(o.Priors))
	if merits, judged := o.merits(g); judged {
		if done := g.Archive.Len(); o.Shorten && floats.Max(merits) >= convincing {
			if n = min(n, o.wholeBatches(max(n-done, 0)/2)); n == 0 || o.Borrowed {
				return nil
			}
			g.Memory.Save(progressKey, progress{Sampled: true})
		}
		counts = lists.Apportion(merits, int(mostAdvised*floats.Max(merits)*float64(n)), g.RNG.Float64())
	} else {
		rivals := trialRivals
		if o.Borrowed {
			rivals = trialDraws
		}
		n = min(n, o.wholeBatches(trialDraws*len(o.Priors)+rivals))
		copy(counts, trialCounts(len(o.Priors), n))
	}
	var candidates []moea.Candidate
	for k, prior := range o.Priors {
		candidates = append(candidates, prior.fan(g.Space.LatinHypercube(counts[k], g.RNG), g)...)
	}
	for _, u := range g.Space.LatinHypercube(n-len(candidates), g.RNG) {
		candidates = append(candidates, moea.Candidate{U: u, Operator: moea.InitialOperator})
	}
	lists.Shuffle(candidates, g.RNG) // a batch that the budget cuts short should still hold some of each
	return candidates
}

func (o Trial) wholeBatches(n int) int { return (n + o.Batch - 1) / o.Batch * o.Batch }

// trialCounts shares up to half of n designs among the priors, or more if each needs that to have one.
func trialCounts(priors, n int) []int {
	return lists.Apportion(slices.Repeat([]float64{1}, priors), min(trialDraws*priors, max(n/2, min(priors, n))), 0.5)
}

// fan draws a child on each base, from the prior's very mode out to its stated spread.
// In many variables a plain draw is never near the mode, which is the person's best guess.
func (p Prior) fan(bases [][]float64, g *moea.Generation) []moea.Candidate {
	candidates := make([]moea.Candidate, len(bases))
	for i, base := range bases {
		candidates[i] = p.draw(base, math.Sqrt(float64(i)/float64(len(bases))), g.RNG)
	}
	return candidates
}

// merits returns, for each prior, how much more often its designs outranked
// those of the Latin hypercube than the reverse: from 0 to 1. A failure ranks last.
func (o Trial) merits(g *moea.Generation) (merits []float64, judged bool) {
	var ids []int
	made := map[string][]int{}
	for _, s := range g.Archive.Records() {
		if s.Origin != record.Imported {
			ids, made[s.Operator] = append(ids, s.ID), append(made[s.Operator], s.ID)
		}
	}
	standing := map[int]int{}
	if points := g.Archive.PointsOf(ids); len(points) > 0 {
		for _, member := range g.Selection.Survive(points, len(points), g.RNG, moea.Memory{}) {
			standing[member.ID] = len(points) - member.Rank
		}
	}
	merits = make([]float64, len(o.Priors))
	for k, prior := range o.Priors {
		own, rivals := made[prior.Label()], made[moea.InitialOperator]
		for _, a := range own {
			for _, b := range rivals {
				merits[k] += float64(min(max(standing[a]-standing[b], -1), 1)) / float64(len(own)*len(rivals))
				judged = true
			}
		}
		merits[k] = max(merits[k], 0)
	}
	return merits, judged
}

// Prepare implements moea.Operator.
func (o Trial) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	var p progress
	g.Memory.Load(progressKey, &p)
	then, err := o.Then.Prepare(ctx, g)
	if err != nil || p.Tried {
		return then, err
	}
	g.Memory.Save(progressKey, progress{Tried: true})
	made := g.Archive.Records()
	untried := slices.DeleteFunc(slices.Clone(o.Priors), func(p Prior) bool {
		label := p.Label()
		return slices.ContainsFunc(made, func(s moea.Solution) bool { return s.Operator == label })
	})
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		var candidates []moea.Candidate
		for k, count := range trialCounts(len(untried), n) {
			bases := make([][]float64, count)
			for i := range bases {
				bases[i] = g.Selection.Mate(parents, g.RNG).U
			}
			candidates = append(candidates, untried[k].fan(bases, g)...)
		}
		if untried = nil; len(candidates) == n {
			return candidates, nil
		}
		rest, err := then(ctx, parents, n-len(candidates))
		return append(candidates, rest...), err
	}, nil
}
