package moea

import (
	"math"

	"github.com/paretogen/paretogen/internal/lists"
)

// addOutside lets the models learn from a design that the problem does not allow, unless it is too far.
func (a *Archive) addOutside(s *Solution) {
	a.excluded = insertID(a.excluded, s.ID)
	u, offsets := a.space.EncodeOutside(s.X)
	if u == nil {
		return
	}
	p := a.addPoint(s, u)
	if p == nil {
		return
	}
	p.Outside = true
	p.Off = offsets
	p.Violation = math.Inf(1)
	if s.Status == OK {
		a.outside++
	}
}

// Outside returns the successes whose designs the problem does not allow. They only train the models.
func (a *Archive) Outside() (outside []Solution) {
	for _, id := range a.excluded {
		if s := a.find(id); s.Status == OK {
			outside = append(outside, s.Clone())
		}
	}
	return outside
}

// addNearest fills up to half of a first sample with the best results that the problem excludes, each moved to the nearest design that it allows.
func (b *batch) addNearest(g *Generation) {
	a := g.Archive
	if a.outside == 0 {
		return
	}
	var excluded []*Point
	for _, p := range a.points {
		if p.Outside {
			excluded = append(excluded, &Point{U: p.U, F: p.F, Violation: a.problem.Violation(p.G)})
		}
	}
	for _, p := range lists.Some(Best(excluded), b.missing()/2, g.RNG) {
		b.add(Candidate{U: p.U, Operator: InitialOperator})
	}
}
