package inverse

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// The streams of random numbers that the network models take from one seed.
const (
	streamTraining = iota
	streamWalk
	streamSpread
	streamSample
)

// gpMoments returns a GP's means and variances.
func gpMoments(ctx context.Context, m *GP, w [][]float64) (mean, variance [][]float64, err error) {
	if mean, err = m.Predict(ctx, w); err != nil {
		return nil, nil, err
	}
	variance, err = m.Variance(ctx, w)
	return mean, variance, err
}

// sampledVariance returns the variance of f over 100 draws from each of some
// normal distributions. All use the same draws, so that none depends on the others.
func sampledVariance(ctx context.Context, mean, variance [][]float64, seed uint64, f func(linalg.Matrix) linalg.Matrix) ([][]float64, error) {
	const draws = 100
	result := make([][]float64, len(mean))
	if len(mean) == 0 {
		return result, nil
	}
	rng, normal, samples := moea.NewRNG(seed, streamSpread), linalg.New(draws, len(mean[0])), linalg.New(draws, len(mean[0]))
	for i := range normal.Data {
		normal.Data[i] = rng.NormFloat64()
	}
	for q := range mean {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j, v := range variance[q] {
			sd := math.Sqrt(v)
			for s := range draws {
				samples.Set(s, j, mean[q][j]+sd*normal.At(s, j))
			}
		}
		images := f(samples)
		result[q] = make([]float64, images.Cols)
		for j := range result[q] {
			var sum, squares float64
			for s := range draws {
				offset := images.At(s, j) - images.At(0, j) // exactly zero if all agree
				sum, squares = sum+offset, squares+offset*offset
			}
			result[q][j] = max(squares-sum*sum/draws, 0) / (draws - 1)
		}
	}
	return result, nil
}
