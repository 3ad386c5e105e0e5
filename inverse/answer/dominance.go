package answer

import (
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// These checks keep a densified front clean, although its values are only predicted.

// behind reports whether one of the points dominates or outclasses c.
func (a *Advisor) behind(c *candidate, points []*moea.Point) bool {
	incumbent := a.blank()
	return dominated(c, points) || slices.ContainsFunc(points, func(p *moea.Point) bool { return a.outclasses(a.place(incumbent, p), c) })
}

// outclasses reports whether c dominates another beyond doubt.
// Discrete designs often tie in an objective, and equal values are never predicted
// as equal, so among them a trifle that the errors explain does not count as worse.
func (a *Advisor) outclasses(c, other *candidate) bool {
	gain, cost := 0.0, 0.0
	for i, z := range c.z {
		doubt := 2 * (c.sd[i] + other.sd[i])
		if z > other.z[i]+doubt || z > other.z[i]-doubt && !a.discrete {
			return false
		}
		gain, cost = max(gain, other.z[i]-z-doubt), max(cost, z-other.z[i])
	}
	return gain > max(negligible, cost/steepest)
}
