package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Screened holds an archive's successful evaluations, apart from those that count as failures. Both are in order of ID.
type Screened struct {
	Sound, Penalties []*moea.Point
	// rising holds the sound values of each output that has a model, by its position. Sorting them is much of a long run's work, so it is done once.
	rising map[int][]float64
}

// Screen sets apart the evaluations that have a plain code in place of a result: a number such as 1e30, or a cap.
// It alone decides what leaves the front and the answers, so any value that may be real stays. No model has a say in it.
func Screen(archive *moea.Archive) Screened {
	s := Screened{Sound: archive.Points(), rising: map[int][]float64{}}
	tails := tailsOf(archive.Problem())
	for _, t := range tails {
		if t.side > 0 {
			s.rising[t.output] = t.of(s.Sound).values
		}
	}
	for _, t := range tails {
		if !slices.ContainsFunc(s.Sound, t.bad) {
			continue
		}
		s.setApart(lists.Keep(s.ordered(t).astronomical(), t.bad))
		s.setApart(lists.Keep(s.ordered(t).capped(archive.Space()), t.bad))
	}
	return s
}

// ordered returns a tail of the sound points.
func (s Screened) ordered(t tail) ordered {
	values := s.rising[t.output]
	if t.side < 0 {
		values = floats.ScaleTo(make([]float64, len(values)), -1, values)
		slices.Reverse(values)
	}
	return ordered{t, s.Sound, values}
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
	after := Screened{Penalties: slices.Concat(s.Penalties, points), rising: map[int][]float64{}}
	slices.SortFunc(after.Penalties, func(p, q *moea.Point) int { return p.ID - q.ID })
	after.Sound = lists.Keep(s.Sound, func(p *moea.Point) bool { return !after.Penalized(p.ID) })
	if !slices.ContainsFunc(after.Sound, func(p *moea.Point) bool { return !p.Outside }) {
		return
	}
	for output := range s.rising {
		after.rising[output] = tail{output: output, side: 1}.of(after.Sound).values
	}
	*s = after
}

// astronomical returns the points whose values are a solver's infinity: huge, and beyond all comparison with the others.
func (t ordered) astronomical() []*moea.Point {
	const huge, factor = 1e20, 1e6
	for k := 1; k < len(t.values); k++ {
		if t.values[k] >= huge && t.values[k] > factor*math.Abs(t.values[k-1]) {
			return t.beyond(t.values[k-1])
		}
	}
	return nil
}

// capGap is the width of the gap below a cap. It is modest, since a measurement does not repeat exactly.
const capGap = 20

// capped returns the points that share one far value, where nothing but a cap explains that they do.
func (t ordered) capped(space *moea.Space) []*moea.Point {
	fences := t.fences(capGap)
	if len(fences) == 0 {
		return nil
	}
	far := t.beyond(fences[len(fences)-1])
	shared := func(j int) bool {
		return !slices.ContainsFunc(far, func(p *moea.Point) bool { return p.U[j] != far[0].U[j] })
	}
	switch {
	case len(t.of(far).distinct()) > 1:
	case 2*len(t.distinct()) < len(t.points)-len(far): // the other values repeat too, as those of a tariff do
	case slices.ContainsFunc(space.Free(), shared): // the output may depend on that variable alone
	case decides(discrete(space), t.points, far):
	default:
		return far
	}
	return nil
}
