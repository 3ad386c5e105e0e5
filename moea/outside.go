package moea

import (
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// farthestOutside is how many widths of its range a value may lie from it. Beyond that, it teaches nothing, and its units are in doubt.
const farthestOutside = 100

func tooFar(u float64) bool { return !(math.Abs(u-0.5) <= farthestOutside) }

// checkImported is Check for a design with results from elsewhere. It allows the values that the models have a place for.
func (p Problem) checkImported(x []float64) error {
	if err := p.Check(x); err == nil || len(x) != len(p.Variables) {
		return err
	}
	for j, v := range p.Variables {
		switch err := v.Check(x[j]); {
		case err == nil || p.excuses(x, j) || v.Kind == Categorical && x[j] == DroppedChoice:
		case v.Kind == Categorical || !finite(x[j]) || v.Kind == Integer && v.Values == nil && x[j] != math.Trunc(x[j]):
			return err
		case tooFar(v.Place(x[j])):
			return fmt.Errorf("%w, too far to learn from", err)
		}
	}
	return nil
}

// addOutside lets the models learn from a design that the problem does not allow, unless it is too far.
func (a *Archive) addOutside(s *Solution) {
	a.excluded = insertID(a.excluded, s.ID)
	u, off := make([]float64, len(s.X)), make([]float64, len(s.X))
	for j, v := range a.problem.Variables {
		if u[j] = v.Place(s.X[j]); v.Levels() == 1 && !v.Absent(s.X) {
			off[j] = s.X[j] - v.Min
		}
	}
	if a.space.centreAbsent(u, s.X); slices.ContainsFunc(u, tooFar) {
		return
	}
	if p := a.addPoint(s, u); p != nil {
		if p.Outside, p.Violation = true, math.Inf(1); slices.ContainsFunc(off, func(by float64) bool { return by != 0 }) {
			p.Off = off
		}
		if s.Status == OK {
			a.outside++
		}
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
