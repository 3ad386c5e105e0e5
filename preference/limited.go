package preference

import (
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// Limited adds limits on outputs or numeric variables, by name and in the user's units, to a preference.
type Limited struct {
	// Preference may be nil, for all of the front that is within the limits.
	Preference      Preference
	AtLeast, AtMost map[string]float64
}

// Goal implements Preference.
func (l Limited) Goal(problem moea.Problem, scale moea.Scale) (g Goal, err error) {
	if g = Whole(problem); l.Preference != nil {
		if g, err = l.Preference.Goal(problem, scale); err != nil {
			return g, err
		}
	}
	names := slices.Concat(problem.OutputNames(), problem.VariableNames())
	for _, name := range problem.ArrayNames() {
		if l.On(name).Limited() {
			return g, fmt.Errorf("%s is an array, and a limit needs one number; list a formula such as max(%[1]s) among the outputs, and limit that", name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return problem.Size(name) > 1 })
	if err := check("at least", l.AtLeast, "an output or a variable", names); err != nil {
		return g, err
	}
	if err := check("at most", l.AtMost, "an output or a variable", names); err != nil {
		return g, err
	}
	for _, name := range names {
		if limit := l.On(name); limit.Min > limit.Max {
			return g, fmt.Errorf("%s cannot be at least %v and at most %v", name, limit.Min, limit.Max)
		}
	}
	for _, name := range problem.OutputNames() {
		// An output may be both an objective and a constraint. A limit on both would count its risk twice.
		i, sign := problem.Locate(name)
		limit := l.On(name)
		if sign < 0 {
			limit.Min, limit.Max = -limit.Max, -limit.Min
		}
		g.Limits[i].Min, g.Limits[i].Max = max(g.Limits[i].Min, limit.Min), min(g.Limits[i].Max, limit.Max)
	}
	for j, v := range problem.Variables {
		if limit := l.On(v.Name); limit != moea.Output(v.Name) {
			if g.Bounds == nil {
				g.Bounds = slices.Repeat([][2]float64{{0, 1}}, len(problem.Variables))
			}
			if g.Bounds[j], err = boundsOf(v, limit); err != nil {
				return g, err
			}
		}
	}
	return g, nil
}

// On returns the limits on one name, which are open where none is set.
func (l Limited) On(name string) moea.Constraint {
	limit := moea.Output(name)
	if v, set := l.AtLeast[name]; set {
		limit.Min = v
	}
	if v, set := l.AtMost[name]; set {
		limit.Max = v
	}
	return limit
}

// boundsOf returns the places of a variable's lowest and highest value within a limit.
func boundsOf(v moea.Variable, limit moea.Constraint) (bounds [2]float64, _ error) {
	switch {
	case !v.Ordered():
		return bounds, fmt.Errorf("%s has choices, which have no order to limit; remove the limit", v.Name)
	case v.When != nil:
		return bounds, fmt.Errorf("%s is absent from some designs, so a limit on it is unclear; narrow its range in the study instead", v.Name)
	}
	space := moea.NewSpace(moea.Problem{Variables: []moea.Variable{v}})
	for k, end := range []float64{limit.Min, limit.Max} {
		u, inward := space.Encode([]float64{v.Nearest(min(max(end, v.Min), v.Max))}), float64(1-2*k)
		// The nearest value, or its place on the grid, may lie just beyond the limit.
		if x := space.Decode(u)[0]; (x-end)*inward < 0 && math.IsInf(v.Levels(), 1) {
			u[0] += inward * 0x1p-40
		} else if (x-end)*inward < 0 {
			u[0] = space.Shift(0, u[0], inward)
		}
		if limit.Violation(space.Decode(u)[0]) > 0 && (limit.Min < limit.Max || v.Check(end) != nil) {
			return bounds, fmt.Errorf("%s takes no value within that limit; it runs from %v to %v", v.Name, v.Min, v.Max)
		}
		bounds[k] = u[0]
	}
	bounds[1] = max(bounds[0], bounds[1])
	return bounds, nil
}
