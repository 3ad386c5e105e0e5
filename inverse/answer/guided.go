package answer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/internal/descent"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/preference"
)

// Guided training (Tan, 2024, section 8.1.1). The evaluated front is sparse, uneven and behind the true one, so the
// inverse models learn from designs that were refined through the surrogate instead. Each stage starts from
// a model of the one before. That keeps neighbouring designs on one branch of the set, so that they can be interpolated.

// A stage refines so many designs, each with so many calls of the surrogate in its first round.
type stage struct {
	designs, calls int
	aim            stageAim
}

// A stageAim says where on the front a stage's designs are to lie.
type stageAim int

const (
	// fill spreads them over the front, in place of the earlier ones.
	fill stageAim = iota
	// extend also sends one past each end.
	extend
	// mend adds them to the earlier ones, where a model of those misses most.
	mend
)

// stages returns those that make the designs for the inverse models. A named model's designs are the answers as they are,
// so it gets more of them, most of all where the front is a surface. Otherwise every first query would wait for those.
func (a *Advisor) stages() []stage {
	const perDimension = 150
	if !a.named {
		return []stage{{32, 20, extend}, {64, 20, extend}, {perDimension, 20, fill}}
	}
	designs := perDimension * min(len(a.scale.Ideal)-1, 2)
	return []stage{{32, 40, extend}, {64, 40, extend}, {designs, 40, fill}, {50, 40, mend}, {50, 40, mend}}
}

// coarseStages must keep up with a slider that moves a condition.
func coarseStages() []stage { return []stage{{12, 20, extend}, {32, 10, extend}} }

const (
	// A refined design keeps the constraints with refinedConfidence, and lies a further clearance inside them in the unit box.
	// That leaves room for a model's error between two designs.
	refinedConfidence, clearance = 0.95, 0.001
	// smoothing rounds off the corner of the Tchebycheff loss, tradeOff weighs the objectives that it is indifferent to, and doubtWeight the deviations.
	smoothing, tradeOff, doubtWeight = 0.005, 0.001, 0.5
	// mostLag is how far a design may end behind a known one, on the front's scale. A little is a fair price for staying on one branch.
	mostLag = 0.1
	// crowded is the share of the step between reference points within which two designs have the same place on the front.
	crowded = 0.3
)

// refineFront returns the places of designs that are refined all over the front. It goes on from the Advisor's own, if it has any.
func (a *Advisor) refineFront(ctx context.Context, stages []stage) [][]float64 {
	rng := moea.NewRNG(a.options.Seed, seedRefined)
	rough := *a
	rough.surrogate = a.surrogate.Narrowed()
	rough.options.Round = nil // these designs only teach the models, for which rounding is noise
	s := &search{Advisor: &rough, goal: a.newGoal(preference.Whole(a.archive.Problem()), refinedConfidence)}
	known := lists.Map(a.sample, s.evaluated)
	refined := lists.Keep(s.enter(lists.Map(moea.Places(a.refined), slices.Clone), nil), func(c *candidate) bool { return c != nil })
	step := 0.0
	for _, stage := range stages {
		known = slices.Concat(known, refined)
		known = lists.Pick(known, pareto.NonDominated(lists.Map(known, (*candidate).cautious)))
		covered := lists.Map(scaledOf(refined), acrossDiagonal)
		earlierStep := step
		var references, proposals [][]float64
		if stage.aim == mend {
			references, proposals = s.worstMisses(ctx, refined, stage.designs)
			step /= 2
		} else {
			references, step = referencesOver(scaledOf(known), stage, rng)
			proposals = a.interpolated(ctx, refined, references)
			refined = nil
		}

		added := make([]*candidate, len(references))
		err := parallel.For(len(references), func(k int) error {
			own := search{Advisor: s.Advisor, goal: s.goal}
			// Beyond the stage before, a descent that falls back would lose a part of the front that the evaluations have.
			leeway := math.Inf(1)
			if len(covered) == 0 || linalg.LeastSqDist(covered, acrossDiagonal(references[k])) > earlierStep*earlierStep {
				leeway = step
			}
			added[k] = own.refineAt(references[k], proposals[k], known, leeway, stage.calls)
			return ctx.Err()
		})
		if err != nil {
			return nil // the caller reports it
		}
		refined = apart(append(refined, added...), crowded*step)
	}
	return lists.Map(refined, func(c *candidate) []float64 { return c.u })
}

// cautious returns the scaled objectives, one deviation on their bad side.
func (c *candidate) cautious() []float64 {
	return floats.AddTo(make([]float64, len(c.z)), c.z, c.sd)
}

