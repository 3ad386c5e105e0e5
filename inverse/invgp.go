package inverse

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
)

// GP is the inverse Gaussian process (Tan, 2024, section 4.1.2): one process per
// variable, from preference to value.
//
// The thesis climbs the likelihood of a squared-exponential kernel, which often ends
// in the optimum that calls everything noise. Here each variable takes the likeliest
// from a grid of lengths and noise levels, so that one factorisation serves all
// variables. A full fit also tries Matérn kernels, which suit sets with kinks.
// Fitting costs O(n³ + n² d). The zero value is ready to fit.
type GP struct {
	w      linalg.Matrix
	mean   []float64
	groups []gpGroup // a constant variable is in none
}

var (
	_ VarianceModel = (*GP)(nil)
	_ HeldOutModel  = (*GP)(nil)
)

// constantBelow is the deviation under which a variable is predicted as a constant.
const constantBelow = 1e-9

// A gpGrid lists the settings to try, and rates them.
type gpGrid struct {
	kernels []gpKernel
	noises  []float64
	// rate returns a score for each row of targets, the higher the better, or nil if the
	// setting is unusable. It may overwrite scratch, which has the size of correlations.
	rate func(scratch, correlations, targets linalg.Matrix, noise float64) []float64
}

func likelihoodGrid(quick bool) gpGrid {
	grid := gpGrid{noises: []float64{1e-9, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 1, 10}, rate: profileLikelihoods}
	add := func(shape kernelShape, shortest, longest, ratio float64) {
		for length := shortest; length <= longest; length *= ratio {
			grid.kernels = append(grid.kernels, gpKernel{shape, length})
		}
	}
	if quick {
		grid.noises = []float64{1e-7, 1e-4, 1e-2, 0.1, 1, 10}
		add(squaredExponential, 0.035, 3, 2)
		add(matern52, 0.15, 2, 3)
		return grid
	}
	add(squaredExponential, 0.025, 4, math.Sqrt2)
	add(matern52, 0.05, 7, 2)
	add(matern32, 0.07, 5, 2)
	return grid
}

// refinedGrid rates by the sizes of the held-out errors. The likelihood would take one kink, or a corner
// at which a variable stops mattering, for noise everywhere.
func refinedGrid() gpGrid {
	return gpGrid{
		kernels: []gpKernel{
			{squaredExponential, 0.2}, {squaredExponential, 0.4}, {squaredExponential, 0.8},
			{matern52, 0.1}, {matern52, 0.4}, {matern52, 1.6},
			{matern32, 0.1}, {matern32, 0.4}, {matern32, 1.6},
		},
		noises: []float64{1e-9, 1e-6, 1e-4, 1e-2, 1},
		rate:   heldOutScores(math.Abs),
	}
}

// profileLikelihoods returns each target's log likelihood at its best signal variance, less a constant.
func profileLikelihoods(factor, correlations, targets linalg.Matrix, noise float64) []float64 {
	if !factorize(factor, correlations, noise) {
		return nil
	}
	penalty := halfLogDet(factor)
	scores := misfits(factor, targets)
	for v, misfit := range scores {
		scores[v] = -0.5*float64(factor.Rows)*math.Log(misfit) - penalty
	}
	return scores
}

// Fit implements Model.
func (m *GP) Fit(ctx context.Context, data Dataset) error {
	if data.Noise > 0 {
		return m.fitGroups(ctx, data, func(_, _ linalg.Matrix, varying []int) ([]gpGroup, error) {
			return stiffGroups(data.Noise, varying), nil
		})
	}
	grid := likelihoodGrid(data.Quick)
	if data.Refined {
		grid = refinedGrid()
	}
	return m.fit(ctx, data, func(linalg.Matrix) gpGrid { return grid })
}

// stiffGroups gives all variables one long kernel, for designs with some noise. Left to its likelihood, a
// model would follow the bumps that its own offspring hand back to it, and keep them for good.
func stiffGroups(noise float64, variables []int) []gpGroup {
	// The length is about twice that of a front, and signal the deviation that a variable is expected to have over it.
	const length, signal = 2, 0.5
	// The noise's share of the variance has a bound, or the first, wide steps would flatten the model to a constant.
	const leastShare, mostShare = 1e-8, 0.01
	if len(variables) == 0 {
		return nil
	}
	share := min(max(noise*noise/(signal*signal), leastShare), mostShare)
	return []gpGroup{{gpSetting: gpSetting{gpKernel{matern52, length}, share}, variables: variables}}
}

// fit takes its settings from the grid that suits the squared distances between the rows.
func (m *GP) fit(ctx context.Context, data Dataset, grid func(distances linalg.Matrix) gpGrid) error {
	return m.fitGroups(ctx, data, func(distances, targets linalg.Matrix, varying []int) ([]gpGroup, error) {
		return grid(distances).choose(ctx, distances, targets, varying)
	})
}

