package operators

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Interpolation is an inverse model's operator in a screened search. Its population is the anchors of the learned set, which
// a descent has freed of noise, so the model follows them closely.
//
// A child aims at a preference between a parent and a neighbour, or a little beyond,
// and is one of: the model's design there, with noise the size of its errors;
// the parent, moved as the model moves between the two preferences; or the
// parent, pulled towards the learned set.
type Interpolation Inverse

// A learned model is an Interpolation at work in one generation.
type learned struct {
	name       string
	model      inverse.Model
	projection inverse.Projection
	noise      []float64 // the size of the model's errors in each feature
	space      *moea.Space
	rng        *rand.Rand
}

// Prepare implements moea.Operator.
func (o Interpolation) Prepare(ctx context.Context, g *moea.Generation) (_ moea.Breeder, err error) {
	points := moea.PointsIn(g.Population)
	l := &learned{name: o.Name, space: g.Space, rng: g.RNG}
	l.projection = inverse.Projection{Scale: g.Scale.Over(moea.Objectives(points))}
	data := inverse.NewDataset(g.Space, l.projection, points, 0)
	if l.model, err = Inverse(o).fit(ctx, g, l.projection, points, data); err != nil {
		return nil, err
	}
	return l.breed, l.measureNoise(ctx, data)
}

// measureNoise takes the model's held-out errors or, failing those, its errors on the training data.
func (l *learned) measureNoise(ctx context.Context, data inverse.Dataset) error {
	errorsOf, actual := func(ctx context.Context) ([][]float64, error) { return l.model.Predict(ctx, data.W) }, 1.0
	if model, can := inverse.As[inverse.HeldOutModel](l.model); can {
		errorsOf, actual = model.Residuals, 0
	}
	rows, err := checked(len(data.X), l.space)(errorsOf(ctx))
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
	designs, err := checked(len(w), l.space)(l.model.Predict(ctx, w))
	if err != nil {
		return nil, err
	}
	var pulled, sampled [][]float64
	if model, can := inverse.As[inverse.PullingModel](l.model); can {
		if pulled, err = checked(len(parents), l.space)(model.Pull(ctx, features)); err != nil {
			return nil, err
		}
	}
	if model, can := inverse.As[inverse.SamplingModel](l.model); can {
		if sampled, err = checked(n, l.space)(model.Sample(ctx, w[len(parents):], l.rng.Uint64())); err != nil {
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
		candidates[i] = moea.Candidate{U: l.space.FromFeatures(child), Operator: l.name}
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