// interpolated returns the place that a model of some designs gives for each reference point, or nil if there is no such model.
func (a *Advisor) interpolated(ctx context.Context, designs []*candidate, references [][]float64) [][]float64 {
	points := lists.Map(designs, func(c *candidate) *moea.Point { return &moea.Point{U: c.u, F: c.f} })
	data := inverse.NewDataset(a.archive.Space(), a.projection, points, a.options.Seed)
	data.Refined = true
	var model inverse.GP
	if model.Fit(ctx, data) == nil {
		if features, err := model.Predict(ctx, lists.Map(references, a.preference)); err == nil {
			return lists.Map(features, a.archive.Space().FromFeatures)
		}
	}
	return make([][]float64, len(references))
}

// refineAt returns the design where the diagonal through a reference point meets the front. The descent starts at the proposed place,
// which may be nil, and again at the best of the known designs if it ends far behind that one or further aside by over some leeway. If both fail, that one stands in.
func (s *search) refineAt(reference, proposed []float64, known []*candidate, leeway float64, calls int) *candidate {
	aim := tchebycheff(reference)
	nearest := known[lists.Lowest(len(known), 1, func(h int) float64 { return aim(known[h].z, known[h].sd) })[0]]
	aside := func(c *candidate) float64 { return linalg.Dist(acrossDiagonal(c.z), acrossDiagonal(reference)) }
	for _, start := range [][]float64{proposed, slices.Clone(nearest.u)} {
		if !s.archive.Space().Snap(start) {
			continue
		}
		end := s.descendTo(aim, start, calls)
		if end == nil || end.probability < 0.5 {
			continue
		}
		lag := aim(end.z, end.sd) - aim(nearest.z, nearest.sd)
		if lag < 0 || lag < mostLag && aside(end) < aside(nearest)+leeway {
			return end
		}
	}
	return nearest
}

func (s *search) descendTo(aim func(z, sd []float64) float64, start []float64, calls int) *candidate {
	problem := s.problem(start)
	problem.Clearance = clearance
	problem.Precision = roughPrecision
	d := problem.From(start)
	d.Aim = aim
	d.Minimize(calls)
	const mostRounds = 3 // for the multipliers of bounds to settle
	for round := 0; round < mostRounds && d.Tighten(); round++ {
		d.Minimize(calls / 2)
	}
	return s.enter([][]float64{d.Retreat()}, nil)[0]
}

// tchebycheff returns the loss that is least where the diagonal through a reference point meets the front. Doubt counts against a design.
func tchebycheff(reference []float64) func(z, sd []float64) float64 {
	return func(z, sd []float64) float64 {
		return descent.Tchebycheff(z, reference, smoothing) + tradeOff*floats.Sum(z) + doubtWeight*stat.Mean(sd, nil)
	}
}

// apart keeps only the best of the designs whose places on the front lie within some distance.
// Descents crowd at the edges of the front, where a model would take their differences for noise.
func apart(designs []*candidate, distance float64) (kept []*candidate) {
	var places [][]float64
	for _, h := range lists.Lowest(len(designs), len(designs), func(h int) float64 { return floats.Sum(designs[h].cautious()) }) {
		place := acrossDiagonal(designs[h].z)
		if len(kept) == 0 || linalg.LeastSqDist(places, place) > distance*distance {
			kept = append(kept, designs[h])
			places = append(places, place)
		}
	}
	return kept
}

// adoptRefined makes the designs at some places those that answers start from and, unless there are sources, that the models learn.
// Sources are for a run that knows too little, and its surrogate's guesses would outweigh them.
func (a *Advisor) adoptRefined(places [][]float64) {
	a.refined = a.expected(places)
	a.guided = len(a.refined) > 0 && len(a.options.Sources) == 0
	a.set = a.newSet()
}

// expected returns the designs at some places, with their predicted outputs.
func (a *Advisor) expected(places [][]float64) (points []*moea.Point) {
	for k, p := range a.surrogate.Predict(places) {
		points = append(points, p.Point(a.archive.Problem(), places[k]))
	}
	return points
}

// taught returns the points that the inverse models learn.
func (a *Advisor) taught() []*moea.Point {
	if a.guided {
		return a.refined
	}
	return a.sample
}

func (a *Advisor) dataset(points []*moea.Point) inverse.Dataset {
	data := inverse.NewDataset(a.archive.Space(), a.projection, points, a.options.Seed)
	data.Refined = a.guided
	return data
}
