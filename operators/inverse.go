package operators

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Inverse makes an operator of any inverse model, using whichever optional abilities it has.
//
// Each generation the model is fitted to the best of the population. A child
// aims at a preference between a parent and a neighbour, or a little beyond,
// and is one of: the model's design there, with noise the size of its errors;
// the parent, moved as the model moves between the two preferences; or the
// parent, pulled towards the learned set.
type Inverse struct {
	// Name labels the offspring, and the model's state between generations.
	Name string
	// New returns an unfitted model.
	New func() inverse.Model
	// Sources holds related problems, for a model that can transfer.
	Sources []inverse.SourceTask
}

// The model learns from the first front, made up to leastRows from the next fronts.
const leastRows, mostRows = 20, 100

// A learned model is an Inverse at work in one generation.
type learned struct {
	Inverse
	model      inverse.Model
	projection inverse.Projection
	noise      []float64 // the size of the model's errors in each feature
	space      *moea.Space
	rng        *rand.Rand
}

// Prepare implements moea.Operator.
func (o Inverse) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	var points []*moea.Point
	for _, member := range g.Population {
		if (member.Rank == 0 || len(points) < leastRows) && len(points) < mostRows {
			points = append(points, member.Point)
		}
	}
	l := &learned{Inverse: o, model: o.New(), space: g.Space, rng: g.RNG}
	if err := l.fit(ctx, points, g.Scale, g.Memory); err != nil {
		return nil, fmt.Errorf("the model could not be fitted: %w", err)
	}
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		candidates, err := l.breed(ctx, parents, n)
		if err != nil {
			return nil, fmt.Errorf("the model could not predict: %w", err)
		}
		return candidates, nil
	}, nil
}

func (l *learned) fit(ctx context.Context, points []*moea.Point, scale moea.Scale, memory moea.Memory) error {
	l.projection = inverse.Projection{Scale: scale.Over(moea.Objectives(points))}
	data := inverse.NewDataset(l.space, l.projection, points, l.rng.Uint64())
	data.Quick = true
	if err := inverse.GiveSources(ctx, l.model, l.Sources, l.projection, points, data); err != nil {
		return err
	}
	warm, canWarm := inverse.As[inverse.WarmModel](l.model)
	key := "model " + l.Name
	if canWarm && len(memory[key]) > 0 {
		if err := warm.WarmStart(ctx, memory[key]); err != nil {
			delete(memory, key)
			return err
		}
	}
	if err := l.model.Fit(ctx, data); err != nil {
		return err
	}
	if canWarm {
		state, err := warm.State(ctx)
		if err != nil {
			return err
		}
		memory[key] = state
	}
	return l.measureNoise(ctx, data)
}

// measureNoise takes the model's held-out errors or, failing those, its errors on the training data.
func (l *learned) measureNoise(ctx context.Context, data inverse.Dataset) error {
	errorsOf, actual := func(ctx context.Context) ([][]float64, error) { return l.model.Predict(ctx, data.W) }, 1.0
	if model, can := inverse.As[inverse.HeldOutModel](l.model); can {
		errorsOf, actual = model.Residuals, 0
	}
	rows, err := l.checked(len(data.X))(errorsOf(ctx))
	l.noise = make([]float64, l.space.FeatureCount())
	for h, row := range rows {
		for j, v := range row {
			l.noise[j] += (v - actual*data.X[h][j]) * (v - actual*data.X[h][j])
		}
	}
	for j, sum := range l.noise {
		l.noise[j] = math.Sqrt(sum / float64(len(data.X)))
	}
	return err
}

// checked returns a filter that lets through only count rows of finite features.
func (l *learned) checked(count int) func([][]float64, error) ([][]float64, error) {
	return func(rows [][]float64, err error) ([][]float64, error) {
		if err == nil {
			err = inverse.CheckRows(rows, count, l.space.FeatureCount())
		}
		if err != nil {
			return nil, err
		}
		return rows, nil
	}
}

func (l *learned) breed(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
	places, features := make([][]float64, len(parents)), make([][]float64, len(parents))
	for i, p := range parents {
		places[i], features[i] = l.projection.Preference(p.F), l.space.Features(p.U)
	}
	w, from := slices.Clone(places), make([]int, n)
	for i := range from {
		from[i] = l.rng.IntN(len(parents))
		w = append(w, aim(places, from[i], l.rng))
	}
	designs, err := l.checked(len(w))(l.model.Predict(ctx, w))
	if err != nil {
		return nil, err
	}
	var pulled, sampled [][]float64
	if model, can := inverse.As[inverse.PullingModel](l.model); can {
		if pulled, err = l.checked(len(parents))(model.Pull(ctx, features)); err != nil {
			return nil, err
		}
	}
	if model, can := inverse.As[inverse.SamplingModel](l.model); can {
		if sampled, err = l.checked(n)(model.Sample(ctx, w[len(parents):], l.rng.Uint64())); err != nil {
			return nil, err
		}
	}

	candidates := make([]moea.Candidate, n)
	for i, parent := range from {
		child, size := slices.Clone(designs[len(parents)+i]), l.rng.Float64()
		switch way := l.rng.IntN(6); {
		case way == 0 && pulled != nil:
			child = linalg.Between(features[parent], pulled[parent], size)
		case way == 1 && sampled != nil:
			child = linalg.Between(child, sampled[i], size)
		case way < 3:
			for j := range child {
				child[j] += size * l.noise[j] * l.rng.NormFloat64()
			}
		default:
			// Keeping less than all of the parent's own offset also draws it towards the set.
			keep := min(1, 2*size)
			linalg.Axpy(keep, features[parent], child)
			linalg.Axpy(-keep, designs[parent], child)
		}
		candidates[i] = moea.Candidate{U: l.space.FromFeatures(child), Operator: l.Name}
	}
	return candidates, nil
}

// aim returns a preference on the line from one place to a near one: in the gap
// between them, or as far the other way, which at an end extends the front.
func aim(places [][]float64, from int, rng *rand.Rand) []float64 {
	to, nearest := from, math.Inf(1)
	for range 6 {
		other := rng.IntN(len(places))
		if d := linalg.SqDist(places[from], places[other]); d > 0 && d < nearest {
			to, nearest = other, d
		}
	}
	return linalg.Between(places[from], places[to], 1.6*rng.Float64()-0.8)
}
