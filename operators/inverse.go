package operators

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/tune"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Inverse makes an operator of an inverse model.
type Inverse struct {
	// Name labels the offspring.
	Name string
	// New returns an unfitted model.
	New func() inverse.Model
}

var invMin = tune.I("INVMIN", 20)

// Prepare implements moea.Operator.
func (o Inverse) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	var points []*moea.Point
	for _, member := range g.Population {
		if (member.Rank == 0 || len(points) < invMin) && len(points) < 100 {
			points = append(points, member.Point)
		}
	}
	projection := inverse.NewProjection(moea.Objectives(points))
	data := inverse.NewDataset(g.Space, projection, points, g.RNG.Uint64())
	model := o.New()
	if err := model.Fit(ctx, data); err != nil {
		return nil, fmt.Errorf("model %s could not be fitted: %w", o.Name, err)
	}
	var residuals [][]float64
	if heldOut, can := model.(inverse.HeldOutModel); can {
		var err error
		if residuals, err = heldOut.Residuals(ctx); err != nil {
			return nil, err
		}
	}
	width := g.Space.FeatureCount()
	noise := make([]float64, width)
	for _, r := range residuals {
		for j, v := range r {
			noise[j] += v * v / float64(len(residuals))
		}
	}
	rng := g.RNG
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		places := make([][]float64, len(parents))
		for i, p := range parents {
			places[i] = projection.Preference(p.F)
		}
		w, from := append([][]float64(nil), places...), make([]int, n)
		for i := range from {
			from[i] = rng.IntN(len(parents))
			w = append(w, aim(places, from[i], rng))
		}
		x, err := model.Predict(ctx, w)
		if err == nil {
			err = inverse.CheckRows(x, len(w), width)
		}
		if err != nil {
			return nil, fmt.Errorf("model %s could not predict: %w", o.Name, err)
		}
		candidates := make([]moea.Candidate, n)
		for i, at := range from {
			child := x[len(parents)+i]
			if rng.IntN(2) == 0 {
				size := rng.Float64()
				for j := range child {
					child[j] += size * math.Sqrt(noise[j]) * rng.NormFloat64()
				}
			} else {
				keep := min(1, 2*rng.Float64())
				linalg.Axpy(keep, g.Space.Features(parents[at].U), child)
				linalg.Axpy(-keep, x[at], child)
			}
			candidates[i] = moea.Candidate{U: g.Space.FromFeatures(child), Operator: o.Name}
		}
		return candidates, nil
	}, nil
}

// aim returns a preference on the line from one place to a near one: in the gap between them, or a little beyond.
func aim(places [][]float64, from int, rng *rand.Rand) []float64 {
	to, nearest := from, math.Inf(1)
	for range 6 {
		other := rng.IntN(len(places))
		if d := linalg.SqDist(places[from], places[other]); d > 0 && d < nearest {
			to, nearest = other, d
		}
	}
	w, along := make([]float64, len(places[from])), 1.6*rng.Float64()-0.8
	for i := range w {
		w[i] = places[from][i] + along*(places[to][i]-places[from][i])
	}
	return w
}
