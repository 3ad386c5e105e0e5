package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// Columns predicts many outputs with one kernel, so that one factorisation serves them all. It is safe for concurrent use.
//
// All have the same deviation, up to a factor each that the caller takes from the held-out errors.
type Columns struct {
	hyper   Hyper
	theta   []float64
	process *process
	y       linalg.Matrix
}

// FitColumns learns the columns of y, which share a unit and are not all constant. Otherwise it is like Fit.
func FitColumns(ctx context.Context, x, y linalg.Matrix, noisy bool, start Hyper, steps int) (*Columns, error) {
	c := &Columns{hyper: Hyper{Span: 1}}
	f := fitting{hyper: &c.hyper, noisy: noisy, workspace: workspaces.Get().(*workspace)}
	defer workspaces.Put(f.workspace)
	f.useColumns(x, y)
	if apart := Apart(x.ToRows()); !noisy && len(apart) > 2 {
		f.useColumns(linalg.FromRows(lists.Pick(x.ToRows(), apart)), linalg.FromRows(lists.Pick(y.ToRows(), apart)))
	}
	f.beliefs = beliefs(x.Cols, []float64{0, 1})
	f.search(ctx, start, steps)
	c.theta = f.unpacked(c.hyper.Chosen)
	return c, cmp.Or(ctx.Err(), c.condition(x, y))
}

func (c *Columns) condition(x, y linalg.Matrix) error {
	f := fitting{hyper: &c.hyper, workspace: workspaces.Get().(*workspace)}
	defer workspaces.Put(f.workspace)
	f.useColumns(x, y)
	err := f.settle(slices.Clone(c.theta))
	c.process, c.y = f.process, y
	return err
}

// Expecting returns the model as it will be once it has learned the rows of q, if they turn out as predicted.
func (c *Columns) Expecting(q linalg.Matrix) (*Columns, error) {
	expected, _ := c.Predict(q)
	after := *c
	err := after.condition(linalg.FromRows(append(c.process.given.ToRows(), q.ToRows()...)), linalg.FromRows(append(c.y.ToRows(), expected.ToRows()...)))
	return &after, err
}

// Hyper returns the fitted hyperparameters.
func (c *Columns) Hyper() Hyper { return c.hyper }

// Noise returns the part of a deviation's square that the kernel does not resolve.
func (c *Columns) Noise() float64 { return c.process.kernel.Noise }

// Predict returns the means at each row of q, and their deviation.
func (c *Columns) Predict(q linalg.Matrix) (mean linalg.Matrix, sd []float64) {
	p := c.process
	mean, sd = linalg.New(linalg.WholePanels(q.Rows), c.y.Cols), make([]float64, q.Rows)
	p.eachPanel(q, func(from int, covariances []float64) {
		explained, _ := p.whitener.Forms(covariances)
		copy(sd[from:], explained[:])
		linalg.TMul(rows(mean, from, from+panel), linalg.Panel(covariances), p.pooled.alpha)
	})
	for i, explained := range sd {
		floats.Add(mean.Row(i), p.pooled.levels)
		sd[i] = math.Sqrt(max(p.kernel.variance()-explained, 0) + p.kernel.Noise)
	}
	return rows(mean, 0, q.Rows), sd
}

// Slopes returns the gradient at x of the sum of the means, each times its weight. It fills in that of the deviation, unless sdSlope is nil.
func (c *Columns) Slopes(x, weights, sdSlope []float64) []float64 {
	p := c.process
	alpha, slope := make([]float64, p.x.Rows), make([]float64, len(x))
	linalg.MulVec(alpha, p.pooled.alpha, weights)
	_, variance := p.tangent(x, alpha, slope, sdSlope)
	floats.Scale(0.5/math.Sqrt(variance+p.kernel.Noise), sdSlope)
	return slope
}

// LeaveOneOut is Predict at each training point, as if that point were unknown.
func (c *Columns) LeaveOneOut() (mean linalg.Matrix, sd []float64) {
	p := c.process
	mean, sd = c.y.Clone(), make([]float64, c.y.Rows)
	for h, precision := range p.precision {
		linalg.Axpy(-1/precision, p.pooled.alpha.Row(h), mean.Row(h))
		sd[h] = math.Sqrt(1 / precision)
	}
	return mean, sd
}

// LeaveOneOutOf returns the means of LeaveOneOut, had the same kernel been given other columns.
func (c *Columns) LeaveOneOutOf(y linalg.Matrix) (linalg.Matrix, error) {
	other := *c
	if err := other.condition(c.process.given, y); err != nil {
		return linalg.Matrix{}, err
	}
	mean, _ := other.LeaveOneOut()
	return mean, nil
}

// pooled is what a process knows of several columns. They share one scale, so those with the largest errors count most.
type pooled struct {
	y      linalg.Matrix
	levels []float64
	// alpha is K⁻¹ (y - levels), and scale the sum of the columns' quadratic forms for each row.
	alpha linalg.Matrix
	scale float64
	// evidence is the number of independent columns that they are worth.
	evidence float64
}

// useColumns starts a new process of several columns.
func (f *fitting) useColumns(x, y linalg.Matrix) {
	f.warpedProcess = &warpedProcess{process: newProcess(x)}
	f.process.pooled = &pooled{y: y, levels: make([]float64, y.Cols), evidence: participation(y)}
	f.warped = make([]float64, x.Rows)
}

// participation returns how many directions the rows of y spread in, if those counted equally.
func participation(y linalg.Matrix) float64 {
	products := linalg.New(y.Cols, y.Cols)
	linalg.TMul(products, y, y)
	trace := 0.0
	for j := range y.Cols {
		trace += products.At(j, j)
	}
	return max(trace*trace/max(linalg.Dot(products.Data, products.Data), math.SmallestNonzeroFloat64), 1)
}

// solve sets the likeliest levels and scale, given the factor of K.
func (c *pooled) solve(factor linalg.Matrix) {
	n := c.y.Rows
	ones := slices.Repeat([]float64{1}, n)
	linalg.SolveCholesky(factor, ones)
	total := floats.Sum(ones)
	given := c.y.T()
	solved := given.Clone()
	c.scale = 1e-18 // so that columns without any error divide by something
	for j := range c.y.Cols {
		alpha := solved.Row(j)
		linalg.SolveCholesky(factor, alpha)
		c.levels[j] = floats.Sum(alpha) / total
		linalg.Axpy(-c.levels[j], ones, alpha)
		c.scale += linalg.Dot(given.Row(j), alpha) / float64(n)
	}
	c.alpha = solved.T()
}

// pooledLikelihood is likelihood for a process of several columns.
func (f *fitting) pooledLikelihood(grad []float64) float64 {
	p := f.process
	likelihood := -0.5 * float64(p.x.Rows) * math.Log(p.pooled.scale)
	for h := range p.x.Rows {
		likelihood -= math.Log(p.factor.At(h, h))
	}
	clear(grad)
	p.gradient(f.workspace).store(grad)
	floats.Scale(p.pooled.evidence, grad)
	return p.pooled.evidence * likelihood
}
