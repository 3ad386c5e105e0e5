package inverse

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// penaltyGap is how many times the range of an output's other values a penalty lies beyond them.
const penaltyGap = 100

// SplitPenalized sets apart the points for which the simulator reported a penalty,
// such as 1e30, in place of a result. Such a value would drown all others in a
// model of its output, and says no more than a failure does.
//
// A penalty is an output's highest or lowest value, if it is repeated exactly, lies
// far from all others, and no point that has it is among the best.
func SplitPenalized(points []*moea.Point) (sound, penalized []*moea.Point) {
	if len(points) == 0 {
		return nil, nil
	}
	sound = points
	m := len(points[0].F)
	for i := range m + len(points[0].G) {
		for _, side := range []float64{1, -1} {
			value := func(p *moea.Point) float64 {
				if i < m {
					return side * p.F[i]
				}
				return side * p.G[i-m]
			}
			top, found := isolatedTop(sound, value)
			has := func(p *moea.Point) bool { return value(p) == top }
			if !found || slices.ContainsFunc(moea.Best(sound), has) {
				continue
			}
			for _, p := range sound {
				if has(p) {
					penalized = append(penalized, p)
				}
			}
			sound = slices.DeleteFunc(slices.Clone(sound), has)
		}
	}
	return sound, penalized
}

// isolatedTop returns the highest value, and reports whether it is repeated and far above others that vary.
func isolatedTop(points []*moea.Point, value func(*moea.Point) float64) (top float64, found bool) {
	top = math.Inf(-1)
	for _, p := range points {
		top = max(top, value(p))
	}
	repeats, low, high := 0, math.Inf(1), math.Inf(-1)
	for _, p := range points {
		if v := value(p); v == top {
			repeats++
		} else {
			low, high = min(low, v), max(high, v)
		}
	}
	return top, repeats > 1 && high > low && top-high > penaltyGap*(high-low)
}
