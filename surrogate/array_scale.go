package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// An arrayScale is what an array is learned on: its values as they are, or their exponentials.
//
// A curve in decibels, or any other logarithm, has a deep notch wherever the quantity behind it passes zero. No process can follow those, but it can follow that quantity.
type arrayScale struct {
	// rate is the factor in the exponent, or 0.
	rate float64
	// origin holds for each element the value whose exponential is 1. No other that is known has a greater one.
	origin []float64
	// floor is the least exponential that is known. A draw stops there, since one below zero would have no logarithm.
	floor float64
}

func newArrayScale(arrays [][]float64, rate float64) arrayScale {
	if rate == 0 {
		return arrayScale{}
	}
	s := arrayScale{rate: rate, origin: slices.Clone(arrays[0])}
	for _, array := range arrays {
		for i, v := range array {
			if rate*v > rate*s.origin[i] {
				s.origin[i] = v
			}
		}
	}
	deepest := 0.0
	for _, array := range arrays {
		for i, v := range array {
			deepest = min(deepest, rate*(v-s.origin[i]))
		}
	}
	s.floor = max(math.Exp(deepest), leastRest)
	return s
}

func (s arrayScale) latent(array []float64) []float64 {
	if s.rate == 0 {
		return array
	}
	latent := make([]float64, len(array))
	for i, v := range array {
		latent[i] = s.rate * (v - s.origin[i])
	}
	linalg.Exp(latent, latent)
	return latent
}

// restore turns a latent array into its values.
func (s arrayScale) restore(array []float64) {
	if s.rate == 0 {
		return
	}
	linalg.Clamp(array, s.floor, math.Inf(1))
	linalg.Log(array)
	linalg.Blend(array, 0, 1/s.rate, array, nil, nil)
	linalg.Axpy(1, s.origin, array)
}

// pull turns the slopes in an array's values into those in its latent ones.
func (s arrayScale) pull(slopes, array []float64) {
	const rounding = 1e-9
	for i, origin := range s.origin {
		if slopes[i] == 0 {
			continue
		}
		if latent := math.Exp(s.rate * (array[i] - origin)); latent > s.floor*(1+rounding) {
			slopes[i] /= s.rate * latent
		} else {
			slopes[i] = 0
		}
	}
}

// The values as they are give way only to errors that are smaller by plainLead, on a logarithmic scale, and any other scale in use by keptLead.
const plainLead, keptLead = 0.1, 0.03

// bestRate returns the rate on which a process's kernel has the least held-out errors, in the arrays' own unit. It tries some that suit their spread.
func bestRate(process *gp.Columns, arrays [][]float64, current float64) (float64, error) {
	sample := sampleOf(arrays)
	variances := lists.Map(linalg.FromRows(sample).T().ToRows(), func(values []float64) float64 { return stat.Variance(values, nil) })
	spread := math.Sqrt(stat.Mean(variances, nil))
	if !(spread > 0) {
		return current, nil
	}
	rates := []float64{0, current}
	for _, steepness := range []float64{0.5, 1, 2} {
		rates = append(rates, steepness/spread, -steepness/spread)
	}
	scales := lists.Map(rates, func(rate float64) arrayScale { return newArrayScale(sample, rate) })
	held, err := process.LeaveOneOutOf(linalg.FromRows(lists.Map(sample, func(array []float64) []float64 {
		return slices.Concat(lists.Map(scales, func(s arrayScale) []float64 { return s.latent(array) })...)
	})))
	if err != nil {
		return 0, err
	}

	// As for a formula, the later half of the designs judges, and the errors count by their logarithms. Those of elements that never vary are all alike.
	losses := make([]float64, len(rates))
	losses[0], losses[1] = -plainLead, -keptLead
	width, from := len(sample[0]), len(sample)/2
	for h := from; h < len(sample); h++ {
		for k, s := range scales {
			expected := held.Row(h)[k*width:][:width]
			s.restore(expected)
			for i, v := range sample[h] {
				losses[k] += math.Log(math.Abs(expected[i]-v)+leastRest*spread) / float64(width*(len(sample)-from))
			}
		}
	}
	return rates[slices.Index(losses, slices.Min(losses))], nil
}
