package inverse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// AdvisorOptions configures an Advisor.
type AdvisorOptions struct {
	// Seed, with the evaluations, decides the answers.
	Seed uint64
	// Model names the inverse model. Auto, or "", chooses one by its held-out error.
	Model string
	// Models holds the models to choose from. nil means Builtin().
	Models Catalog
	// Sources are the fronts of related problems, for a model that can learn from them.
	Sources []SourceTask
}

// Auto is the model name that leaves the choice to the Advisor.
const Auto = "auto"

// An Advisor answers queries about an archive, which must not change meanwhile.
type Advisor struct {
	archive    *moea.Archive
	seed       uint64
	front      []*moea.Point
	scale      scale
	projection Projection
	forward    *Forward
	model      Model
	name       string
	options    AdvisorOptions
	data       Dataset
}

// NewAdvisor fits the models to an archive that has at least one successful evaluation.
func NewAdvisor(ctx context.Context, archive *moea.Archive, options AdvisorOptions) (*Advisor, error) {
	points := archive.Points()
	if len(points) == 0 {
		return nil, errors.New("there is no successful evaluation to answer from")
	}
	a := &Advisor{archive: archive, seed: options.Seed, front: moea.Best(points), model: new(GP)}
	a.scale, a.projection = newScale(a.front, points), NewProjection(moea.Objectives(a.front))
	spread := moea.Pick(a.front, pareto.Spread(moea.Objectives(a.front), 200))
	var err error
	if a.forward, err = FitForward(ctx, archive, TrainingSet(points, spread, 300, moea.NewRNG(a.seed, 0)), ForwardStart{}, 60); err != nil {
		return nil, err
	}
	if a.options, a.name = options, options.Model; options.Models == nil {
		a.options.Models = Builtin()
	}
	if a.name == "" || a.name == Auto {
		a.name = "invgp"
	}
	if a.options.Models[a.name] == nil {
		return nil, fmt.Errorf("there is no model %q; %s", a.name, suggest.Fix(a.name, append(a.options.Models.Names(), Auto)))
	}
	a.model, a.data = a.options.Models[a.name](), NewDataset(archive.Space(), a.projection, spread, a.seed)
	return a, a.model.Fit(ctx, a.data)
}

// Model returns the name of the inverse model in use.
func (a *Advisor) Model() string { return a.name }

// A Score is a model's error on designs that it was not fitted to.
type Score struct {
	Model string
	// Error is the root mean square error of a variable, as a share of its range.
	Error float64
	// Chosen marks the model that the Advisor uses.
	Chosen bool
	// Err says why the model has no score.
	Err error
}

// Scores returns the held-out error of every model in the catalogue.
func (a *Advisor) Scores(ctx context.Context) ([]Score, error) {
	var scores []Score
	half := len(a.data.W) / 2
	for _, name := range a.options.Models.Names() {
		score, model := Score{Model: name, Chosen: name == a.name}, a.options.Models[name]()
		var x [][]float64
		if score.Err = model.Fit(ctx, Dataset{W: a.data.W[:half], X: a.data.X[:half], Seed: a.seed, Quick: true}); score.Err == nil {
			x, score.Err = model.Predict(ctx, a.data.W[half:])
		}
		for h := range x {
			score.Error += linalg.SqDist(x[h], a.data.X[half+h]) / float64(len(x)*len(x[h]))
		}
		score.Error = math.Sqrt(score.Error)
		scores = append(scores, score)
	}
	return scores, ctx.Err()
}

