package regress

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
)

// SVROptions configures FitSVR.
type SVROptions struct {
	// C bounds each row's weight, errors up to Epsilon cost nothing, and the kernel is exp(-Gamma |a - b|²).
	C, Epsilon, Gamma float64
	// The solver stops when the conditions of optimality hold within Tolerance, or after Steps for an output.
	Tolerance float64
	Steps     int
}

// An SVR is an epsilon-insensitive support vector regression (Smola and Schölkopf, 2004) for each output.
type SVR struct {
	x       linalg.Matrix
	gamma   float64
	weights linalg.Matrix // one row per output
	bias    []float64
}

// FitSVR solves each output's dual problem. The outputs share one n by n kernel matrix.
func FitSVR(ctx context.Context, x, y linalg.Matrix, options SVROptions) (*SVR, error) {
	s := &SVR{x: x.Clone(), gamma: options.Gamma, weights: linalg.New(y.Cols, y.Rows), bias: make([]float64, y.Cols)}
	kernel, targets := s.kernel(x), y.T()
	err := parallel.For(y.Cols, func(j int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.bias[j] = options.solve(s.weights.Row(j), kernel, targets.Row(j))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *SVR) kernel(x linalg.Matrix) linalg.Matrix {
	k := linalg.New(x.Rows, s.x.Rows)
	linalg.SqDists(k, x, s.x)
	floats.Scale(-s.gamma, k.Data)
	linalg.Exp(k.Data, k.Data)
	return k
}

// solve minimises β'Kβ/2 - t'β + Epsilon |β|₁ over the β that sum to 0 and lie within ±C, and returns the bias. Each
// step moves weight between the pair of rows that promises most, to second order (Fan, Chen and Lin, 2005).
func (o SVROptions) solve(beta []float64, kernel linalg.Matrix, t []float64) float64 {
	gradient := floats.ScaleTo(make([]float64, len(t)), -1, t)
	// What the penalty and the bounds add to the slope, when a weight rises and when it falls.
	rising, falling := make([]float64, len(t)), make([]float64, len(t))
	set := func(h int, weight float64) {
		beta[h], rising[h], falling[h] = weight, o.Epsilon, -o.Epsilon
		switch {
		case weight >= o.C:
			rising[h], falling[h] = math.Inf(1), o.Epsilon
		case weight <= -o.C:
			rising[h], falling[h] = -o.Epsilon, math.Inf(-1)
		case weight > 0:
			falling[h] = o.Epsilon
		case weight < 0:
			rising[h] = -o.Epsilon
		}
	}
	for h := range beta {
		set(h, 0)
	}
	// room is how far a weight can rise before its slope changes.
	room := func(weight float64) float64 {
		if weight < 0 {
			return -weight
		}
		return o.C - weight
	}
	for step := 0; ; step++ {
		up, lowest := 0, math.Inf(1)
		for h, g := range gradient {
			if slope := g + rising[h]; slope < lowest {
				up, lowest = h, slope
			}
		}
		down, widest, promise, move := 0, math.Inf(-1), 0.0, 0.0
		for h, k := range kernel.Row(up) {
			gap, curvature := gradient[h]+falling[h]-lowest, 2-2*k+1e-12
			if gap > widest {
				widest = gap
			}
			if gap > 0 && gap*gap > promise*curvature {
				down, promise, move = h, gap*gap/curvature, gap/curvature
			}
		}
		if widest <= o.Tolerance || step >= o.Steps {
			return -lowest - widest/2
		}
		move = min(move, room(beta[up]), room(-beta[down]))
		set(up, beta[up]+move)
		set(down, beta[down]-move)
		linalg.Axpy(move, kernel.Row(up), gradient)
		linalg.Axpy(-move, kernel.Row(down), gradient)
	}
}

// Predict returns a row of outputs for each row of x.
func (s *SVR) Predict(x linalg.Matrix) linalg.Matrix {
	y := linalg.New(x.Rows, len(s.bias))
	linalg.MulT(y, s.kernel(x), s.weights)
	for h := range y.Rows {
		floats.Add(y.Row(h), s.bias)
	}
	return y
}
