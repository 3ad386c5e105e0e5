package inverse

import "github.com/paretogen/paretogen/moea"

// A scale maps minimised objectives to the front's range.
type scale struct{ ideal, span []float64 }

// newScale takes the front's range or, where it has none, that of all points.
func newScale(front, all []*moea.Point) scale {
	own, whole := NewProjection(moea.Objectives(front)), NewProjection(moea.Objectives(all))
	s := scale{ideal: own.Ideal, span: difference(own.Nadir, own.Ideal)}
	for i, span := range difference(whole.Nadir, whole.Ideal) {
		if whole.flat(i) {
			s.span[i] = 1
		} else if own.flat(i) || s.span[i] < 1e-15*span {
			s.span[i] = span
		}
	}
	return s
}

func (s scale) of(i int, f float64) float64 { return (f - s.ideal[i]) / s.span[i] }

func (s scale) all(f []float64) []float64 { return s.into(make([]float64, len(f)), f) }

func (s scale) into(z, f []float64) []float64 {
	for i, v := range f {
		z[i] = s.of(i, v)
	}
	return z
}

// values reverses all.
func (s scale) values(z []float64) []float64 {
	f := make([]float64, len(z))
	for i, v := range z {
		f[i] = s.ideal[i] + v*s.span[i]
	}
	return f
}
