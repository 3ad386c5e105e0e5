package inverse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
)

// GP is the inverse Gaussian process (Tan, 2024, section 4.1.2): one process per
// variable, from preference to value, with a squared-exponential kernel.
//
// The thesis climbs the likelihood, which often ends in the optimum that calls
// everything noise. Here each variable takes the likeliest pair from a grid of
// lengths and noise levels, so that one factorisation serves all variables.
// Fitting costs O(n³ + n² d). The zero value is ready to fit.
type GP struct {
	w         linalg.Matrix
	mean      []float64
	groups    []gpGroup
	residuals linalg.Matrix
}

var (
	_ VarianceModel = (*GP)(nil)
	_ HeldOutModel  = (*GP)(nil)
)

// A gpGroup holds the variables that chose the same length and noise.
type gpGroup struct {
	length, noise float64 // noise is a share of the signal variance
	variables     []int
	signal        []float64     // each variable's signal variance
	alpha         linalg.Matrix // one row per variable
	inverseFactor linalg.Matrix
}

// constantBelow is the deviation under which a variable is predicted as a constant.
const constantBelow = 1e-9

// Fit implements Model.
func (m *GP) Fit(ctx context.Context, data Dataset) error {
	*m = GP{}
	if err := data.Validate(); err != nil {
		return err
	}
	fitted := GP{w: linalg.FromRows(data.W)}
	targets := linalg.FromRows(data.X).T()
	var varying []int
	for j := range targets.Rows {
		mean, sd := stat.PopMeanStdDev(targets.Row(j), nil)
		fitted.mean = append(fitted.mean, mean)
		for h := range targets.Cols {
			targets.Row(j)[h] -= mean
		}
		if sd >= constantBelow {
			varying = append(varying, j)
		}
	}
	distances := linalg.New(fitted.w.Rows, fitted.w.Rows)
	linalg.SqDists(distances, fitted.w, fitted.w)
	groups, err := chooseGroups(ctx, distances, targets, varying)
	if err != nil {
		return err
	}
	fitted.residuals = linalg.New(targets.Cols, targets.Rows)
	for _, group := range groups {
		if err := group.condition(distances, targets, fitted.residuals); err != nil {
			return err
		}
		fitted.groups = append(fitted.groups, group)
	}
	*m = fitted
	return nil
}

// chooseGroups gives each varying variable its likeliest length and noise.
func chooseGroups(ctx context.Context, distances, targets linalg.Matrix, varying []int) ([]gpGroup, error) {
	n := distances.Rows
	var grid []gpGroup
	best, choice := make([]float64, targets.Rows), make([]int, targets.Rows)
	kernel, factor, inverse, fits := linalg.New(n, n), linalg.New(n, n), linalg.New(n, n), make([]float64, targets.Rows)
	for length := 0.025; length < 4 && len(varying) > 0; length *= math.Sqrt2 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		copy(kernel.Data, distances.Data)
		squaredExponential(kernel, length)
		for _, noise := range []float64{1e-9, 1e-6, 1e-4, 1e-2, 0.1, 1, 10} {
			copy(factor.Data, kernel.Data)
			if !factorize(factor, noise) {
				continue
			}
			linalg.InvertLower(inverse, factor)
			linalg.RowNormsLower(fits, targets, inverse)
			halfLogDet := 0.0
			for h := range n {
				halfLogDet += math.Log(factor.At(h, h))
			}
			for _, j := range varying {
				// The log likelihood at the best signal variance, less a constant.
				if l := -0.5*float64(n)*math.Log(fits[j]) - halfLogDet; len(grid) == 0 || l > best[j] {
					best[j], choice[j] = l, len(grid)
				}
			}
			grid = append(grid, gpGroup{length: length, noise: noise})
		}
	}
	if len(grid) == 0 && len(varying) > 0 {
		return nil, gp.ErrSingular
	}
	for _, j := range varying {
		grid[choice[j]].variables = append(grid[choice[j]].variables, j)
	}
	var groups []gpGroup
	for _, group := range grid {
		if len(group.variables) > 0 {
			groups = append(groups, group)
		}
	}
	return groups, nil
}

