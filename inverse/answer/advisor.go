// Package answer gives the design with a wanted trade-off, from a run's evaluations and without another.
//
// An inverse model learns designs that were refined through the surrogate, all over the front. Its design for
// a query is refined once more, and is offered only if it is sure to beat what was evaluated.
package answer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/surrogate"
)

// inverseRows keeps the cost of the inverse models from growing with the archive.
const inverseRows = 200

// The uses of an Advisor's seed.
const (
	seedAnswer = iota + 1
	seedDensify
	seedFolds
	seedRefined
	seedParts
	seedFamily
)

// An Advisor answers queries about an archive, which must not change meanwhile.
// It is safe for concurrent use, and no answer depends on an earlier one.
type Advisor struct {
	// archive holds designs, also if the problem has cases or levels.
	archive *moea.Archive
	options inverse.AdvisorOptions
	// screened sets apart the results that are plain codes.
	screened surrogate.Screened
	// points holds the evaluations that may be answers. If the problem is noisy they
	// have estimated values, and means holds their distributions by the key of the design.
	points, front []*moea.Point
	means         map[moea.DesignKey]surrogate.Mean
	// evaluations holds those that show how the outputs are spread.
	evaluations []*moea.Point
	scale       moea.Scale
	// seen is the range of each output: the minimised objectives, then the constraints.
	seen moea.Scale
	// sample is a well-spread part of the front, and spacing the typical scaled distance between its neighbours.
	sample     []*moea.Point
	spacing    float64
	projection inverse.Projection
	set        *learnedSet
	surrogate  *surrogate.Surrogate // calibrated; nil if there is none
	// refined holds designs all over the front that were refined through the surrogate, with their predicted outputs.
	// guided says that the inverse models learn those, and not the sample.
	refined []*moea.Point
	guided  bool
	// named says that answers are the model's own designs, as when the caller chose it.
	named bool
	// frontOnly says that the data shows nothing of what happens off the Pareto set.
	frontOnly bool
	// discrete says that some free variable has finitely many values.
	discrete bool
	// trouble says which model failed or lacks results, and what stands in for it.
	trouble string
	// given holds the conditions that all of this is under. Points with the ID 0 are then only predicted. latest is nil if the problem has none.
	given  moea.Given
	latest *latest
}

const (
	loneResult    = "a single result shows nothing of how the outputs vary"
	untestedLevel = "no call at the last level has succeeded, so this rests on coarser ones alone"
)