func (m *GP) fitGroups(ctx context.Context, data Dataset, choose func(distances, targets linalg.Matrix, varying []int) ([]gpGroup, error)) error {
	*m = GP{}
	if err := cmp.Or(ctx.Err(), data.Validate()); err != nil {
		return err
	}
	w, targets := linalg.FromRows(data.W), linalg.FromRows(data.X).T()
	means := make([]float64, targets.Rows)
	var varying []int
	for j := range means {
		row := targets.Row(j)
		means[j] = stat.Mean(row, nil)
		floats.AddConst(-means[j], row)
		if math.Sqrt(linalg.Dot(row, row)/float64(len(row))) >= constantBelow {
			varying = append(varying, j)
		}
	}
	distances := squaredDistances(w, w)
	groups, err := choose(distances, rowsOf(targets, varying), varying)
	if err != nil {
		return err
	}
	err = parallel.For(len(groups), func(i int) error {
		return groups[i].condition(groups[i].correlations(distances), rowsOf(targets, groups[i].variables))
	})
	if err == nil {
		*m = GP{w: w, mean: means, groups: groups}
	}
	return err
}

// choose groups the variables, whose values are the rows of targets, by their best setting.
func (grid gpGrid) choose(ctx context.Context, distances, targets linalg.Matrix, variables []int) ([]gpGroup, error) {
	if len(variables) == 0 {
		return nil, nil
	}
	levels := len(grid.noises)
	scores, groups := make([][]float64, len(grid.kernels)*levels), make([]gpGroup, len(grid.kernels)*levels)
	err := parallel.For(len(grid.kernels), func(k int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		correlations, scratch := grid.kernels[k].correlations(distances), linalg.New(distances.Rows, distances.Rows)
		for i, noise := range grid.noises {
			groups[k*levels+i].gpSetting = gpSetting{grid.kernels[k], noise}
			scores[k*levels+i] = grid.rate(scratch, correlations, targets, noise)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for v, j := range variables {
		best := -1
		for i, score := range scores {
			if score != nil && (best < 0 || score[v] > scores[best][v]) {
				best = i
			}
		}
		if best < 0 {
			return nil, gp.ErrSingular
		}
		groups[best].variables = append(groups[best].variables, j)
	}
	return slices.DeleteFunc(groups, func(g gpGroup) bool { return len(g.variables) == 0 }), nil
}

// eachGroup calls use with each group's correlations between the queries and the training rows.
func (m *GP) eachGroup(w [][]float64, use func(g *gpGroup, k linalg.Matrix)) error {
	if m.mean == nil {
		return ErrNotFitted
	}
	if err := CheckRows(w, len(w), m.w.Cols); err != nil || len(w) == 0 {
		return err
	}
	distances := squaredDistances(linalg.FromRows(w), m.w)
	var k linalg.Matrix
	for i := range m.groups {
		if i == 0 || m.groups[i].gpKernel != m.groups[i-1].gpKernel {
			k = m.groups[i].correlations(distances)
		}
		use(&m.groups[i], k)
	}
	return nil
}

// unclipped returns the posterior means, which may leave [0, 1].
func (m *GP) unclipped(w [][]float64) (linalg.Matrix, error) {
	x := linalg.New(len(w), len(m.mean))
	for q := range w {
		copy(x.Row(q), m.mean)
	}
	return x, m.eachGroup(w, func(g *gpGroup, k linalg.Matrix) {
		offsets := g.offsets(k)
		for q := range w {
			for v, j := range g.variables {
				x.Set(q, j, m.mean[j]+offsets.At(q, v))
			}
		}
	})
}

// intoBox clips the designs to [0, 1], in place, and returns their rows.
func intoBox(x linalg.Matrix) [][]float64 {
	for i, v := range x.Data {
		x.Data[i] = min(max(v, 0), 1)
	}
	return x.ToRows()
}

// Predict implements Model.
func (m *GP) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	x, err := m.unclipped(w)
	if err != nil {
		return nil, err
	}
	return intoBox(x), nil
}

// Variance implements VarianceModel. It includes the noise.
func (m *GP) Variance(_ context.Context, w [][]float64) ([][]float64, error) {
	variance := linalg.New(len(w), len(m.mean))
	err := m.eachGroup(w, func(g *gpGroup, k linalg.Matrix) {
		for q, share := range g.doubt(k) {
			for v, j := range g.variables {
				variance.Set(q, j, g.signal[v]*share)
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
	residuals := linalg.New(m.w.Rows, len(m.mean))
	for _, g := range m.groups {
		for v, j := range g.variables {
			for h := range residuals.Rows {
				residuals.Set(h, j, g.residual(v, h))
			}
		}
	}
	return residuals.ToRows(), nil
}
