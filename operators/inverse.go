package operators

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Inverse makes an operator of any inverse model, for a search without a surrogate.
//
// Each generation the model is fitted to the locally best designs along the whole front, and is told that they are noisy.
// A child is its design for a place on the front, or a little past an end, plus normal noise. The size of that noise follows
// the children's success. So this is an evolution strategy whose mean is a whole Pareto set.
type Inverse struct {
	// Name labels the offspring, and the model's state between generations.
	Name string
	// New returns an unfitted model.
	New func() inverse.Model
	// Sources holds related problems, for a model that can transfer.
	Sources []inverse.SourceTask
}

const (
	// The step is the deviation of a child's noise, as a share of each variable's range.
	leastStep, mostStep = 1e-6, 0.3
	// It grows while more than wantedSuccess of the children are among the locally best, and shrinks otherwise, at the rate stepRate.
	wantedSuccess, stepRate = 0.34, 0.4
	// fewChildren damps a change of the step that rests on about so many.
	fewChildren = 15
	// jitter is the deviation of a child's place from that of a design on the front.
	jitter = 0.1
)

// Prepare implements moea.Operator.
func (o Inverse) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	p := newPool(g)
	step := o.step(g, p)
	data := p.data
	data.Noise = step
	model, err := o.fit(ctx, g, p.projection, p.best, data)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ []moea.Member, n int) ([]moea.Candidate, error) {
		places := make([][]float64, n)
		for i := range places {
			places[i] = jittered(p.front[g.RNG.IntN(len(p.front))], g.RNG)
		}
		children, err := checked(n, g.Space)(model.Predict(ctx, places))
		if err != nil {
			return nil, err
		}
		return lists.Map(children, func(design []float64) moea.Candidate {
			child := make([]float64, len(design))
			for j, v := range design {
				child[j] = v + step*g.RNG.NormFloat64()
			}
			return moea.Candidate{U: g.Space.FromFeatures(child), Operator: o.Name}
		}), nil
	}, nil
}

// jittered returns a random preference near another, with the same sum if there are several objectives.
func jittered(place []float64, rng *rand.Rand) []float64 {
	moved := lists.Map(place, func(float64) float64 { return jitter * rng.NormFloat64() })
	if len(moved) > 1 {
		floats.AddConst(-stat.Mean(moved, nil), moved)
	}
	floats.Add(moved, place)
	return moved
}

// step adapts the size of the noise to the success of the latest children, and returns it. Models that take turns share it.
func (o Inverse) step(g *moea.Generation, p *pool) float64 {
	const key = "model step"
	var last struct {
		Step  float64
		Model string
	}
	if !g.Memory.Load(key, &last) {
		// A run may begin with good designs, which a wide step would waste.
		last.Step = p.scatter() / 2
	}
	competed, won := p.score(lists.Keep(g.Fresh, func(p *moea.Point) bool { return p.Operator == last.Model }))
	last.Step *= math.Exp(stepRate * (won - wantedSuccess*competed) / (competed + fewChildren))
	last.Step = min(max(last.Step, leastStep), mostStep)
	last.Model = o.Name
	g.Memory.Save(key, last)
	return last.Step
}

// fit returns a model of the points, whose data is given. It starts from the previous generation's, if it can.
func (o Inverse) fit(ctx context.Context, g *moea.Generation, projection inverse.Projection, points []*moea.Point, data inverse.Dataset) (_ inverse.Model, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the model could not be fitted: %w", err)
		}
	}()
	data.Seed = g.RNG.Uint64()
	data.Quick = true
	model := o.New()
	if err := inverse.GiveSources(ctx, model, o.Sources, projection, points, data); err != nil {
		return nil, err
	}
	warm, canWarm := inverse.As[inverse.WarmModel](model)
	if !canWarm {
		return model, model.Fit(ctx, data)
	}
	key := "model " + o.Name
	state := g.Memory[key]
	delete(g.Memory, key) // a state that leads to a failure is not tried again
	if len(state) > 0 {
		if err := warm.WarmStart(ctx, state); err != nil {
			return nil, err
		}
	}
	if err := model.Fit(ctx, data); err != nil {
		return nil, err
	}
	if state, err = warm.State(ctx); err != nil {
		return nil, err
	}
	g.Memory[key] = state
	return model, nil
}

// checked returns a filter for a model's results, which lets through only count rows of finite features.
func checked(count int, space *moea.Space) func([][]float64, error) ([][]float64, error) {
	return func(rows [][]float64, err error) ([][]float64, error) {
		if err == nil {
			err = inverse.CheckRows(rows, count, space.FeatureCount())
		}
		if err != nil {
			return nil, fmt.Errorf("the model could not predict: %w", err)
		}
		return rows, nil
	}
}
