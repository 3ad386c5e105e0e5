package inverse

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

const (
	// walkNoise is the deviation of a walk. The thesis's variance of 0.1 merges separate turns of a curve.
	walkNoise = 0.1
	// walksPerDesign is the number of pulled walks that each design adds to the nearest-point set.
	walksPerDesign = 20
)

// A pullMap takes designs back to the Pareto set that they may have walked from.
type pullMap interface {
	pull(x linalg.Matrix) linalg.Matrix
	// jacobian returns the derivatives of pull, with a row per input.
	jacobian(x []float64) linalg.Matrix
}

// walkPull is walk-pull (Tan, 2024, section 7.2): an inverse GP whose predictions
// are pulled onto the Pareto set. Its own Fit uses the closed-form pull.
type walkPull struct {
	// nearest chooses nearest-point projection (Eq. 7.5) over the direct pull (Eq. 7.4).
	nearest bool

	base   GP
	puller pullMap
	points linalg.Matrix // the designs and, for nearest, their pulled walks
	seed   uint64
}

var (
	_ VarianceModel = (*walkPull)(nil)
	_ PullingModel  = (*walkPull)(nil)
)

// Fit implements Model.
func (m *walkPull) Fit(ctx context.Context, data Dataset) error {
	if data.Refined {
		return m.fit(ctx, data, func(base *GP, _ linalg.Matrix) (pullMap, error) {
			residuals, err := base.Residuals(ctx)
			return newLocalPull(data, residuals), err
		})
	}
	walk := walkNoise
	if data.Noise > 0 {
		walk = min(data.Noise, walkNoise) // a longer walk would blur the set more than the noise does
	}
	return m.fit(ctx, data, func(_ *GP, x linalg.Matrix) (pullMap, error) { return optimalPull{x, walk}, nil })
}

func (m *walkPull) fit(ctx context.Context, data Dataset, learn func(base *GP, x linalg.Matrix) (pullMap, error)) (err error) {
	*m = walkPull{nearest: m.nearest}
	fitted := *m
	if err := fitted.base.Fit(ctx, data); err != nil {
		return err
	}
	x := linalg.FromRows(data.X)
	if data.Noise > 0 {
		// A pull towards the noisy designs would bring their noise back.
		mean, err := fitted.base.unclipped(data.W)
		if err != nil {
			return err
		}
		x = linalg.FromRows(intoBox(mean))
	}
	if fitted.puller, err = learn(&fitted.base, x); err != nil {
		return err
	}
	fitted.points, fitted.seed = x, data.Seed
	if m.nearest {
		rng, points := moea.NewRNG(data.Seed, streamWalk), x.ToRows()
		for range walksPerDesign {
			if err := ctx.Err(); err != nil {
				return err
			}
			walked := x.Clone()
			for i := range walked.Data {
				walked.Data[i] += walkNoise * rng.NormFloat64()
			}
			points = append(points, fitted.puller.pull(walked).ToRows()...)
		}
		fitted.points = linalg.FromRows(points)
	}
	*m = fitted
	return ctx.Err()
}

// project moves designs onto the learned set.
func (m *walkPull) project(x linalg.Matrix) linalg.Matrix {
	if !m.nearest {
		return m.puller.pull(x)
	}
	var distances linalg.Matrix
	return inBlocks(x, x.Cols, func(block linalg.Matrix) linalg.Matrix {
		distances.Resize(block.Rows, m.points.Rows)
		linalg.SqDists(distances, block, m.points)
		nearest := linalg.New(block.Rows, x.Cols)
		for q := range block.Rows {
			copy(nearest.Row(q), m.points.Row(floats.MinIdx(distances.Row(q))))
		}
		return nearest
	})
}

// Predict implements Model.
func (m *walkPull) Predict(ctx context.Context, w [][]float64) ([][]float64, error) {
	mean, err := m.base.Predict(ctx, w)
	if err != nil {
		return nil, err
	}
	return m.Pull(ctx, mean)
}

// Pull implements PullingModel.
func (m *walkPull) Pull(_ context.Context, x [][]float64) ([][]float64, error) {
	if m.puller == nil {
		return nil, ErrNotFitted
	}
	if err := CheckRows(x, len(x), m.points.Cols); err != nil {
		return nil, err
	}
	return m.project(linalg.FromRows(x)).ToRows(), nil
}

// Variance implements VarianceModel. It carries the GP's variance through the
// direct pull to first order, and through the projection by sampling.
func (m *walkPull) Variance(ctx context.Context, w [][]float64) ([][]float64, error) {
	mean, variance, err := gpMoments(ctx, &m.base, w)
	if err != nil {
		return nil, err
	}
	if m.nearest {
		return sampledVariance(ctx, mean, variance, m.seed, m.project)
	}
	for q := range mean {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		jacobian, carried := m.puller.jacobian(mean[q]), make([]float64, len(mean[q]))
		floats.Mul(jacobian.Data, jacobian.Data)
		for j, v := range variance[q] {
			linalg.Axpy(v, jacobian.Row(j), carried)
		}
		variance[q] = carried
	}
	return variance, nil
}

// optimalPull returns the expected origin of a walk (Eq. 7.3): the mean of the
// designs, weighted by how likely each is to have led there.
type optimalPull struct {
	designs linalg.Matrix
	walk    float64 // its deviation
}

// weights returns, for each row of x, the probability of each origin.
func (p optimalPull) weights(x linalg.Matrix) linalg.Matrix {
	weights := linalg.New(x.Rows, p.designs.Rows)
	linalg.SqDists(weights, x, p.designs)
	for q := range x.Rows {
		row := weights.Row(q)
		floats.AddConst(-slices.Min(row), row)
		floats.Scale(-0.5/(p.walk*p.walk), row)
		linalg.Exp(row, row)
		floats.Scale(1/floats.Sum(row), row)
	}
	return weights
}

func (p optimalPull) pull(x linalg.Matrix) linalg.Matrix {
	return inBlocks(x, x.Cols, func(block linalg.Matrix) linalg.Matrix {
		pulled := linalg.New(block.Rows, x.Cols)
		linalg.Mul(pulled, p.weights(block), p.designs)
		for i, v := range pulled.Data {
			pulled.Data[i] = min(v, 1) // the weights sum to 1 only up to rounding
		}
		return pulled
	})
}

// jacobian is the covariance of the origin, divided by the variance of the walk.
func (p optimalPull) jacobian(x []float64) linalg.Matrix {
	weights, mean := p.weights(linalg.FromRows([][]float64{x})), linalg.New(1, len(x))
	linalg.Mul(mean, weights, p.designs)
	offsets, weighted := p.designs.Clone(), linalg.New(p.designs.Rows, len(x))
	for h, weight := range weights.Data {
		linalg.Axpy(-1, mean.Data, offsets.Row(h))
		linalg.Axpy(weight/(p.walk*p.walk), offsets.Row(h), weighted.Row(h))
	}
	jacobian := linalg.New(len(x), len(x))
	linalg.TMul(jacobian, offsets, weighted)
	return jacobian
}