// Densify returns up to n distinct predicted designs that fill the front's gaps.
// Each meets the constraints with the given confidence; 0 means DefaultConfidence.
func (a *Advisor) Densify(ctx context.Context, n int, confidence float64) ([]Answer, error) {
	var answers []Answer
	rng, seen := moea.NewRNG(a.seed, 2), map[moea.DesignKey]bool{}
	for try := 0; try < 3*n && len(answers) < n; try++ {
		p, q, t := a.front[rng.IntN(len(a.front))], a.front[rng.IntN(len(a.front))], rng.Float64()
		query := Query{Near: map[string]float64{}, Confidence: confidence}
		for i, o := range a.archive.Problem().Objectives {
			query.Near[o.Name] = o.Sign() * (p.F[i] + t*(q.F[i]-p.F[i]))
		}
		answer, err := a.Answer(ctx, query)
		if err != nil {
			return nil, err
		}
		if key := moea.KeyOf(a.archive.Space().Encode(answer.X)); answer.Source == Predicted && !seen[key] {
			answers, seen[key] = append(answers, answer), true
		}
	}
	return answers, nil
}

type option struct {
	u          []float64
	point      *moea.Point
	prediction Prediction
	f          []float64
	loss, p    float64
}

// Answer returns the design that best meets a query.
func (a *Advisor) Answer(ctx context.Context, q Query) (Answer, error) {
	problem, space := a.archive.Problem(), a.archive.Space()
	if err := q.Validate(problem); err != nil {
		return Answer{}, err
	}
	g := newGoal(q, problem, a.scale)
	m := len(problem.Objectives)
	best := option{loss: math.Inf(1)}
	excess := math.Inf(1)
	for _, p := range a.front {
		z, over := make([]float64, m), 0.0
		for i, v := range slices.Concat(p.F, p.G) {
			if over += g.limits[i].Violation(v); i < m {
				z[i] = a.scale.of(i, v)
			}
		}
		if loss := g.loss(z, make([]float64, m)); over < excess || over == excess && loss < best.loss {
			best, excess = option{u: p.U, point: p, f: p.F, loss: loss, p: 1}, over
		}
	}
	rng := rand.New(rand.NewPCG(a.seed, 1))
	w := make([][]float64, 200)
	for k := range w {
		w[k] = a.projection.Preference(best.f)
		size := math.Pow(10, -3+2.5*rng.Float64())
		for i := range w[k] {
			w[k][i] += size * rng.NormFloat64()
		}
	}
	x, err := a.model.Predict(ctx, w)
	if err != nil {
		return Answer{}, err
	}
	for k := range x {
		x[k] = space.FromFeatures(x[k])
		space.Snap(x[k])
	}
	for k, prediction := range a.forward.Predict(x) {
		z, sd, p := make([]float64, m), make([]float64, m), 1.0
		for i, e := range slices.Concat(prediction.F, prediction.G) {
			if p *= e.Within(g.limits[i].Min, g.limits[i].Max); i < m {
				z[i], sd[i] = a.scale.of(i, e.At(0)), e.SD()/a.scale.span[i]
			}
		}
		if _, known := a.archive.Find(space.Decode(x[k])); known {
			continue
		}
		if loss := g.loss(z, sd); p >= g.confidence && (excess > 0 || loss < best.loss) {
			best, excess = option{u: x[k], prediction: prediction, loss: loss, p: p}, 0
		}
	}
	if best.point != nil {
		s, _ := a.archive.Solution(best.point.ID)
		answer := Answer{X: s.X, F: s.F, G: s.G, FSD: make([]float64, m), GSD: make([]float64, len(s.G)), PFeasible: 1, Source: Evaluated, ID: s.ID}
		if excess > 0 {
			answer.PFeasible, answer.Note = 0, "no design meets the limits and constraints; this one comes closest"
		}
		return answer, nil
	}
	answer := Answer{X: space.Decode(best.u), PFeasible: best.p, Source: Predicted}
	for i, e := range best.prediction.F {
		answer.F, answer.FSD = append(answer.F, problem.Objectives[i].Sign()*e.At(0)), append(answer.FSD, e.SD())
	}
	for _, e := range best.prediction.G {
		answer.G, answer.GSD = append(answer.G, e.At(0)), append(answer.GSD, e.SD())
	}
	return answer, nil
}
