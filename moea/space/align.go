package space

import (
	"math"
	"slices"
)

const (
	// singlePrecision is the relative error of a value that has been a float32, as in many tools' tables.
	singlePrecision = 1.0 / (1 << 23)
	// cancellation is the error of a sum such as 0.1+0.2-0.3, as a part of the larger bound.
	cancellation = 1e-14
	// mostForgiven caps rounding error, as a part of a step or else of the range.
	mostForgiven = 1e-3
)

// Align returns the bound, step or whole number that x misses only by rounding
// error, such as 0.3 for 0.30000000000000004. Any other value is returned as it is.
func (v Variable) Align(x float64) float64 {
	if v.Kind == Categorical {
		return x
	}
	nearest := v.Nearest(x)
	spacing := v.Max - v.Min
	if levels := v.Levels(); finite(levels) && levels > 1 {
		k := min(max(math.Floor(v.rank(x)), 0), levels-2)
		spacing = v.Level(k+1) - v.Level(k)
	}
	slack := singlePrecision * math.Abs(nearest)
	if !v.Log {
		slack += cancellation * max(-v.Min, v.Max)
	}
	if spacing > 0 {
		slack = min(slack, mostForgiven*spacing)
	}
	if math.Abs(x-nearest) <= slack {
		return nearest
	}
	return x
}

// Align returns a copy of a design from elsewhere, with [Variable.Align] applied to each value.
func (d Domain) Align(x []float64) []float64 {
	x = slices.Clone(x)
	for j := range min(len(x), len(d.Variables)) {
		x[j] = d.Variables[j].Align(x[j])
	}
	return x
}
