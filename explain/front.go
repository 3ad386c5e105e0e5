package explain

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Shared says that eight in ten of the front's designs have a variable from Low to High, which
// is a small part of its range. For a choice, both are its index.
type Shared struct {
	Variable  moea.Variable
	Low, High float64
}

// A Bound is one that a variable presses on, so that a wider range may give a better front.
type Bound struct {
	Variable string
	Upper    bool
	Value    float64
	// Designs counts those of the front that are at it.
	Designs int
}

// A Step leads from the best-balanced design of the front to the one that gains
// a tenth of the front's range in one objective, at the least cost in the others.
type Step struct {
	Objective string
	From, To  moea.Solution
}

const (
	// narrow and atBound are shares of a variable's range, and stride one of an objective's.
	narrow, atBound, stride = 0.15, 0.01, 0.1
	// fewDesigns share much by chance.
	fewDesigns = 5
)

// valuesOf returns a variable's values in the designs that have it, in order.
func valuesOf(v moea.Variable, j int, designs []moea.Solution) (values []float64) {
	for _, s := range designs {
		if !v.Absent(s.X) {
			values = append(values, s.X[j])
		}
	}
	slices.Sort(values)
	return values
}

func shared(archive *moea.Archive) (all []Shared) {
	front := archive.Front()
	for j, v := range archive.Problem().Variables {
		values := valuesOf(v, j, front)
		if len(values) < fewDesigns || 10*len(values) < 9*len(front) || v.Levels() == 1 || v.Given {
			continue
		}
		most := (8*len(values) + 9) / 10
		width := func(from int) float64 { return v.Place(values[from+most-1]) - v.Place(values[from]) }
		if from := lists.Lowest(len(values)-most+1, 1, width)[0]; width(from) == 0 || width(from) < narrow && v.Ordered() {
			all = append(all, Shared{v, values[from], values[from+most-1]})
		}
	}
	return all
}

// Pressed returns the bounds at which a third or more of the front's designs lie. It fits no model.
func Pressed(archive *moea.Archive) (bounds []Bound) {
	front := archive.Front()
	for j, v := range archive.Problem().Variables {
		if v.Given || !v.Ordered() || v.Levels() < 3 { // any value of a switch is at a bound
			continue
		}
		for k, end := range []float64{v.Min, v.Nearest(v.Max)} {
			at := lists.Keep(valuesOf(v, j, front), func(x float64) bool { return math.Abs(v.Place(x)-v.Place(end)) <= atBound })
			if len(at) > 0 && 3*len(at) >= len(front) {
				bounds = append(bounds, Bound{v.Name, k == 1, end, len(at)})
			}
		}
	}
	return bounds
}

func steps(archive *moea.Archive) (all []Step) {
	problem, front := archive.Problem(), archive.Front()
	if len(front) < 2 || len(problem.Conditions()) > 0 {
		return nil
	}
	scale := moea.NewScale(problem, moea.Best(archive.Points()), archive.Points())
	z := lists.Map(front, func(s moea.Solution) []float64 { return scale.All(problem.Minimized(s.F)) })
	from := lists.Lowest(len(z), 1, func(h int) float64 { return slices.Max(z[h]) })[0]
	for i, o := range problem.Objectives {
		cost := func(h int) float64 {
			if z[h][i] > z[from][i]-stride {
				return math.Inf(1)
			}
			return slices.Max(linalg.Sub(z[h], z[from]))
		}
		if to := lists.Lowest(len(z), 1, cost)[0]; !math.IsInf(cost(to), 1) {
			all = append(all, Step{o.Name, front[from], front[to]})
		}
	}
	return all
}
