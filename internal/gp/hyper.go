package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
)

// Hyper holds a fit's hyperparameters, for the next fit to start from.
type Hyper struct {
	// Forms holds those of each form of the kernel, Chosen says which is in use, and Smooth which is the best smooth one.
	Forms          [formCount][]float64
	Chosen, Smooth Form
	// Grouped takes their place if the inputs come in groups: the scalars, and a length for each group.
	Grouped []float64 `json:",omitempty"`
	// Low and Span are the bulk of the values that they refer to.
	Low, Span float64
	// Searches counts the fits that have taken steps.
	Searches int
}

// A Form is a kind of kernel. A tied one has the same values for every input, and so is kept as that kernel of one input.
type Form int

// The forms, in the order in which they are searched.
const (
	tiedSmooth Form = iota
	freeSmooth
	tiedDetailed
	freeDetailed
	formCount
)

func (f Form) smooth() bool { return f <= freeSmooth }
func (f Form) tied() bool   { return f == tiedSmooth || f == tiedDetailed }

// pack returns the part of a free, detailed vector for d inputs that the form has.
func (f Form) pack(theta []float64, d int) []float64 {
	if f.smooth() {
		theta = theta[:scalars+smoothLists*d]
	}
	if f.tied() {
		return tie(theta, d, 1)
	}
	return slices.Clone(theta)
}

// unpack returns the form's vector with a value for each of d inputs.
func (f Form) unpack(theta []float64, d int) []float64 {
	if !f.tied() {
		return theta
	}
	whole := slices.Clone(theta[:scalars])
	for _, v := range theta[scalars:] {
		whole = append(whole, slices.Repeat([]float64{v}, d)...)
	}
	return whole
}

// tie returns the mean of each list of a vector for d inputs, times a factor.
func tie(theta []float64, d int, factor float64) []float64 {
	tied := slices.Clone(theta[:scalars])
	for list := range slices.Chunk(theta[scalars:], d) {
		tied = append(tied, factor*stat.Mean(list, nil))
	}
	return tied
}

// Suits reports whether these are the hyperparameters of a fit to d inputs.
func (h *Hyper) Suits(d int) bool {
	if d == 0 || min(h.Chosen, h.Smooth) < 0 || max(h.Chosen, h.Smooth) >= formCount {
		return false
	}
	whole := make([]float64, scalars+detailedLists*d)
	for form := range formCount {
		if len(h.Forms[form]) != len(form.pack(whole, d)) {
			return false
		}
	}
	return true
}

// resume takes over an earlier fit's hyperparameters.
func (h *Hyper) resume(start Hyper, lower, upper []float64) {
	h.Chosen, h.Smooth, h.Searches = start.Chosen, start.Smooth, start.Searches
	for form, theta := range h.Forms {
		copy(theta, start.Forms[form])
		h.rescale(theta, start, lower, upper)
	}
}

// rescale moves an earlier fit's warp to the present bulk of the values.
func (h *Hyper) rescale(theta []float64, start Hyper, lower, upper []float64) {
	if start.Low == h.Low && start.Span == h.Span {
		return // not even rounding may change a model that is restored
	}
	theta[atCentre] = (theta[atCentre]/centreUnit*start.Span + start.Low - h.Low) / h.Span * centreUnit
	theta[atWidth] += math.Log(start.Span / h.Span)
	for i := range scalars {
		theta[i] = min(max(theta[i], lower[i]), upper[i])
	}
}

// A form's hyperparameters are one vector: five scalars, then Bend, Length, Weight, Detail
// and Reach with one value per input. That of a smooth kernel ends after Length.
// All are logarithms but the warp's centre. They suit values whose bulk is [0, 1].
const (
	atSignal = iota
	atNoise
	atScatter
	atCentre
	atWidth
	scalars
)

// The number of lists with one value per input.
const smoothLists, detailedLists = 2, 5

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

// beliefs returns the priors for d inputs and these values, whose bulk is [0, 1].
func beliefs(d int, values []float64) []belief {
	median := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
	whole := slices.Max(values) - slices.Min(values)
	logs := func(count int, typical, sd, lower, upper, scatter float64) belief {
		return belief{count, math.Log(typical), sd, math.Log(lower), math.Log(upper), scatter}
	}
	// Distances in the box grow as the root of d, and so should lengths (Hvarfner, Hellsten and Nardi, 2024).
	diagonal := math.Sqrt(float64(d))
	return []belief{
		logs(1, 1, 3, 1e-4, 1e3, 0),                                          // signal
		logs(1, 1e-4, 4, 1e-7, 1, 0),                                         // noise
		logs(1, 1e-2, 4, 1e-9, 1e3, 0),                                       // scatter
		{1, median * centreUnit, centreUnit, -centreUnit, 2 * centreUnit, 0}, // the warp's centre
		logs(1, 1, 1, 1e-3, 10*whole, 0),                                     // the warp's width
		{d, 0, 1, -6, 6, 0.5},                                                // bend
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
			mean = append(mean, b.mean)
			lower = append(lower, b.lower)
			upper = append(upper, b.upper)
		}
	}
	return mean, lower, upper
}

// logPrior returns the log density of theta, less a constant, and adds its gradient to grad.
func logPrior(beliefs []belief, theta, grad []float64) (density float64) {
	for ; len(theta) > 0; beliefs = beliefs[1:] {
		b := beliefs[0]
		average := stat.Mean(theta[:b.count], nil)
		z := (average - b.mean) / b.sd
		density -= z * z / 2
		for j, v := range theta[:b.count] {
			grad[j] -= z / b.sd / float64(b.count)
			if b.count > 1 {
				stray := (v - average) / b.scatter
				density -= stray * stray / 2
				grad[j] -= stray / b.scatter
			}
		}
		theta, grad = theta[b.count:], grad[b.count:]
	}
	return density
}

// The bias is doubt about the fitted level. The smooth form, which has many points for each input, needs little.
const smoothBias, detailedBias = 0.01, 1

// kernelOf returns the kernel of d inputs that theta describes.
func kernelOf(theta []float64, d int) Kernel {
	values := make([]float64, len(theta))
	linalg.Exp(values, theta)
	lists := slices.Collect(slices.Chunk(values[scalars:], d))
	k := Kernel{Bias: smoothBias, Signal: values[atSignal], Noise: values[atNoise], Scatter: values[atScatter], Bend: slices.Clone(theta[scalars : scalars+d]), Length: lists[1]}
	if len(lists) > smoothLists {
		k.Bias, k.Weight, k.Detail, k.Reach = detailedBias, lists[2], lists[3], lists[4]
	}
	return k
}
