package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A shield keeps outliers, which would drown all other values, from the models. It is
// a guess, so it bears only on what they learn, and never on what was measured.
type shield struct {
	// Screened counts among its penalties the bad outliers that the front has no use for.
	Screened
	// usual holds the range that each output is clipped to.
	usual [][2]float64
}

// outlierGap is the width of the gap below values that vary.
const outlierGap = 100

func newShield(archive *moea.Archive) shield {
	problem := archive.Problem()
	unbounded := [][2]float64{{math.Inf(-1), math.Inf(1)}}
	s := shield{Screen(archive), slices.Repeat(unbounded, len(problem.Objectives)+len(problem.Limits()))}
	for _, t := range tailsOf(problem) {
		fence := t.outlierFence(archive.Space(), s.Sound)
		bad := lists.Keep(t.beyond(s.Sound, fence), t.bad)
		// A bad value that buys a place on the front is a trade-off, and is learned as it is.
		if len(bad) > 0 && slices.ContainsFunc(t.beyond(moea.Best(s.Sound), fence), t.bad) {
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
func (t tail) outlierFence(space *moea.Space, points []*moea.Point) float64 {
	fences := t.fences(points, outlierGap)
	// Most of the designs that no search chose are outliers only if they are very far out.
	if sample := moea.Unsteered(points); len(fences) > 0 && 2*len(t.beyond(sample, fences[0])) > len(sample) {
		fences = t.fences(points, outlierGap*outlierGap)
	}
	for _, fence := range fences {
		far := t.beyond(points, fence)
		varying := len(slices.Compact(t.sorted(far))) > 1
		if !varying || !slices.ContainsFunc(discrete(space), func(j int) bool { return decides([]int{j}, points, far) }) {
			return fence
		}
	}
	return math.Inf(1)
}

// clip brings an outlier, such as the safety factor of a part without load, to the usual range.
func (s shield) clip(output int, value float64) float64 {
	return min(max(value, s.usual[output][0]), s.usual[output][1])
}
