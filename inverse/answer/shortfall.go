package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// wideGap is the width, in typical spacings of the front, from which a gap may be a break.
const wideGap = 4

// shortfall says why an answer is far from the wish. It says nothing if the miss is no
// more than the spacing of the front or the error bars explain, or if the wish is beaten.
func (a *Advisor) shortfall(g goal, c *candidate) string {
	miss, short := 0.0, 0.0
	for i, off := range g.offset(c.z) {
		miss += math.Pow(max(math.Abs(off)-2*c.sd[i], 0), 2)
		short += math.Pow(max(off-2*c.sd[i], 0), 2)
	}
	switch {
	case math.Sqrt(miss) > max(a.spacing, 0.01) && a.inGap(g):
		return "the wanted values lie in a gap of the front; this is the closest attainable design"
	case math.Sqrt(short) <= max(1.5*a.spacing, 0.03):
		return ""
	case g.limited:
		return "the wanted values are beyond reach within the limits; this is the closest attainable design"
	}
	return "the wanted values are beyond reach; this is the closest attainable design"
}

// inGap reports whether the wish lies between two distant designs of the front that have none between them.
func (a *Advisor) inGap(g goal) bool {
	offsets := lists.Map(a.sample, func(p *moea.Point) []float64 { return g.offset(a.scale.All(p.F)) })
	wish := make([]float64, len(g.Wish))
	near := offsets[lists.Nearest(offsets, wish, 1)[0]]
	opposite := slices.DeleteFunc(slices.Clone(offsets), func(o []float64) bool { return linalg.Dot(o, near) >= 0 })
	if len(opposite) == 0 {
		return false
	}
	far := opposite[lists.Nearest(opposite, wish, 1)[0]]
	width := linalg.Dist(near, far)
	middle := linalg.Between(near, far, 0.5)
	return width > wideGap*a.spacing && math.Sqrt(linalg.LeastSqDist(offsets, middle)) > 0.4*width
}

// offset leads from the wish to z, in the objectives that count.
func (g goal) offset(z []float64) []float64 {
	return lists.Map(linalg.Sub(z, g.Wish), func(off float64) float64 {
		if math.IsNaN(off) {
			return 0
		}
		return off
	})
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}
