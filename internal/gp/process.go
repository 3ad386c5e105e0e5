package gp

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/internal/linalg"
)

// ErrSingular says that a covariance matrix could not be factorised.
var ErrSingular = errors.New("the covariance matrix is not positive definite")

// A process is a zero-mean Gaussian process, conditioned on data.
type process struct {
	kernel            Kernel
	x, columns        linalg.Matrix // the inputs by point, and by input
	byLength, byReach linalg.Matrix // x, scaled for the two correlations
	shapes            linalg.Shapes // x, prepared for the sum in the third term
	y, alpha          []float64     // alpha = K⁻¹ y
	factor            linalg.Matrix // L, with L L' = K
	inverseFactor     linalg.Matrix // set by finish
}

func newProcess(x linalg.Matrix) *process { return &process{x: x, columns: x.T()} }

// A workspace holds the lower triangles of the covariance's parts, from condition to gradient.
type workspace struct {
	joint, jointSlope, reach, reachSlope, sum, weights linalg.Matrix
	probes, byLength, byReach, product                 linalg.Matrix
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// condition fits the process to y under a kernel, in O(n³ + n² d).
func (p *process) condition(k Kernel, y []float64, w *workspace) error {
	n := p.x.Rows
	p.kernel, p.y = k, y
	p.byLength, p.byReach = scaled(p.byLength, p.x, k.Length), scaled(p.byReach, p.x, k.Reach)
	p.shapes.Set(p.x, k.rates(), k.Weight)
	w.probes = p.shapes.Probes(w.probes, p.x)
	for _, m := range []*linalg.Matrix{&w.joint, &w.jointSlope, &w.reach, &w.reachSlope, &w.sum, &p.factor} {
		m.Resize(n, n)
	}
	linalg.SqDists(w.joint, p.byLength, p.byLength)
	linalg.SqDists(w.reach, p.byReach, p.byReach)
	for a := range n {
		joint, reach, sum, covariance := w.joint.Row(a)[:a+1], w.reach.Row(a)[:a+1], w.sum.Row(a)[:a+1], p.factor.Row(a)[:a+1]
		linalg.Matern52(joint, w.jointSlope.Row(a)[:a+1], joint)
		linalg.Matern52(reach, w.reachSlope.Row(a)[:a+1], reach)
		p.shapes.Sum(sum, w.probes.Row(a))
		k.combine(covariance, joint, reach, sum)
		covariance[a] += k.Noise
	}
	if !linalg.Cholesky(p.factor) {
		return ErrSingular
	}
	p.alpha = append(p.alpha[:0], y...)
	linalg.SolveCholesky(p.factor, p.alpha)
	return nil
}

// logLikelihood returns the log marginal likelihood of y.
func (p *process) logLikelihood() float64 {
	l := -0.5*linalg.Dot(p.y, p.alpha) - 0.5*float64(len(p.y))*math.Log(2*math.Pi)
	for a := range p.y {
		l -= math.Log(p.factor.At(a, a))
	}
	return l
}

// gradient returns the slope of the log likelihood in the logarithm of each
// parameter but Bias: trace((alpha alpha' - K⁻¹) dK) / 2. It uses up the workspace.
func (p *process) gradient(w *workspace) Kernel {
	n, k := p.x.Rows, &p.kernel
	g := Kernel{Weight: make([]float64, len(k.Weight)), Detail: make([]float64, len(k.Weight))}
	slopes := p.shapes.Slopes()
	w.weights.Resize(n, n)
	linalg.InverseFromCholesky(w.weights, p.factor)
	for a := range n {
		// Each entry below the diagonal also stands for its mirror image.
		weights := w.weights.Row(a)[:a+1]
		jointSlope, reachSlope, reach, sum := w.jointSlope.Row(a), w.reachSlope.Row(a), w.reach.Row(a)[:a+1], w.sum.Row(a)
		for b, inverse := range weights {
			weight := p.alpha[a]*p.alpha[b] - inverse
			if b == a {
				weight /= 2
			}
			weights[b] = weight
			jointSlope[b] *= weight * k.Signal
			reachSlope[b] *= weight * sum[b]
			reach[b] *= weight
		}
		clear(jointSlope[a:])
		clear(reachSlope[a:])
		g.Noise += k.Noise * weights[a]
		g.Signal += k.Signal * linalg.Dot(weights, w.joint.Row(a)[:a+1])
		slopes.Add(reach, w.probes.Row(a))
	}
	for j := range k.Weight {
		g.Weight[j], g.Detail[j] = slopes.Of(j)
	}
	g.Length, g.Reach = w.weightedSquares(w.jointSlope, p.byLength), w.weightedSquares(w.reachSlope, p.byReach)
	return g
}

// weightedSquares returns, for each column j of s, Σ_ab t_ab (s_aj - s_bj)²,
// where t is strictly lower triangular.
func (w *workspace) weightedSquares(t, s linalg.Matrix) []float64 {
	n := s.Rows
	w.product.Resize(n, s.Cols)
	linalg.Mul(w.product, t, s)
	total, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	for a := range n {
		linalg.Axpy(1, t.Row(a)[:a], total[:a])
		total[a] += linalg.Dot(t.Row(a)[:a], ones[:a])
	}
	sums := make([]float64, s.Cols)
	for a := range n {
		mixed := w.product.Row(a)
		for j, v := range s.Row(a) {
			sums[j] += v * (v*total[a] - 2*mixed[j])
		}
	}
	return sums
}

// finish readies a conditioned process for predictions.
func (p *process) finish() {
	p.inverseFactor = linalg.New(p.x.Rows, p.x.Rows)
	linalg.InvertLower(p.inverseFactor, p.factor)
}
