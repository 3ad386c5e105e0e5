package gp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lbfgs"
)

// searchGroups is search for a smooth kernel without bends or a warp, whose inputs have one length in each group.
// It returns the hyperparameters with a value for each input. Those that it keeps do not depend on the groups' sizes.
func (f *fitting) searchGroups(ctx context.Context, ends []int, start Hyper, steps int) []float64 {
	d := f.process.x.Cols
	group := func(list []float64, g int) []float64 {
		if g == 0 {
			return list[:ends[0]]
		}
		return list[ends[g-1]:ends[g]]
	}
	// A group's length is counted in the usual distance between two rows. A long one makes the model nearly linear in that group.
	variances := make([]float64, d)
	for j, column := range f.process.given.T().ToRows() {
		variances[j] = stat.PopVariance(column, nil)
	}
	priors := slices.Clone(f.beliefs[:scalars])
	// Such outputs are mostly sums over their inputs, which a warp would spoil.
	priors[atWidth].mean, priors[atWidth].lower = priors[atWidth].upper, priors[atWidth].upper
	for range ends {
		priors = append(priors, belief{count: 1, mean: math.Log(3), sd: 2, lower: math.Log(0.1), upper: math.Log(1e3)})
	}
	unpack := func(theta []float64) []float64 {
		whole := append(slices.Clone(theta[:scalars]), make([]float64, smoothLists*d)...)
		for g := range ends {
			usual := math.Sqrt(2*floats.Sum(group(variances, g))) + 1e-9
			floats.AddConst(theta[scalars+g]+math.Log(usual), group(whole[scalars+d:], g))
		}
		return whole
	}
	theta, lower, upper := spread(priors)
	if len(start.Grouped) == len(theta) {
		copy(theta, start.Grouped)
		f.hyper.rescale(theta, start, lower, upper)
	}
	problem := lbfgs.Problem{Lower: lower, Upper: upper, MaxStep: 1, Tolerance: 0.05, Func: func(theta, grad []float64) float64 {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		slopes := make([]float64, scalars+smoothLists*d)
		likelihood := f.likelihood(unpack(theta), slopes)
		copy(grad, slopes[:scalars])
		for g := range ends {
			grad[scalars+g] = floats.Sum(group(slopes[scalars+d:], g))
		}
		return negated(likelihood+logPrior(priors, theta, grad), grad)
	}}
	if steps > 0 {
		problem.Minimize(theta, steps)
	}
	f.hyper.Grouped = theta
	return unpack(theta)
}
