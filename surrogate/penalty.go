package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Screened holds an archive's successful evaluations, apart from those that count as failures. Both are in order of ID.
type Screened struct {
	Sound, Penalties []*moea.Point
}

// Screen sets apart the evaluations that have a plain code in place of a result: a number such as 1e30, or a cap.
// It alone decides what leaves the front and the answers, so any value that may be real stays. No model has a say in it.
func Screen(archive *moea.Archive) Screened {
	s := Screened{Sound: archive.Points()}
	for _, t := range tailsOf(archive.Problem()) {
		if !slices.ContainsFunc(s.Sound, t.bad) {
			continue
		}
		s.setApart(lists.Keep(t.astronomical(s.Sound), t.bad))
		s.setApart(lists.Keep(t.capped(archive.Space(), s.Sound), t.bad))
	}
	return s
}

// Penalized reports whether the evaluation with an ID is among the Penalties.
func (s Screened) Penalized(id int) bool {
	_, found := slices.BinarySearchFunc(s.Penalties, id, func(p *moea.Point, id int) int { return p.ID - id })
	return found
}

// Judge returns an evaluation as it counts: a penalty is a failure.
func (s Screened) Judge(solution moea.Solution) moea.Solution {
	if s.Penalized(solution.ID) {
		solution.Status, solution.Error = moea.Failed, PenaltyError
		solution.F, solution.G = nil, nil
	}
	return solution
}

// setApart moves some sound points to the penalties, unless that would leave no design that the problem allows.
func (s *Screened) setApart(points []*moea.Point) {
	if len(points) == 0 {
		return
	}
	after := Screened{Penalties: slices.Concat(s.Penalties, points)}
	slices.SortFunc(after.Penalties, func(p, q *moea.Point) int { return p.ID - q.ID })
	after.Sound = lists.Keep(s.Sound, func(p *moea.Point) bool { return !after.Penalized(p.ID) })
	if slices.ContainsFunc(after.Sound, func(p *moea.Point) bool { return !p.Outside }) {
		*s = after
	}
}

// astronomical returns the points whose values are a solver's infinity: huge, and beyond all comparison with the others.
func (t tail) astronomical(points []*moea.Point) []*moea.Point {
	const huge, factor = 1e20, 1e6
	if len(t.beyond(points, huge/2)) == 0 {
		return nil // which spares the sort
	}
	values := t.sorted(points)
	for k := 1; k < len(values); k++ {
		if values[k] >= huge && values[k] > factor*math.Abs(values[k-1]) {
			return t.beyond(points, values[k-1])
		}
	}
	return nil
}

// capGap is the width of the gap below a cap. It is modest, since a measurement does not repeat exactly.
const capGap = 20

// capped returns the points that share one far value, where nothing but a cap explains that they do.
func (t tail) capped(space *moea.Space, points []*moea.Point) []*moea.Point {
	fences := t.fences(points, capGap)
	if len(fences) == 0 {
		return nil
	}
	far := t.beyond(points, fences[len(fences)-1])
	shared := func(j int) bool {
		return !slices.ContainsFunc(far, func(p *moea.Point) bool { return p.U[j] != far[0].U[j] })
	}
	switch {
	case len(slices.Compact(t.sorted(far))) > 1:
	case 2*len(slices.Compact(t.sorted(points))) < len(points)-len(far): // the other values repeat too, as those of a tariff do
	case slices.ContainsFunc(space.Free(), shared): // the output may depend on that variable alone
	case decides(discrete(space), points, far):
	default:
		return far
	}
	return nil
}
