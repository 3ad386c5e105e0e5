package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A layout turns points into rows. A variable that was fixed after some were evaluated still gets a column, since they differ in it.
type layout struct {
	space *moea.Space
	fixed []int
	// The offsets of each such variable span from low, over width.
	low, width []float64
}

func newLayout(space *moea.Space, points []*moea.Point) layout {
	l := layout{space: space}
	if points = lists.Keep(points, func(p *moea.Point) bool { return p.Off != nil }); len(points) == 0 {
		return l
	}
	for j := range space.Dim() {
		var low, high float64
		for _, p := range points {
			low, high = min(low, p.Off[j]), max(high, p.Off[j])
		}
		if high > low {
			l.fixed, l.low, l.width = append(l.fixed, j), append(l.low, low), append(l.width, high-low)
		}
	}
	return l
}

// pad returns the columns of the fixed variables, for offsets that are nil in a valid design.
func (l layout) pad(off []float64) (columns []float64) {
	for k, j := range l.fixed {
		if columns = append(columns, -l.low[k]/l.width[k]); off != nil {
			columns[k] += off[j] / l.width[k]
		}
	}
	return columns
}

func (l layout) row(p *moea.Point) []float64 { return append(l.space.Features(p.U), l.pad(p.Off)...) }

// lenders returns at most n of the evaluations that have an output but lack another. A solver
// that breaks down in one output may print nonsense for the next, so outliers are left out.
func (s *Surrogate) lenders(partial []*moea.Point, output, n int) []*moea.Point {
	partial = lists.Keep(partial, func(p *moea.Point) bool { return !math.IsNaN(p.Output(output)) })
	if len(partial) == 0 {
		return nil
	}
	all := slices.Concat(s.screened.Sound, partial)
	low := -tail{output: output, side: -1}.outlierFence(s.space, all)
	high := tail{output: output, side: 1}.outlierFence(s.space, all)
	return lists.Evenly(lists.Keep(partial, func(p *moea.Point) bool { return low <= p.Output(output) && p.Output(output) <= high }), n)
}
