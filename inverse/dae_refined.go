package inverse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/nn"
	"github.com/paretogen/paretogen/moea"
)

// fitRefined trains the two halves one after the other, since refined designs show more of the set than the narrow network can hold.
//
// The encoder learns to give noisy copies of the designs their places on the front. Left to itself, it gives two turns of a
// winding set the same code, which no decoder can part. The decoder has a radial unit for each design, and weights by ridge regression.
func (m *DAE) fitRefined(ctx context.Context, data Dataset) error {
	const hidden, noise = 64, 0.005
	const batch, rate = 64, 0.01
	steps := 8000
	if data.Quick {
		steps = 300
	}
	x := linalg.FromRows(data.X)
	places := frontCoordinates(data.W)
	rng := moea.NewRNG(data.Seed, streamTraining)
	fitted := DAE{coder: newDenoiser(x, []int{hidden, places.Cols}, noise, nil, rng), wide: new(GP), seed: data.Seed}
	encoder := nn.New([]int{x.Cols, hidden, places.Cols}, nn.Tanh(), rng)
	if err := fitted.coder.teach(ctx, encoder, places, steps, batch, rate); err != nil {
		return err
	}
	copy(fitted.coder.network.Params, encoder.Params) // its first layers

	if err := fitted.codes.Fit(ctx, Dataset{W: data.W, X: fitted.encode(x).ToRows(), Refined: true}); err != nil {
		return err
	}
	expected, err := fitted.codes.Predict(ctx, data.W)
	if err != nil {
		return err
	}
	if err := fitted.wide.Fit(ctx, Dataset{W: expected, X: data.X, Refined: true}); err != nil {
		return err
	}
	fitted.measureLoss(x)
	*m = fitted
	return nil
}

// frontCoordinates returns the preferences with one column less, by Helmert's contrasts, which keep their distances. A single column stays.
func frontCoordinates(w [][]float64) linalg.Matrix {
	if len(w[0]) == 1 {
		return linalg.FromRows(w)
	}
	places := linalg.New(len(w), len(w[0])-1)
	for h, row := range w {
		for k := 1; k < len(row); k++ {
			places.Set(h, k-1, (floats.Sum(row[:k])-float64(k)*row[k])/math.Sqrt(float64(k*(k+1))))
		}
	}
	return places
}