// NewAdvisor fits the models to an archive that has at least one successful
// evaluation. A model that fails or panics is no error: each answer's Note says so.
func NewAdvisor(ctx context.Context, archive *moea.Archive, options inverse.AdvisorOptions) (*Advisor, error) {
	a, err := newAdvisor(archive, options)
	if err != nil {
		return nil, err
	}
	if a.lone() && len(a.archive.Points()) == 0 {
		return nil, errors.New("no design is complete, and " + loneResult)
	}
	fitted, err := surrogate.Fit(ctx, archive, surrogate.Options{Model: options.Surrogate, Seed: options.Seed})
	if err != nil && len(a.archive.Points()) == 0 {
		return nil, fmt.Errorf("no design is complete, and the surrogate failed: %w", err)
	}
	if err != nil && archive.Problem().Noisy {
		return nil, fmt.Errorf("estimating the designs' means: %w", err)
	}
	a.surrogate = fitted
	if err := a.survey(fitted); err != nil {
		return nil, err
	}
	switch lost := archive.Problem().Lost(); {
	case lost != nil:
		a.surrogate = nil
		a.trouble = fmt.Sprintf("the rule or formula %q is a Go function that could not be stored, so only evaluated designs are offered", lost)
	case err != nil:
		a.surrogate = nil
		a.trouble = fmt.Sprintf("the surrogate failed (%v), so only evaluated designs are offered", err)
	case a.lone():
		a.surrogate = nil
		a.trouble = loneResult + ", so only its design is offered"
	case fitted.Untested():
		a.trouble = untestedLevel
	}
	if a.latest == nil { // with conditions, the learned set waits for their values
		if a.refinable() {
			a.adoptRefined(a.refineFront(ctx, a.stages()))
		}
		if err := a.learnSet(ctx); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

func newAdvisor(archive *moea.Archive, options inverse.AdvisorOptions) (*Advisor, error) {
	if len(archive.Source().Points()) == 0 {
		return nil, errors.New("there is no successful evaluation to answer from")
	}
	archive = archive.Designs()
	models := inverse.Builtin()
	maps.Copy(models, options.Models)
	options.Models = models
	a := &Advisor{archive: archive, options: options, named: options.Model != "" && options.Model != inverse.Auto}
	if a.named && models[options.Model] == nil {
		return nil, fmt.Errorf("there is no model %q; %s", options.Model, suggest.Fix(options.Model, append(models.Names(), inverse.Auto)))
	}
	space := archive.Space()
	a.discrete = slices.ContainsFunc(space.Free(), func(j int) bool { return !math.IsInf(space.Levels(j), 1) && !slices.Contains(space.Conditions(), j) })
	if len(space.Conditions()) > 0 {
		a.latest = &latest{whole: a}
	}
	return a, nil
}

// lone reports whether just one call has succeeded.
func (a *Advisor) lone() bool { return len(a.archive.Source().Points()) == 1 }

// refinable reports whether the surrogate can tell a better design from the evaluated ones.
func (a *Advisor) refinable() bool {
	return a.surrogate != nil && !a.frontOnly && len(a.archive.Space().Free()) > 0
}

// survey takes the evaluations as a surrogate sees them, which may be nil.
func (a *Advisor) survey(fitted *surrogate.Surrogate) error {
	a.screened = surrogate.Screen(a.archive)
	a.points = a.screened.Sound
	if fitted != nil && a.archive.Problem().Noisy {
		a.means = map[moea.DesignKey]surrogate.Mean{}
		a.points = lists.Map(fitted.Means(a.points), func(mean surrogate.Mean) *moea.Point {
			if !mean.Point.Outside {
				a.means[moea.KeyOf(mean.Point.U)] = mean
			}
			return mean.Point
		})
	}
	a.evaluations = a.points
	if fitted != nil && a.archive.Staged() {
		// Most designs have been called in few stages, so predictions stand in for their results.
		if a.means == nil {
			a.means = map[moea.DesignKey]surrogate.Mean{}
		}
		a.points, a.evaluations = slices.Clone(a.points), fitted.Screened().Sound
		a.expectAt(moea.Places(fitted.Training()))
	}
	if len(moea.Best(a.points)) == 0 {
		return errors.New("no design is complete, or likely to give a result in every case")
	}
	a.measureFront()
	a.set = a.newSet()
	return nil
}

func (a *Advisor) measureFront() {
	a.front = moea.Best(a.points)
	a.sample = nil
	scale := moea.NewScale(a.archive.Problem(), a.front, a.whole().evaluations) // only evaluations say what goes by ratios
	a.scale, a.projection = withoutStragglers(scale, a.front), inverse.Projection{Scale: scale.Over(moea.Objectives(a.front))}
	a.seen = moea.Scale{}.Over(lists.Map(lists.Evenly(a.points, 10*inverseRows), func(p *moea.Point) []float64 { return slices.Concat(p.F, p.G) }))
	// A few dominated rows, such as rounding leaves in a table of a front, teach nothing.
	a.frontOnly = a.latest == nil && 20*len(a.front) >= 19*len(a.points)

	seen := map[moea.DesignKey]bool{}
	var z [][]float64
	for _, p := range a.spread(inverseRows) {
		if key := moea.KeyOf(p.U); !seen[key] {
			seen[key] = true
			a.sample = append(a.sample, p)
			z = append(z, a.scale.All(p.F))
		}
	}
	var steps []float64
	for h := range z {
		if near := lists.Nearest(z, z[h], 3); len(near) == 3 {
			steps = append(steps, (linalg.Dist(z[h], z[near[1]])+linalg.Dist(z[h], z[near[2]]))/2)
		}
	}
	slices.Sort(steps)
	if len(steps) > 0 {
		a.spacing = steps[len(steps)/2]
	}
}

func (a *Advisor) newSet() *learnedSet { return newLearnedSet(a.dataset(a.taught())) }

// spread returns up to n points of the front, the best spaced first.
func (a *Advisor) spread(n int) []*moea.Point {
	return lists.Pick(a.front, pareto.Spread(lists.Map(moea.Objectives(a.front), a.scale.All), n))
}

// known returns the point of a design that has been evaluated. It is nil if that gave no result.
func (a *Advisor) known(u []float64) (p *moea.Point, evaluated bool) {
	if mean, found := a.means[moea.KeyOf(u)]; found {
		return mean.Point, true
	}
	s, evaluated := a.archive.Find(a.archive.Space().Decode(u))
	if points := a.archive.PointsOf([]int{s.ID}); len(points) > 0 && !a.screened.Penalized(s.ID) {
		p = points[0]
	}
	return p, evaluated
}

// Model returns the name of the inverse model in use, or "" if none could be fitted.
func (a *Advisor) Model() string { return a.set.name }
