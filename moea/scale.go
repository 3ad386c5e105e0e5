package moea

import (
	"math"
	"slices"
)

// A Scale maps minimised objectives to a front's range, with its best values at 0 and its worst at 1.
// An objective whose values span many decades is mapped by ratios.
type Scale struct {
	// Ideal and Nadir are the best and the worst value of each minimised objective.
	Ideal, Nadir []float64
	// knees is nil, or holds for each objective the size from which ratios count. 0 is for none.
	knees []float64
}

// NewScale returns the scale of a front, among all the points that are known. They
// show which objectives go by ratios, and give a range to one that is constant on the front.
func NewScale(problem Problem, front, all []*Point) Scale {
	var s Scale
	for i, o := range problem.Objectives {
		if knee := Knee(all, i, o.Log); knee > 0 {
			s.knees = append(append(s.knees, make([]float64, i-len(s.knees))...), knee)
		}
	}
	whole := s.Over(Objectives(all))
	s = s.Over(Objectives(front))
	for i := range s.Ideal {
		switch width := whole.Nadir[i] - whole.Ideal[i]; {
		case whole.flat(i):
			s.Nadir[i] = s.Ideal[i] + max(math.Abs(s.Ideal[i]), 1)
		case s.flat(i) || !s.ByRatios(i) && s.Nadir[i]-s.Ideal[i] < 1e-15*width:
			s.Nadir[i] = s.Ideal[i] + width
			if s.ByRatios(i) {
				s.Nadir[i] = whole.Value(i, whole.Of(i, s.Ideal[i])+1)
			}
		}
	}
	return s
}

// Over returns the same kind of scale for the range of some minimised objectives. The zero Scale's is linear.
func (s Scale) Over(values [][]float64) Scale {
	s.Ideal, s.Nadir = slices.Clone(values[0]), slices.Clone(values[0])
	for _, f := range values {
		for i, v := range f {
			s.Ideal[i] = min(s.Ideal[i], v)
			s.Nadir[i] = max(s.Nadir[i], v)
		}
	}
	return s
}

// ByRatios reports whether equal steps in an objective are equal ratios.
func (s Scale) ByRatios(i int) bool { return i < len(s.knees) && s.knees[i] > 0 }

// flat reports whether an objective varies by no more than rounding does. It is then always mapped to 0.
func (s Scale) flat(i int) bool { return s.Nadir[i]-s.Ideal[i] <= 1e-12*max(s.Nadir[i], -s.Ideal[i]) }

// warp is like a logarithm, but also takes zero and either sign.
func (s Scale) warp(i int, f float64) float64 {
	if s.ByRatios(i) {
		return math.Asinh(f / s.knees[i])
	}
	return f
}

func (s Scale) span(i int) float64 { return s.warp(i, s.Nadir[i]) - s.warp(i, s.Ideal[i]) }

// Of maps one minimised objective.
func (s Scale) Of(i int, f float64) float64 {
	if s.flat(i) {
		return 0
	}
	return (s.warp(i, f) - s.warp(i, s.Ideal[i])) / s.span(i)
}

// Slope returns the derivative of Of.
func (s Scale) Slope(i int, f float64) float64 {
	switch {
	case s.flat(i):
		return 0
	case s.ByRatios(i):
		return 1 / (math.Hypot(f, s.knees[i]) * s.span(i))
	}
	return 1 / s.span(i)
}

// Value reverses Of.
func (s Scale) Value(i int, z float64) float64 {
	f := s.warp(i, s.Ideal[i]) + z*s.span(i)
	if s.ByRatios(i) {
		return s.knees[i] * math.Sinh(f)
	}
	return f
}

// All maps every objective.
func (s Scale) All(f []float64) []float64 {
	z := make([]float64, len(f))
	for i, v := range f {
		z[i] = s.Of(i, v)
	}
	return z
}

// Values reverses All.
func (s Scale) Values(z []float64) []float64 {
	f := make([]float64, len(z))
	for i, v := range z {
		f[i] = s.Value(i, v)
	}
	return f
}
