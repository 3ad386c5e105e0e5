package inverse

import (
	"math"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A kernelShape says how smooth a process is.
type kernelShape int

const (
	squaredExponential kernelShape = iota
	matern52
	matern32
)

// A gpKernel is a correlation that depends on distance alone.
type gpKernel struct {
	shape  kernelShape
	length float64
}

// correlations returns the kernel's value at each of the squared distances.
func (k gpKernel) correlations(distances linalg.Matrix) linalg.Matrix {
	out := linalg.New(distances.Rows, distances.Cols)
	rate := 1 / (k.length * k.length)
	switch k.shape {
	case squaredExponential:
		linalg.Axpy(-rate/2, distances.Data, out.Data)
		linalg.Exp(out.Data, out.Data)
	case matern52:
		linalg.Axpy(rate, distances.Data, out.Data)
		linalg.Matern52(out.Data, nil, out.Data)
	case matern32:
		roots := make([]float64, distances.Cols)
		for h := range out.Rows {
			for i, v := range distances.Row(h) {
				roots[i] = math.Sqrt(v)
			}
			linalg.AddMatern32(out.Row(h), roots, 0, math.Sqrt(3*rate), 1)
		}
	}
	return out
}

// squaredDistances returns the table of squared distances from the rows of a to those of b.
func squaredDistances(a, b linalg.Matrix) linalg.Matrix {
	distances := linalg.New(a.Rows, b.Rows)
	linalg.SqDists(distances, a, b)
	return distances
}

// factorize sets factor to the Cholesky factor of k plus noise on the diagonal. factor may be k.
func factorize(factor, k linalg.Matrix, noise float64) bool {
	copy(factor.Data, k.Data)
	for h := range k.Rows {
		factor.Set(h, h, factor.At(h, h)+noise)
	}
	return linalg.Cholesky(factor)
}

// halfLogDet returns half the log determinant of the matrix with the given Cholesky factor.
func halfLogDet(factor linalg.Matrix) (sum float64) {
	for h := range factor.Rows {
		sum += math.Log(factor.At(h, h))
	}
	return sum
}

// misfits returns t' A⁻¹ t for each row t of targets, given A's Cholesky factor, which it may overwrite.
func misfits(factor, targets linalg.Matrix) []float64 {
	values := make([]float64, targets.Rows)
	if 16*targets.Rows > factor.Rows { // from about here, one inversion is cheaper than a solve per row
		linalg.InvertLower(factor, factor)
		linalg.RowNormsLower(values, targets, factor)
		return values
	}
	solved := targets.Clone()
	for v := range values {
		linalg.SolveCholesky(factor, solved.Row(v))
		values[v] = linalg.Dot(solved.Row(v), targets.Row(v))
	}
	return values
}

// rowsOf returns a copy of the given rows.
func rowsOf(m linalg.Matrix, rows []int) linalg.Matrix {
	picked := linalg.New(len(rows), m.Cols)
	for i, at := range rows {
		copy(picked.Row(i), m.Row(at))
	}
	return picked
}

// A gpSetting is what the variables of a group have in common.
type gpSetting struct {
	gpKernel
	noise float64 // as a share of the signal variance
}

// A gpGroup is the posterior of the variables that chose the same setting, and so share one factorisation.
type gpGroup struct {
	gpSetting
	variables     []int
	signal        []float64     // each variable's signal variance
	alpha         linalg.Matrix // one row of weights per variable
	inverseFactor linalg.Matrix
	precision     []float64 // the diagonal of the inverse covariance
}

// condition solves for the weights, given the rows' correlations, which it overwrites, and a
// row of centred targets for each of the group's variables. It sets the likeliest signal variances.
func (g *gpGroup) condition(correlations, targets linalg.Matrix) error {
	n, factor := correlations.Rows, correlations
	if !factorize(factor, correlations, g.noise) {
		return gp.ErrSingular
	}
	linalg.InvertLower(factor, factor)
	whitened := linalg.New(targets.Rows, n)
	linalg.MulT(whitened, targets, factor)
	g.alpha = linalg.New(targets.Rows, n)
	linalg.Mul(g.alpha, whitened, factor)
	g.signal = lists.Map(whitened.ToRows(), func(row []float64) float64 { return linalg.Dot(row, row) / float64(n) })
	g.inverseFactor, g.precision = factor, linalg.InverseDiagonal(factor)
	return nil
}

// residual returns the miss at row h of the group's v-th variable, when that row is left out.
func (g *gpGroup) residual(v, h int) float64 { return g.alpha.At(v, h) / g.precision[h] }

// heldOutError sums the squared residuals of the group's v-th variable over the first n rows.
func (g *gpGroup) heldOutError(v, n int) (sum float64) {
	for h := range n {
		sum += g.residual(v, h) * g.residual(v, h)
	}
	return sum
}

// offsets returns each variable's predicted distance from its mean, for queries with the correlations k.
func (g *gpGroup) offsets(k linalg.Matrix) linalg.Matrix {
	offsets := linalg.New(k.Rows, len(g.variables))
	linalg.MulT(offsets, k, g.alpha)
	return offsets
}

// doubt returns the variance at each query, noise included, as a share of the signal variance.
func (g *gpGroup) doubt(k linalg.Matrix) []float64 {
	shares := make([]float64, k.Rows)
	linalg.RowNormsLower(shares, k, g.inverseFactor)
	for q, explained := range shares {
		shares[q] = max(1-explained, 0) + g.noise
	}
	return shares
}