// squaredExponential turns squared distances into correlations, in place.
func squaredExponential(k linalg.Matrix, length float64) {
	rate := -0.5 / (length * length)
	for i := range k.Data {
		k.Data[i] *= rate
	}
	linalg.Exp(k.Data, k.Data)
}

// factorize adds noise to the diagonal of k and replaces k by its Cholesky factor.
func factorize(k linalg.Matrix, noise float64) bool {
	for h := range k.Rows {
		k.Set(h, h, 1+noise)
	}
	return linalg.Cholesky(k)
}

// condition solves for the group's weights and fills in its leave-one-out residuals.
func (g *gpGroup) condition(distances, targets, residuals linalg.Matrix) error {
	n := distances.Rows
	factor, inverse := distances.Clone(), linalg.New(n, n)
	squaredExponential(factor, g.length)
	if !factorize(factor, g.noise) {
		return gp.ErrSingular
	}
	linalg.InverseFromCholesky(inverse, factor)
	g.inverseFactor, g.alpha = linalg.New(n, n), linalg.New(len(g.variables), n)
	linalg.InvertLower(g.inverseFactor, factor)
	for v, j := range g.variables {
		alpha := g.alpha.Row(v)
		copy(alpha, targets.Row(j))
		linalg.SolveCholesky(factor, alpha)
		g.signal = append(g.signal, linalg.Dot(alpha, targets.Row(j))/float64(n))
		for h := range n {
			residuals.Set(h, j, alpha[h]/inverse.At(h, h))
		}
	}
	return nil
}

// eachGroup calls use with each group's correlations between the queries and the training rows.
func (m *GP) eachGroup(w [][]float64, use func(g *gpGroup, k linalg.Matrix)) error {
	if m.mean == nil {
		return ErrNotFitted
	}
	if err := CheckRows(w, len(w), m.w.Cols); err != nil || len(w) == 0 {
		return err
	}
	distances, k := linalg.New(len(w), m.w.Rows), linalg.New(len(w), m.w.Rows)
	linalg.SqDists(distances, linalg.FromRows(w), m.w)
	for i := range m.groups {
		if g := &m.groups[i]; i == 0 || g.length != m.groups[i-1].length {
			copy(k.Data, distances.Data)
			squaredExponential(k, g.length)
		}
		use(&m.groups[i], k)
	}
	return nil
}

// Predict implements Model.
func (m *GP) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	x := linalg.New(len(w), len(m.mean))
	for q := range w {
		copy(x.Row(q), m.mean)
	}
	var offsets linalg.Matrix
	err := m.eachGroup(w, func(g *gpGroup, k linalg.Matrix) {
		offsets.Resize(len(w), len(g.variables))
		linalg.MulT(offsets, k, g.alpha)
		for q := range w {
			for v, j := range g.variables {
				x.Set(q, j, min(max(m.mean[j]+offsets.At(q, v), 0), 1))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return x.ToRows(), nil
}

// Variance implements VarianceModel. It includes the noise.
func (m *GP) Variance(_ context.Context, w [][]float64) ([][]float64, error) {
	variance, explained := linalg.New(len(w), len(m.mean)), make([]float64, len(w))
	err := m.eachGroup(w, func(g *gpGroup, k linalg.Matrix) {
		linalg.RowNormsLower(explained, k, g.inverseFactor)
		for q := range w {
			for v, j := range g.variables {
				variance.Set(q, j, g.signal[v]*(max(1-explained[q], 0)+g.noise))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return variance.ToRows(), nil
}

// Residuals implements HeldOutModel, by leaving out one row at a time.
func (m *GP) Residuals(context.Context) ([][]float64, error) {
	if m.mean == nil {
		return nil, ErrNotFitted
	}
	return m.residuals.Clone().ToRows(), nil
}
