package inverse

import (
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/linalg"
)

// wideGap is the width, in typical spacings of the front, from which a gap may be a break.
const wideGap = 4

// shortfall says why an answer is far from the wish. It says nothing if the miss is no
// more than the spacing of the front or the error bars explain, or if the wish is beaten.
func (a *Advisor) shortfall(g goal, c *contender) string {
	miss, short := 0.0, 0.0
	for i, w := range g.weight {
		off := c.z[i] - g.wish[i]
		miss += w * math.Pow(max(math.Abs(off)-2*c.sd[i], 0), 2)
		short += w * math.Pow(max(off-2*c.sd[i], 0), 2)
	}
	switch {
	case math.Sqrt(miss) > max(a.spacing, 0.01) && a.inGap(g):
		return "the wish lies in a gap of the front; this is the closest attainable design"
	case math.Sqrt(short) <= max(1.5*a.spacing, 0.03):
		return ""
	case g.limited:
		return "the wish is beyond reach within the limits; this is the closest attainable design"
	}
	return "the wish is beyond reach; this is the closest attainable design"
}

// inGap reports whether the wish lies between two distant designs of the front that have none between them.
func (a *Advisor) inGap(g goal) bool {
	// offsets lead from the wish to the front, in the objectives that count.
	offsets := make([][]float64, len(a.sample))
	for h, p := range a.sample {
		offsets[h] = difference(a.scale.all(p.F), g.wish)
		for i, w := range g.weight {
			offsets[h][i] *= w
		}
	}
	wish := make([]float64, len(g.wish))
	near := offsets[closestRows(offsets, wish, 1)[0]]
	opposite := slices.DeleteFunc(slices.Clone(offsets), func(o []float64) bool { return linalg.Dot(o, near) >= 0 })
	if len(opposite) == 0 {
		return false
	}
	far := opposite[closestRows(opposite, wish, 1)[0]]
	width, middle := distance(near, far), between(near, far, 0.5)
	return width > wideGap*a.spacing && math.Sqrt(leastSquare(offsets, middle)) > 0.4*width
}

// between returns the point that lies a share of the way from x to y.
func between(x, y []float64, share float64) []float64 {
	point := slices.Clone(x)
	linalg.Axpy(share, difference(y, x), point)
	return point
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}
