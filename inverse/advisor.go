package inverse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// Auto is the model name that leaves the choice to the Advisor.
const Auto = "auto"

// AdvisorOptions configures an Advisor.
type AdvisorOptions struct {
	// Seed, with the evaluations, decides the answers.
	Seed uint64
	// Model names the inverse model whose designs are the answers. Auto, or "",
	// chooses one by its held-out error and improves on its designs.
	Model string
	// Models holds the models to choose from. nil means Builtin().
	Models Catalog
	// Sources are the fronts of related problems. They need Auto or a TransferModel.
	Sources []SourceTask
}

// These caps keep the cost of the models from growing with the archive.
const (
	inverseRows = 200
	forwardRows = 350
	failureRows = 500
)

// The uses of an Advisor's seed.
const (
	seedTraining = iota
	seedAnswer
	seedDensify
	seedFolds
)

// An Advisor answers queries about an archive, which must not change meanwhile.
// It is safe for concurrent use, and no answer depends on an earlier one.
type Advisor struct {
	// archive holds estimated means if the problem is noisy, and means then holds their distributions by ID.
	archive *moea.Archive
	means   map[int][]Estimate
	options AdvisorOptions
	front   []*moea.Point
	scale   scale
	// sample is a well-spread part of the front, and spacing the typical scaled distance between its neighbours.
	sample     []*moea.Point
	spacing    float64
	projection Projection
	set        *learnedSet
	forecaster *forecaster
	// named says that answers are the model's own designs, as when the caller chose it.
	named bool
	// frontOnly says that the data shows nothing of what happens off the Pareto set.
	frontOnly bool
	// discrete says that some free variable has finitely many values.
	discrete bool
	// succeeded and failed hold the places of some evaluations of either kind.
	succeeded, failed [][]float64
	// trouble says which model failed, and what stands in for it.
	trouble string
}

// NewAdvisor fits the models to an archive that has at least one successful
// evaluation. A model that cannot be fitted is no error: each answer's Note says so.
func NewAdvisor(ctx context.Context, archive *moea.Archive, options AdvisorOptions) (*Advisor, error) {
	if len(archive.Points()) == 0 {
		return nil, errors.New("there is no successful evaluation to answer from")
	}
	if options.Models == nil {
		options.Models = Builtin()
	}
	a := &Advisor{archive: archive, options: options, named: options.Model != "" && options.Model != Auto}
	if a.named && options.Models[options.Model] == nil {
		return nil, fmt.Errorf("there is no model %q; %s", options.Model, suggest.Fix(options.Model, append(options.Models.Names(), Auto)))
	}
	a.discrete = slices.ContainsFunc(archive.Space().Free(), func(j int) bool { return !math.IsInf(archive.Space().Levels(j), 1) })
	var err error
	if a.archive, a.means, err = denoise(ctx, archive, options.Seed); err != nil {
		return nil, err
	}
	points, penalized := SplitPenalized(a.archive.Points())
	a.measureFront(points)
	training := a.sample
	if a.means != nil {
		training = a.measuredTraining(archive)
	} else if !a.frontOnly {
		training = TrainingSet(points, a.sample, forwardRows, moea.NewRNG(options.Seed, seedTraining))
	}
	a.noteFailures(training, penalized)

	if lost := archive.Problem().Lost(); lost != nil {
		a.trouble = fmt.Sprintf("the rule %q is a Go function that the run file could not keep, so only evaluated designs are offered", lost)
	} else if a.forecaster, err = newForecaster(ctx, archive, training, a.frontOnly); err != nil {
		a.trouble = fmt.Sprintf("the forward model failed (%v), so only evaluated designs are offered", err)
	}
	if err := a.learnSet(ctx); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Advisor) measureFront(points []*moea.Point) {
	a.front = moea.Best(points)
	values := moea.Objectives(a.front)
	a.projection = NewProjection(values)
	a.scale = newScale(a.front, points)
	// A few dominated rows, such as rounding leaves in a table of a front, teach nothing.
	a.frontOnly = 20*len(a.front) >= 19*len(points)

	seen := map[moea.DesignKey]bool{}
	var z [][]float64
	for _, p := range moea.Pick(a.front, pareto.Spread(values, inverseRows)) {
		if key := moea.KeyOf(p.U); !seen[key] {
			seen[key], a.sample, z = true, append(a.sample, p), append(z, a.scale.all(p.F))
		}
	}
	var steps []float64
	for h := range z {
		if near := closestRows(z, z[h], 3); len(near) == 3 {
			steps = append(steps, (distance(z[h], z[near[1]])+distance(z[h], z[near[2]]))/2)
		}
	}
	if slices.Sort(steps); len(steps) > 0 {
		a.spacing = steps[len(steps)/2]
	}
}

func (a *Advisor) noteFailures(training, penalized []*moea.Point) {
	a.succeeded, a.failed = placesOf(training), placesOf(penalized[max(len(penalized)-failureRows/2, 0):])
	for _, s := range slices.Backward(a.archive.Solutions()) {
		if s.Status != moea.OK && len(a.failed) < failureRows {
			if latest, _ := a.archive.Find(s.X); latest.Status != moea.OK {
				a.failed = append(a.failed, a.archive.Space().Encode(s.X))
			}
		}
	}
}

// likelyFails reports whether the evaluation nearest to u is a failure.
func (a *Advisor) likelyFails(u []float64) bool {
	return len(a.failed) > 0 && leastSquare(a.failed, u) < leastSquare(a.succeeded, u)
}

// Model returns the name of the inverse model in use, or "" if none could be fitted.
func (a *Advisor) Model() string { return a.set.name }

func distance(x, y []float64) float64 { return math.Sqrt(linalg.SqDist(x, y)) }

// leastSquare returns the squared distance from x to the nearest row, which is finite even if there is none.
func leastSquare(rows [][]float64, x []float64) float64 {
	least := math.MaxFloat64
	for _, row := range rows {
		least = min(least, linalg.SqDist(row, x))
	}
	return least
}

// closestRows returns the positions of the k rows nearest to x, nearest first.
func closestRows(rows [][]float64, x []float64, k int) []int {
	return lowestCosts(len(rows), k, func(h int) float64 { return linalg.SqDist(rows[h], x) })
}

// lowestCosts returns the k numbers below n that cost least, cheapest first. k should be small.
func lowestCosts(n, k int, cost func(int) float64) []int {
	positions, costs := make([]int, 0, k+1), make([]float64, 0, k+1)
	for h := range n {
		c, at := cost(h), len(costs)
		for at > 0 && c < costs[at-1] {
			at--
		}
		if at < k {
			keep := min(len(costs)+1, k)
			positions, costs = slices.Insert(positions, at, h)[:keep], slices.Insert(costs, at, c)[:keep]
		}
	}
	return positions
}
