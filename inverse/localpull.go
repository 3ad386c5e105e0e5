package inverse

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// localPull is optimalPull for a set that is continuous between its designs. It takes the origin of a walk to be
// normal, with the mean and the covariance of the nearest designs. So it undoes a move across the set, and
// keeps one along it, where a mean of the designs would cut corners and shorten the ends.
type localPull struct {
	designs    [][]float64
	neighbours int
	walk       float64 // its deviation
}

// newLocalPull returns the pull for walks that are as long as a model's typical held-out residual.
func newLocalPull(data Dataset, residuals [][]float64) localPull {
	// leastWalk keeps the covariance of a walk's end well conditioned.
	const leastWalk = 1e-6
	walk := 0.0
	for _, r := range residuals {
		walk += math.Log(math.Sqrt(linalg.Dot(r, r)/float64(max(len(r), 1)))+leastWalk) / float64(len(residuals))
	}
	return localPull{designs: data.X, neighbours: 6 * len(data.W[0]), walk: math.Exp(walk)}
}

// around returns the mean of the designs near x, and two factors of the pull's derivative C (C + walk² I)⁻¹, which is offsets' gains.
func (p localPull) around(x []float64) (mean []float64, offsets, gains linalg.Matrix) {
	offsets = linalg.FromRows(lists.Pick(p.designs, lists.Nearest(p.designs, x, p.neighbours)))
	n := offsets.Rows
	mean = make([]float64, len(x))
	for h := range n {
		linalg.Axpy(1/float64(n), offsets.Row(h), mean)
	}
	for h := range n {
		linalg.Axpy(-1, mean, offsets.Row(h))
	}

	gram := linalg.New(n, n)
	linalg.MulT(gram, offsets, offsets)
	if !factorize(gram, gram, float64(n)*p.walk*p.walk) {
		return mean, offsets, linalg.New(n, len(x))
	}
	columns := offsets.T()
	for j := range columns.Rows {
		linalg.SolveCholesky(gram, columns.Row(j))
	}
	return mean, offsets, columns.T()
}

func (p localPull) pull(x linalg.Matrix) linalg.Matrix {
	pulled := linalg.New(x.Rows, x.Cols)
	for q := range x.Rows {
		mean, offsets, gains := p.around(x.Row(q))
		away := linalg.Sub(x.Row(q), mean)
		for h := range offsets.Rows {
			linalg.Axpy(linalg.Dot(gains.Row(h), away), offsets.Row(h), mean)
		}
		for j, v := range mean {
			pulled.Set(q, j, min(max(v, 0), 1))
		}
	}
	return pulled
}

func (p localPull) jacobian(x []float64) linalg.Matrix {
	_, offsets, gains := p.around(x)
	jacobian := linalg.New(len(x), len(x))
	linalg.TMul(jacobian, offsets, gains)
	return jacobian
}
