// Package screen lets a surrogate choose, among many offspring, the few that are evaluated.
package screen

import (
	"context"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/paretoset"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// Screen is an operator that draws many candidates from its sources, predicts them, and has an acquisition choose.
//
// The learned Pareto set is an inverse model that lasts from batch to batch. It offers its anchors, the designs of the models that are fitted to
// them, and probes around those. Genetic operators search the surrogate as they would the problem. All but the probes compete in one pool, without a quota.
type Screen struct {
	// Genetic holds the sources that breed from the population, and Learned the inverse models. Either may be empty.
	Genetic operators.Mix
	Learned []operators.Inverse
	// Model is the surrogate's, and Acquisition chooses. nil means the default.
	Model       surrogate.Model
	Acquisition acquisition.Acquisition
	// Preference, if set, says which part of the front the calls are spent on.
	Preference preference.Preference
	// Past holds past runs for the surrogate to build on.
	Past []*moea.Archive
	// NoRepeat spares the one call that repeats a design, to find out which outputs are noisy.
	NoRepeat bool
	// Light spends far less processor time on each batch, for a function that is cheap.
	Light bool
}

// An effort bounds the work on one batch.
type effort struct {
	// rows is the size of the surrogate's training set, and anchors the most in the learned set.
	rows, anchors int
	// rounds is how often candidates breed before the first is chosen, and steps the most parts that a batch is chosen in.
	rounds, steps int
}

func (o Screen) effort() effort {
	if o.Light {
		return effort{rows: 100, anchors: 12, rounds: 2, steps: 1}
	}
	// More of any of these costs much, and gains little.
	return effort{rows: 400, anchors: 32, rounds: 3, steps: 8}
}

// memory is what a Screen keeps from one batch to the next.
type memory struct {
	Ranking ranking
	Set     paretoset.Set
	Elite   []moea.Candidate // where the genetic search of the surrogate got to
}

const memoryKey = "screen"

// Prepare implements moea.Operator.
func (o Screen) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	var m memory
	g.Memory.Load(memoryKey, &m)
	v, err := m.Ranking.view(ctx, g, surrogate.Options{Model: o.Model, Past: o.Past, Rows: o.effort().rows, Light: o.Light})
	if err == nil {
		v.surrogate, err = v.surrogate.Pending(ctx, g.Pending())
	}
	if err != nil {
		g.Memory.Save(memoryKey, m)
		g.Note(fmt.Sprintf("fell back to genetic variation: the surrogate could not be fitted: %v", err))
		models := lists.Map(o.Learned, func(model operators.Inverse) operators.Source {
			return operators.Source{Name: model.Name, Operator: model}
		})
		return slices.Concat(o.Genetic, models).Prepare(ctx, g)
	}
	s, err := o.newSearch(v)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ []moea.Member, n int) ([]moea.Candidate, error) {
		defer func() { g.Memory.Save(memoryKey, m) }()
		choose := s.batch
		if len(g.Space.Conditions()) > 0 {
			choose = s.batchAcross
		}
		batch := s.repeat()
		if g.Archive.Staged() {
			calls, err := s.staged(n-len(batch), func(n int) ([]acquisition.Candidate, error) { return choose(ctx, &m, n) })
			return append(batch, calls...), err
		}
		chosen, err := choose(ctx, &m, n-len(batch))
		return append(batch, designsOf(chosen)...), err
	}, ctx.Err()
}
