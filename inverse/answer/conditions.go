package answer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// latest keeps the Advisor of the conditions that were last asked about, since questions come in runs.
type latest struct {
	whole   *Advisor // the one that has no conditions
	mutex   sync.Mutex
	advisor *Advisor

	training sync.Mutex // guards family, which is nil until it is needed
	family   *family
}

func (a *Advisor) whole() *Advisor {
	if a.latest != nil {
		return a.latest.whole
	}
	return a
}

// Given returns the Advisor for one value of each condition, by name. Under conditions that were never
// evaluated, the surrogate's predictions for the evaluated designs and for refined ones stand in for the evaluations.
func (a *Advisor) Given(ctx context.Context, conditions map[string]float64) (*Advisor, error) {
	if a.given.X != nil && len(conditions) == 0 {
		return a, nil
	}
	given, err := a.archive.Problem().AllGiven(conditions)
	if err != nil || a.latest == nil {
		return a, err
	}
	a.latest.mutex.Lock()
	defer a.latest.mutex.Unlock()
	if known := a.latest.advisor; known != nil && slices.Compare(known.given.X, given.X) == 0 {
		return known, nil
	}
	local, err := a.under(ctx, given)
	if err == nil {
		a.latest.advisor = local
	}
	return local, err
}

func (a *Advisor) under(ctx context.Context, given moea.Given) (*Advisor, error) {
	if a.surrogate == nil {
		return nil, fmt.Errorf("cannot predict designs under other conditions: %s", a.trouble)
	}
	whole := a.whole()
	local := &Advisor{
		screened: a.screened,
		archive:  a.archive, options: a.options, surrogate: a.surrogate, named: whole.named, discrete: a.discrete,
		given: given, latest: a.latest, means: map[moea.DesignKey]surrogate.Mean{},
	}
	for _, p := range whole.points {
		if !p.Outside && given.Holds(p.U) {
			local.points = append(local.points, p)
			if mean, estimated := whole.means[moea.KeyOf(p.U)]; estimated {
				local.means[moea.KeyOf(p.U)] = mean
			}
		}
	}
	places := moea.Places(a.surrogate.Training())
	local.expectAt(places)
	if len(local.points) < 2 {
		local.expectAt(a.archive.Space().LatinHypercube(len(places), moea.NewRNG(a.options.Seed, seedRefined)))
	}
	if len(local.points) == 0 {
		return nil, errors.New("no design was found that the rules allow under these conditions, and that is likely to give a result")
	}
	local.measureFront()
	stages := coarseStages()
	if a.asksForModel() {
		stages = local.stages()
	}
	refined := local.refineFront(ctx, stages)
	local.expectAt(refined)
	local.measureFront()
	local.adoptRefined(refined)
	if a.asksForModel() {
		return local, local.learnSet(ctx)
	}
	return local, ctx.Err()
}

// asksForModel reports whether the options need an inverse model under each of the conditions.
// Otherwise the patches serve, since the refined designs lie close together and free of noise.
func (a *Advisor) asksForModel() bool {
	return a.whole().named || len(a.options.Sources) > 0 || len(a.options.Models) > len(inverse.Builtin())
}

// expectAt adds to the points what is expected of the designs at some places, if they are new and likely to give a result.
func (a *Advisor) expectAt(places [][]float64) {
	for _, mean := range lists.Keep(a.surrogate.Under(a.given, places), func(m surrogate.Mean) bool { return a.surrogate.Safe(m.Success) }) {
		if _, known := a.known(mean.Point.U); !known {
			a.points = append(a.points, mean.Point)
			a.means[moea.KeyOf(mean.Point.U)] = mean
		}
	}
}

// conditions returns by name those that the Advisor is under.
func (a *Advisor) conditions() map[string]float64 {
	values := map[string]float64{}
	for j, v := range a.archive.Problem().Variables {
		if a.given.Has(j) {
			values[v.Name] = a.given.X[j]
		}
	}
	return values
}
