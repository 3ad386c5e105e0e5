package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// fenced keeps outliers, which would drown all other values, from the models. It is
// a guess, so it bears only on what they learn, and never on what was measured.
type fenced struct {
	// Screened counts among its penalties the bad outliers that the front has no use for.
	Screened
	// usual holds the range that each output is clipped to.
	usual [][2]float64
}

// outlierGap is the width of the gap below values that vary.
const outlierGap = 100

func newFences(archive *moea.Archive) fenced {
	problem := archive.Problem()
	unbounded := [][2]float64{{math.Inf(-1), math.Inf(1)}}
	s := fenced{Screen(archive), slices.Repeat(unbounded, len(problem.Objectives)+len(problem.Limits()))}
	for _, t := range tailsOf(problem) {
		all := s.ordered(t)
		fence := all.outlierFence(archive.Space())
		bad := lists.Keep(all.beyond(fence), t.bad)
		// A bad value that buys a place on the front is a trade-off, and is learned as it is.
		if len(bad) > 0 && slices.ContainsFunc(t.of(moea.Best(s.Sound)).beyond(fence), t.bad) {
			continue
		}
		s.setApart(bad)
		if t.side > 0 {
			s.usual[t.output][1] = fence
		} else {
			s.usual[t.output][0] = -fence
		}
	}
	return s
}

// outlierFence returns the last value that is no outlier. It is +Inf if there are none.
func (t ordered) outlierFence(space *moea.Space) float64 {
	fences := t.fences(outlierGap)
	if len(fences) == 0 {
		return math.Inf(1)
	}
	// Most of the designs that no search chose are outliers only if they are very far out.
	if sample := moea.Unsteered(t.points); 2*len(t.of(sample).beyond(fences[0])) > len(sample) {
		fences = t.fences(outlierGap * outlierGap)
	}
	for _, fence := range fences {
		far := t.beyond(fence)
		varying := len(t.of(far).distinct()) > 1
		if !varying || !slices.ContainsFunc(discrete(space), func(j int) bool { return decides([]int{j}, t.points, far) }) {
			return fence
		}
	}
	return math.Inf(1)
}

// partial returns the evaluations that gave only some outputs. A solver that breaks
// down in one output may print nonsense for the next, so those with an outlier are left out.
func (s fenced) partial(archive *moea.Archive) []*moea.Point {
	partial := archive.Partial()
	for _, t := range tailsOf(archive.Problem()) {
		having := lists.Keep(partial, func(p *moea.Point) bool { return !math.IsNaN(t.value(p)) })
		if len(having) > 0 {
			fence := t.of(slices.Concat(s.Sound, having)).outlierFence(archive.Space())
			partial = lists.Keep(partial, func(p *moea.Point) bool { return !(t.value(p) > fence) })
		}
	}
	return partial
}
