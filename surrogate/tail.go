package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A tail is one end of an output's values: the high one if side is 1, and the low one if it is -1.
type tail struct {
	output int
	side   float64
	limit  *moea.Constraint // nil for an objective
}

// tailsOf returns both ends of each number that has a model. Any other formula is what the user says that it is.
func tailsOf(problem moea.Problem) (tails []tail) {
	modelled := modelledNames(problem)
	for i, o := range problem.Objectives {
		if slices.Contains(modelled, o.Name) {
			tails = append(tails, tail{i, 1, nil}, tail{i, -1, nil})
		}
	}
	for k, limit := range problem.Limits() {
		if i := len(problem.Objectives) + k; slices.Contains(modelled, limit.Name) {
			tails = append(tails, tail{i, 1, &limit}, tail{i, -1, &limit})
		}
	}
	return tails
}

func (t tail) value(p *moea.Point) float64 { return t.side * p.Output(t.output) }

// bad reports whether a point at this end is the worse for it.
func (t tail) bad(p *moea.Point) bool {
	if t.limit == nil {
		return t.side > 0
	}
	return t.limit.Violation(p.Output(t.output)) > 0
}

// ordered is a tail of some points.
type ordered struct {
	tail
	points []*moea.Point
	// values holds theirs, times the side, in rising order. Read them only.
	values []float64
}

func (t tail) of(points []*moea.Point) ordered {
	values := lists.Map(points, t.value)
	slices.Sort(values)
	return ordered{t, points, values}
}

// distinct returns the values without their repeats.
func (t ordered) distinct() []float64 { return slices.Compact(slices.Clone(t.values)) }

func (t ordered) beyond(fence float64) []*moea.Point {
	if len(t.values) == 0 || t.values[len(t.values)-1] <= fence {
		return nil
	}
	return lists.Keep(t.points, func(p *moea.Point) bool { return t.value(p) > fence })
}

// fences returns the value before each gap that is width times as wide as the upper half of the values before it.
func (t ordered) fences(width float64) (fences []float64) {
	const fewest = 5
	// Only distinct values count: a search piles its designs on one value, which says nothing of the spread.
	values := t.distinct()
	for k := fewest; k < len(values); k++ {
		median, quartile, top := values[(k-1)/2], values[(k-1)*3/4], values[k-1]
		// The heavier the others' tail, the wider a gap in it may be by chance. No chance makes the last value repeat.
		weight := (top - median) / (quartile - median)
		if k == len(values)-1 && t.values[len(t.values)-2] == values[k] {
			weight = 1
		}
		if (values[k]-median)/(top-median) < max(width, weight*weight) {
			continue
		}
		// What a search has converged on is narrow, so the designs that it did not choose must show the gap too.
		usual := lists.Keep(t.of(moea.Unsteered(t.points)).values, func(v float64) bool { return v <= top })
		rounding := max(math.Abs(values[0]), math.Abs(top)) < 1e-9*min(math.Abs(values[k]), 1)
		if len(usual) > 0 && values[k]-median >= capGap*(top-usual[len(usual)/2]) && !rounding {
			fences = append(fences, top)
		}
	}
	return fences
}

// discrete returns the variables that are choices, or have so few values that each may be a case of its own.
func discrete(space *moea.Space) []int {
	const few = 32
	return lists.Keep(space.Free(), func(j int) bool { return !space.Ordered(j) || space.Levels(j) <= few })
}

// decides reports whether the values of some variables tell a group from the other points, as a costly material does.
func decides(variables []int, points, group []*moea.Point) bool {
	key := func(p *moea.Point) moea.DesignKey { return moea.KeyOf(lists.Pick(p.U, variables)) }
	keys := map[moea.DesignKey]bool{}
	for _, p := range group {
		keys[key(p)] = true
	}
	return len(lists.Keep(points, func(p *moea.Point) bool { return keys[key(p)] })) == len(group)
}
