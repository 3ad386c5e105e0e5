package inverse

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// AdvisorOptions configures an Advisor.
type AdvisorOptions struct {
	// Seed, with the evaluations, decides the answers.
	Seed uint64
}

// An Advisor answers queries about an archive, which must not change meanwhile.
type Advisor struct {
	archive    *moea.Archive
	seed       uint64
	front      []*moea.Point
	scale      scale
	projection Projection
	forward    *Forward
	model      Model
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
	return a, a.model.Fit(ctx, NewDataset(archive.Space(), a.projection, spread, a.seed))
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
