package eamodel

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/surrogate"
)

// A kindsGP is a Gaussian process with one length for each kind of feature, for more features than could each have their
// own. A long length makes it nearly linear in a kind, as a tour's cost is in its edges.
type kindsGP struct{ ends [kinds]int }

// rates holds logarithms: for each kind the rate at which the correlation falls with the squared distance, and then the noise.
type rates [kinds + 1]float64

// The bounds of the rates. Below the least, rounding would decide the fit.
const leastRate, mostRate = -18, 3

type kindsPosterior struct {
	kindsGP
	rates
	x            linalg.Matrix
	units        [kinds]float64 // each kind's mean squared distance
	mean, signal float64
	alpha        []float64
	inverse      linalg.Matrix // of the Cholesky factor
}

// distances returns the squared distances in one kind of feature.
func (m kindsGP) distances(k kind, a, b linalg.Matrix) linalg.Matrix {
	from := 0
	if k > 0 {
		from = m.ends[k-1]
	}
	part := func(x linalg.Matrix) linalg.Matrix {
		own := linalg.New(x.Rows, m.ends[k]-from)
		for h := range x.Rows {
			copy(own.Row(h), x.Row(h)[from:])
		}
		return own
	}
	squares := linalg.New(a.Rows, b.Rows)
	if m.ends[k] > from {
		linalg.SqDists(squares, part(a), part(b))
	}
	return squares
}

// Fit implements surrogate.Model.
func (m kindsGP) Fit(ctx context.Context, data surrogate.Data) (surrogate.Posterior, error) {
	p := &kindsPosterior{kindsGP: m, x: linalg.FromRows(data.X), mean: stat.Mean(data.Y, nil), rates: rates{-2, -2, -2, -2, -9}}
	var squares [kinds]linalg.Matrix
	for k := range kinds {
		squares[k] = m.distances(k, p.x, p.x)
		p.units[k] = stat.Mean(squares[k].Data, nil)
	}
	n, y := len(data.Y), slices.Clone(data.Y)
	for h := range y {
		y[h] -= p.mean
	}
	// condition returns the negative log likelihood, at the likeliest signal variance.
	condition := func() float64 {
		p.inverse, p.alpha = p.correlations(func(k kind) linalg.Matrix { return squares[k] }, n), slices.Clone(y)
		for h := range n {
			p.inverse.Set(h, h, 1+math.Exp(p.rates[kinds]))
		}
		if !linalg.Cholesky(p.inverse) {
			return math.Inf(1)
		}
		linalg.SolveCholesky(p.inverse, p.alpha)
		p.signal = linalg.Dot(p.alpha, y) / float64(n)
		cost := float64(n) / 2 * math.Log(p.signal+1e-300)
		for h := range n {
			cost += math.Log(p.inverse.At(h, h))
		}
		return cost
	}
	warm := json.Unmarshal(data.Warm, &p.rates) == nil
	if least := condition(); !warm || !data.Settled || math.IsInf(least, 1) {
		p.tune(ctx, least, condition)
		if math.IsInf(condition(), 1) {
			return nil, errors.New("its covariance is singular")
		}
	}
	linalg.InvertLower(p.inverse, p.inverse)
	return p, ctx.Err()
}

// tune is a compass search, since there are few rates. One direction moves all of them, which changes only how curved the model is.
func (p *kindsPosterior) tune(ctx context.Context, least float64, cost func() float64) {
	directions := []rates{{1, 1, 1, 1, 1}, {kinds: 2}}
	for k := range kinds {
		if p.units[k] > 0 {
			directions = append(directions, rates{})
			directions[len(directions)-1][k] = 1
		}
	}
	for _, size := range []float64{3, 1.5, 0.7} {
		for _, direction := range directions {
			for _, sign := range []float64{1, -1} {
				for ctx.Err() == nil {
					before := p.rates
					for k, part := range direction {
						p.rates[k] = min(max(p.rates[k]+sign*size*part, leastRate), mostRate)
					}
					now := cost()
					if !(now < least-0.05) {
						p.rates = before
						break
					}
					least = now
				}
			}
		}
	}
}

func (p *kindsPosterior) correlations(squares func(kind) linalg.Matrix, rows int) linalg.Matrix {
	sum := linalg.New(rows, p.x.Rows)
	for k := range kinds {
		if p.units[k] > 0 {
			linalg.Axpy(-math.Exp(p.rates[k])/p.units[k], squares(k).Data, sum.Data)
		}
	}
	linalg.Exp(sum.Data, sum.Data)
	return sum
}

func (p *kindsPosterior) Predict(x [][]float64) (mean, sd []float64) {
	rows := linalg.FromRows(x)
	k := p.correlations(func(k kind) linalg.Matrix { return p.distances(k, rows, p.x) }, len(x))
	mean, sd = make([]float64, len(x)), make([]float64, len(x))
	linalg.MulVec(mean, k, p.alpha)
	linalg.RowNormsLower(sd, k, p.inverse)
	for q, explained := range sd {
		mean[q], sd[q] = mean[q]+p.mean, math.Sqrt(p.signal*(max(1-explained, 0)+math.Exp(p.rates[kinds])))
	}
	return mean, sd
}

func (p *kindsPosterior) State() []byte {
	state, _ := json.Marshal(p.rates) // they are finite
	return state
}
