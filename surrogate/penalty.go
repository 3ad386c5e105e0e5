package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Screened holds an archive's successful evaluations, apart from those for which the simulator reported
// a penalty or a cap in place of a result. Such a value says no more than a failure does, and would
// drown all others in a model of its output.
type Screened struct {
	Sound, Penalties []*moea.Point
	// usual holds the range of each output's values, without the outliers.
	usual [][2]float64
}

// A group of outlying values lies beyond a gap that is so many times as wide as the upper
// half of the others. A constant needs less, since nothing that is measured repeats exactly.
const varyingGap, constantGap = 100, 20

// Screen finds the penalties: the outliers of an objective on its bad side, and those of a constraint that break it.
func Screen(archive *moea.Archive) Screened {
	problem, points := archive.Problem(), archive.Points()
	s, m := Screened{Sound: points}, len(problem.Objectives)
	limits := problem.Limits()
	for i, name := range slices.Concat(problem.ObjectiveNames(), moea.Problem{Constraints: limits}.ConstraintNames()) {
		if problem.Formula(name) != nil { // which is what the user says that it is
			s.usual = append(s.usual, [2]float64{math.Inf(-1), math.Inf(1)})
			continue
		}
		log := i < m && problem.Objectives[i].Log == moea.AlwaysLog
		usual := [2]float64{-fence(archive.Space(), s.Sound, i, -1, log), fence(archive.Space(), s.Sound, i, 1, log)}
		if s.usual = append(s.usual, usual); math.IsInf(usual[0], 0) && math.IsInf(usual[1], 0) {
			continue
		}
		penalized := func(p *moea.Point) bool {
			v := p.Output(i)
			if i < m {
				return v > usual[1]
			}
			return v != s.clip(i, v) && limits[i-m].Violation(v) > 0
		}
		if sound := lists.Keep(s.Sound, func(p *moea.Point) bool { return !penalized(p) }); slices.ContainsFunc(sound, func(p *moea.Point) bool { return !p.Outside }) {
			s.Sound, s.Penalties = sound, append(s.Penalties, lists.Keep(s.Sound, penalized)...)
		}
	}
	slices.SortFunc(s.Penalties, func(p, q *moea.Point) int { return p.ID - q.ID })
	return s
}

// Penalized reports whether the evaluation with an ID is among the Penalties.
func (s Screened) Penalized(id int) bool {
	_, found := slices.BinarySearchFunc(s.Penalties, id, func(p *moea.Point, id int) int { return p.ID - id })
	return found
}

// clip brings an outlier that is no penalty, such as the safety factor of a part without load, to the usual range.
func (s Screened) clip(output int, value float64) float64 {
	return min(max(value, s.usual[output][0]), s.usual[output][1])
}

// fence returns the highest value of an output, times side, that is no outlier. It is +Inf if there are none.
func fence(space *moea.Space, points []*moea.Point, output int, side float64, log bool) float64 {
	value := func(p *moea.Point) float64 { return side * p.Output(output) }
	// Only distinct values count below a gap: a search piles its designs on one value, which says nothing of the spread.
	all := lists.Map(points, value)
	slices.Sort(all)
	values := slices.Compact(slices.Clone(all))
	const fewest = 5
	for k := fewest; k < len(values); k++ {
		median, quartile, top := values[(k-1)/2], values[(k-1)*3/4], values[k-1]
		gap := (values[k] - median) / (top - median)
		if gap < constantGap {
			continue
		}
		// The heavier the others' tail, the wider a gap in it may be by chance.
		tail := (top - median) / (quartile - median)
		first, _ := slices.BinarySearch(all, values[k])
		constant := k == len(values)-1 && first < len(all)-1
		switch outlier := func(p *moea.Point) bool { return value(p) > top }; {
		case gap < tail*tail, values[k]-median < constantGap*(top-usualBelow(points, value, top)):
		case constant:
			return top
		case gap < varyingGap || log && top*values[k] > 0 && math.Abs(math.Log(values[k]/top)) < math.Log(1e6):
		case !rareAtFirst(points, outlier, gap), followsAChoice(space, points, outlier):
		case max(math.Abs(values[0]), math.Abs(top)) < 1e-9*min(math.Abs(values[k]), 1): // the others are zero but for rounding
		default:
			return top
		}
	}
	return math.Inf(1)
}

// usualBelow returns the median of the values up to top that no search chose. A search that ends on
// a limit piles its values there, so that any beyond the limit would otherwise seem far out.
func usualBelow(points []*moea.Point, value func(*moea.Point) float64, top float64) float64 {
	values := lists.Keep(lists.Map(moea.Unsteered(points), value), func(v float64) bool { return v <= top })
	if slices.Sort(values); len(values) == 0 {
		return top
	}
	return values[len(values)/2]
}

// rareAtFirst reports whether varying outliers are a minority of the earliest points that no search chose, or else are very far out.
// Otherwise the others may be what the search has converged on.
func rareAtFirst(points []*moea.Point, outlier func(*moea.Point) bool, gap float64) bool {
	early := moea.Unsteered(points)
	early = early[:min(len(early), 20)]
	count := len(lists.Keep(early, outlier))
	return 2*count <= len(early) || gap >= varyingGap*varyingGap && count <= len(early)-3
}

// followsAChoice reports whether the outliers are just the designs with some choices, such as a costly material.
func followsAChoice(space *moea.Space, points []*moea.Point, outlier func(*moea.Point) bool) bool {
	return slices.ContainsFunc(space.Free(), func(j int) bool {
		sides := map[float64]bool{}
		return !space.Ordered(j) && !slices.ContainsFunc(points, func(p *moea.Point) bool {
			side, seen := sides[p.U[j]]
			sides[p.U[j]] = outlier(p)
			return seen && side != outlier(p)
		})
	})
}
