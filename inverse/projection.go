package inverse

import "slices"

// A Projection gives each point of a front a preference w: its objectives,
// scaled to the front's range, projected onto the plane where they sum to 1
// (Tan, 2024, section 3.2).
//
// A small w[i] means good in objective i. With more than two objectives, w[i] may be negative.
type Projection struct {
	// Ideal and Nadir are the best and worst value of each minimised objective.
	Ideal, Nadir []float64
}

// NewProjection returns the projection of a non-empty front of minimised objectives.
func NewProjection(front [][]float64) Projection {
	p := Projection{Ideal: slices.Clone(front[0]), Nadir: slices.Clone(front[0])}
	for _, f := range front {
		for i, v := range f {
			p.Ideal[i], p.Nadir[i] = min(p.Ideal[i], v), max(p.Nadir[i], v)
		}
	}
	return p
}

// flat reports whether objective i varies by no more than rounding does.
func (p Projection) flat(i int) bool {
	return p.Nadir[i]-p.Ideal[i] <= 1e-12*max(p.Nadir[i], -p.Ideal[i])
}

// Scale returns f with the ideal at 0 and the nadir at 1. An objective that is
// constant on the front becomes 0.
func (p Projection) Scale(f []float64) []float64 {
	z := make([]float64, len(f))
	for i, v := range f {
		if !p.flat(i) {
			z[i] = (v - p.Ideal[i]) / (p.Nadir[i] - p.Ideal[i])
		}
	}
	return z
}

// Preference returns the w of the objective values f.
func (p Projection) Preference(f []float64) []float64 {
	w := p.Scale(f)
	excess := -1.0
	for _, z := range w {
		excess += z
	}
	for i := range w {
		w[i] -= excess / float64(len(w))
	}
	return w
}
