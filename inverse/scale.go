package inverse

import (
	"slices"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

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
	return s.withoutStragglers(front)
}

const (
	// A straggler gains less than steepest times what it gives up, against some other design.
	steepest = 0.05
	// A span is kept exact unless stragglers stretch it by this factor.
	stretched = 1.3
	// leastFront is the size below which a front cannot tell its stragglers from its ends.
	leastFront = 20
)

// withoutStragglers narrows the spans that poor designs stretch: those that are on
// the front only because they win by a hair in one objective. A single one would
// make a whole objective count for nothing in every answer.
func (s scale) withoutStragglers(front []*moea.Point) scale {
	if len(front) < leastFront {
		return s
	}
	// Trade-offs are measured against the bulk of the front, which stragglers do not move.
	bulk, values := scale{s.ideal, slices.Clone(s.span)}, make([]float64, len(front))
	for i := range bulk.span {
		for h, p := range front {
			values[h] = p.F[i] - s.ideal[i]
		}
		slices.Sort(values)
		if most := values[len(values)*9/10]; most > 1e-6*s.span[i] {
			bulk.span[i] = most
		}
	}
	mixed := make([][]float64, len(front))
	for h, p := range front {
		z, sum := bulk.all(p.F), 0.0
		for _, v := range z {
			sum += v
		}
		for i, v := range z {
			z[i] += steepest * (sum - v)
		}
		mixed[h] = z
	}
	for i, nadir := range NewProjection(moea.Objectives(moea.Pick(front, pareto.NonDominated(mixed)))).Nadir {
		if span := max(nadir-s.ideal[i], bulk.span[i]); s.span[i] > stretched*span {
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
