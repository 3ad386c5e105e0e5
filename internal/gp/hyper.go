package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
)

// The hyperparameters are one vector: four scalars, then Length, Weight, Detail
// and Reach with one value per input. All are logarithms but the warp's centre.
// They suit outputs scaled to [0, 1].
const (
	atSignal = iota
	atNoise
	atCentre
	atWidth
	scalars
)

// centreUnit stretches the centre so that a step in it matters about as much as one in a logarithm.
const centreUnit = 10

// A belief is the range and the normal prior of one hyperparameter, or of one per input.
type belief struct {
	count                  int
	mean, sd, lower, upper float64
	// scatter, for one per input, is how far they stray from their own average,
	// to which mean and sd then apply. So inputs lend each other evidence.
	scatter float64
}

// beliefs returns the priors for d inputs and these values, which are scaled to [0, 1].
func beliefs(d int, values []float64) []belief {
	median := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
	logs := func(count int, typical, sd, lower, upper, scatter float64) belief {
		return belief{count, math.Log(typical), sd, math.Log(lower), math.Log(upper), scatter}
	}
	// Distances in the box grow as the root of d, and so should lengths (Hvarfner, Hellsten and Nardi, 2024).
	diagonal := math.Sqrt(float64(d))
	return []belief{
		logs(1, 1, 3, 1e-4, 1e3, 0),                                          // signal
		logs(1, 1e-4, 4, 1e-7, 1, 0),                                         // noise
		{1, median * centreUnit, centreUnit, -centreUnit, 2 * centreUnit, 0}, // the warp's centre
		logs(1, 1, 1, 1e-3, 10, 0),                                           // the warp's width
		logs(d, 0.5*diagonal, 1.5, 0.03, 1e3, 1.5),                           // length
		logs(d, 0.5/float64(d), 3, 1e-7, 1e3, 1.5),                           // weight
		logs(d, 0.5, 1.5, 0.02, 10, 0.5),                                     // detail
		logs(d, 1.5*diagonal, 1.5, 0.1, 1e3, 1.5),                            // reach
	}
}

// spread returns the prior means and the bounds, one per hyperparameter.
func spread(beliefs []belief) (mean, lower, upper []float64) {
	for _, b := range beliefs {
		for range b.count {
			mean, lower, upper = append(mean, b.mean), append(lower, b.lower), append(upper, b.upper)
		}
	}
	return mean, lower, upper
}

// logPrior returns the log density of theta, less a constant, and adds its gradient to grad.
func logPrior(beliefs []belief, theta, grad []float64) (density float64) {
	for _, b := range beliefs {
		average := stat.Mean(theta[:b.count], nil)
		z := (average - b.mean) / b.sd
		density -= z * z / 2
		for j, v := range theta[:b.count] {
			if grad[j] -= z / b.sd / float64(b.count); b.count > 1 {
				stray := (v - average) / b.scatter
				density -= stray * stray / 2
				grad[j] -= stray / b.scatter
			}
		}
		theta, grad = theta[b.count:], grad[b.count:]
	}
	return density
}

func kernelOf(theta []float64) Kernel {
	values := make([]float64, len(theta))
	linalg.Exp(values, theta)
	lists := slices.Collect(slices.Chunk(values[scalars:], (len(values)-scalars)/4))
	return Kernel{Bias: 1, Signal: values[atSignal], Noise: values[atNoise], Length: lists[0], Weight: lists[1], Detail: lists[2], Reach: lists[3]}
}
