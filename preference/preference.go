// Package preference says which trade-off is wanted: a loss over the objectives, with limits.
// A query has one, and a search that is given one spends its calls there.
package preference

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// A Preference ranks the designs of a problem.
type Preference interface {
	// Goal returns it in the terms of a front's scale, or an error with the fix if it does not suit the problem.
	Goal(problem moea.Problem, scale moea.Scale) (Goal, error)
}

// A Goal is a preference for one front.
type Goal struct {
	// Loss is what to make small, given a design's scaled objectives z and their standard deviations.
	// Doubt should count against a design. It is nil if the whole front is wanted.
	Loss func(z, sd []float64) float64
	// Wish is set if Loss is the distance from a scaled point. It holds NaN for an objective that does not count.
	Wish []float64
	// Limits has one entry for each minimised objective, then those of Problem.Limits. Many are open.
	Limits []moea.Constraint
	// Bounds is nil, or holds for each variable the lowest and the highest place in the unit box that is wanted.
	Bounds [][2]float64
}

// Whole returns the goal of finding the whole front, within the problem's constraints.
func Whole(problem moea.Problem) (g Goal) {
	for _, o := range problem.Objectives {
		g.Limits = append(g.Limits, moea.Output(o.Name))
	}
	g.Limits = append(g.Limits, problem.Limits()...)
	return g
}

// Excess says by how much an evaluated design breaks the limits.
func (g Goal) Excess(p *moea.Point) (total float64) {
	for i, limit := range g.Limits {
		// The two sides are taken apart because a limit may contradict a constraint.
		least, greatest := p.Output(i), p.Output(i)
		if k := i - len(p.F); p.Spans != nil && k >= 0 {
			least, greatest = p.Spans[k][0], p.Spans[k][1]
		}
		total += moea.AtLeast("", limit.Min).Violation(least) + moea.AtMost("", limit.Max).Violation(greatest)
	}
	for j, bounds := range g.Bounds[:min(len(g.Bounds), len(p.U))] {
		total += max(bounds[0]-p.U[j], p.U[j]-bounds[1], 0)
	}
	return total
}

// Confine moves a place within the Bounds.
func (g Goal) Confine(u []float64) {
	for j, bounds := range g.Bounds {
		u[j] = min(max(u[j], bounds[0]), bounds[1])
	}
}

// Under returns the goal with its Bounds closed on some conditions.
func (g Goal) Under(given moea.Given) Goal {
	var bounds [][2]float64
	for j, u := range given.U {
		lower, upper := g.Range(j)
		if given.Has(j) {
			lower, upper = u, u
		}
		bounds = append(bounds, [2]float64{lower, upper})
	}
	if bounds != nil {
		g.Bounds = bounds
	}
	return g
}

// Range returns the Bounds of a variable, or else those of the box.
func (g Goal) Range(variable int) (lower, upper float64) {
	if g.Bounds == nil {
		return 0, 1
	}
	return g.Bounds[variable][0], g.Bounds[variable][1]
}

// check returns an error unless each value is finite and has a known name.
func check(part string, values map[string]float64, kind string, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s: %q is not %s; %s", part, name, kind, suggest.Fix(name, known))
		}
		if v := values[name]; math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("%s: %s is %v; give a finite number", part, name, v)
		}
	}
	return nil
}

// Check returns an error, with the fix, unless a preference suits a problem.
func Check(p Preference, problem moea.Problem) error {
	m := len(problem.Objectives)
	g, err := p.Goal(problem, moea.Scale{Ideal: make([]float64, m), Nadir: slices.Repeat([]float64{1}, m)})
	if want := m + len(problem.Limits()); err == nil && len(g.Limits) != want {
		return fmt.Errorf("the preference gives %d limits for %d outputs; start its goal from preference.Whole", len(g.Limits), want)
	}
	return err
}
