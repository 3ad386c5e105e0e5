package nsga

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/paretogen/paretogen/moea"
)

// A frame is what NSGA-III's normalisation remembers of all feasible points so far.
//
// It has the safeguards of Blank, Deb and Roy (2019). Their thresholds are
// absolute; here they are shares of each objective's span on the front, so that
// the objectives' units make no difference.
type frame struct {
	Ideal, Worst []float64
	// Extremes holds, for each objective, the point nearest to its axis.
	Extremes [][]float64
	// Span is the latest distance from the ideal to the nadir.
	Span []float64
}

const (
	// onAxis is the share of a span below which a point counts as lying on an
	// axis. Without it, a badly converged point exactly on the axis would win.
	onAxis = 1e-3
	// offAxisWeight is the penalty for leaving the axis in the search for its extreme point.
	offAxisWeight = 1e6
	// collapsed is the share of an objective's whole range below which a span is unusable.
	collapsed = 1e-9
)

// update takes in a generation, whose first front is feasible, and returns the
// positive span by which to divide each objective.
func (f *frame) update(candidates, first []*moea.Point) []float64 {
	m := len(first[0].F)
	if len(f.Ideal) != m {
		*f = frame{Ideal: slices.Clone(first[0].F), Worst: slices.Clone(first[0].F)}
	}
	feasible := slices.DeleteFunc(slices.Clone(candidates), func(p *moea.Point) bool { return p.Violation > 0 })
	for _, p := range feasible {
		for i, v := range p.F {
			f.Ideal[i], f.Worst[i] = min(f.Ideal[i], v), max(f.Worst[i], v)
		}
	}
	if f.Span == nil {
		f.Span = f.widen(f.reach(first), feasible)
	}
	f.findExtremes(append(f.Extremes, moea.Objectives(first)...))
	span := f.intercepts()
	if span == nil {
		span = f.reach(first)
	}
	f.Span = f.widen(span, feasible)
	return f.Span
}

// reach returns how far the points extend from the ideal in each objective.
func (f *frame) reach(points []*moea.Point) []float64 {
	span := make([]float64, len(f.Ideal))
	for _, p := range points {
		for i, v := range p.F {
			span[i] = max(span[i], v-f.Ideal[i])
		}
	}
	return span
}

// widen replaces collapsed spans by the population's, or by 1 for a constant objective.
func (f *frame) widen(span []float64, population []*moea.Point) []float64 {
	whole := f.reach(population)
	for i := range span {
		if span[i] <= collapsed*whole[i] {
			span[i] = whole[i]
		}
		if span[i] == 0 {
			span[i] = 1
		}
	}
	return span
}

// findExtremes takes for each axis the first point with the least weighted maximum.
func (f *frame) findExtremes(points [][]float64) {
	m := len(f.Ideal)
	f.Extremes = make([][]float64, m)
	least, t := make([]float64, m), make([]float64, m)
	for _, point := range points {
		// Of the penalties for leaving an axis, only the largest two can decide a score.
		var largest, second float64
		along := -1
		for i, v := range point {
			if t[i] = (v - f.Ideal[i]) / f.Span[i]; t[i] < onAxis {
				continue
			}
			if penalty := t[i] * offAxisWeight; penalty > largest {
				largest, second, along = penalty, largest, i
			} else if penalty > second {
				second = penalty
			}
		}
		for axis, own := range t {
			score := largest
			if axis == along {
				score = second
			}
			if own > score {
				score = own
			}
			if score < least[axis] || f.Extremes[axis] == nil {
				least[axis], f.Extremes[axis] = score, point
			}
		}
	}
}

// intercepts returns where the plane through the extremes meets each axis, or
// nil if there is no such plane or it leans the wrong way.
func (f *frame) intercepts() []float64 {
	m := len(f.Ideal)
	extremes, ones := mat.NewDense(m, m, nil), mat.NewVecDense(m, nil)
	for axis, point := range f.Extremes {
		ones.SetVec(axis, 1)
		for i, v := range point {
			extremes.Set(axis, i, (v-f.Ideal[i])/f.Span[i])
		}
	}
	var normal mat.VecDense
	if normal.SolveVec(extremes, ones) != nil {
		return nil
	}
	span := make([]float64, m)
	for i := range span {
		intercept := 1 / normal.AtVec(i)
		if !(intercept > 1e-6) || math.IsInf(intercept, 1) {
			return nil
		}
		span[i] = min(intercept*f.Span[i], f.Worst[i]-f.Ideal[i])
	}
	return span
}
