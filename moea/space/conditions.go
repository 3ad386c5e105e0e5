package space

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// Condition returns a variable that is given and not chosen, such as a load or a price. The
// evaluator gets it with the others, and one run learns the best designs over its whole range.
func Condition(v Variable) Variable {
	v.Given = true
	return v
}

// Conditions lists the variables that are given, and take more than one value.
func (d Domain) Conditions() (columns []int) {
	for j := range d.Variables {
		if v := &d.Variables[j]; v.Given && v.Levels() > 1 {
			columns = append(columns, j)
		}
	}
	return columns
}

// Conditions is that of the domain. Do not modify it.
func (s *Space) Conditions() []int { return s.conditions }

func (d Domain) validateConditions() error {
	for j, v := range d.Variables {
		if !v.Given {
			continue
		}
		if v.When != nil {
			return &ProblemError{List: "variables", Index: j, Name: v.Name, Field: "when", Reason: "a condition is always given, so it takes no when; remove that"}
		}
		if at := slices.IndexFunc(d.Mixtures, func(m Mixture) bool { return slices.Contains(m.Of, v.Name) }); at >= 0 {
			return &ProblemError{List: "mixtures", Index: at, Name: d.Mixtures[at].String(), Field: "of", Reason: fmt.Sprintf("%s is a condition, and shares must be free to change; use a rule", v.Name)}
		}
	}
	if !slices.ContainsFunc(d.Variables, func(v Variable) bool { return !v.Given && !v.Context() }) {
		return &ProblemError{List: "variables", Index: -1, Reason: "there are only conditions or cases; give at least one variable to choose"}
	}
	return nil
}

// A Given holds values of some conditions. Its zero value holds none.
type Given struct {
	// X is a design, and U its place. Both have NaN for whatever is not given.
	X, U []float64
}

// Given checks values of some of the domain's conditions, by name. A choice's value is its index.
func (d Domain) Given(values map[string]float64) (Given, error) {
	if len(values) == 0 {
		return Given{}, nil
	}
	conditions := lists.Keep(d.Variables, func(v Variable) bool { return v.Given })
	if len(conditions) == 0 {
		return Given{}, errors.New("the problem has no conditions, so none can be given")
	}
	g := newGiven(len(d.Variables))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if indexOf(conditions, name) < 0 {
			return Given{}, fmt.Errorf("%q is not a condition; %s", name, suggest.Fix(name, namesOf(conditions)))
		}
		j := indexOf(d.Variables, name)
		v := &d.Variables[j]
		g.X[j] = v.Align(values[name])
		if err := v.Check(g.X[j]); err != nil {
			return Given{}, fmt.Errorf("%w, and nothing is known there; give a value that the problem allows", err)
		}
		g.U[j] = onGrid(v.Place(g.X[j]))
	}
	return g, nil
}

// AllGiven is Given, but needs a value for every one of the Conditions.
func (d Domain) AllGiven(values map[string]float64) (Given, error) {
	g, err := d.Given(values)
	if lacking := lists.Keep(d.Conditions(), func(j int) bool { return !g.Has(j) }); err == nil && len(lacking) > 0 {
		return Given{}, fmt.Errorf("the best design depends on the conditions, and no value is given for %s", strings.Join(lists.Pick(namesOf(d.Variables), lacking), ", "))
	}
	return g, err
}

func newGiven(variables int) Given {
	return Given{slices.Repeat([]float64{math.NaN()}, variables), slices.Repeat([]float64{math.NaN()}, variables)}
}

// GivenAt returns the conditions of a snapped place.
func (s *Space) GivenAt(u []float64) Given {
	g := newGiven(len(u))
	x := s.Decode(u)
	for _, j := range s.conditions {
		g.X[j], g.U[j] = x[j], u[j]
	}
	return g
}

// Has reports whether variable j is given.
func (g Given) Has(j int) bool { return g.X != nil && !math.IsNaN(g.X[j]) }

// Place returns a copy of a place, under these conditions.
func (g Given) Place(u []float64) []float64 { return overlay(u, g.U) }

// Design returns a copy of a design, under exactly these conditions.
func (g Given) Design(x []float64) []float64 { return overlay(x, g.X) }

func overlay(values, given []float64) []float64 {
	values = slices.Clone(values)
	for j, v := range given[:min(len(given), len(values))] { // a design lacks the context of a call
		if !math.IsNaN(v) {
			values[j] = v
		}
	}
	return values
}

// Holds reports whether a snapped place lies under these conditions.
func (g Given) Holds(u []float64) bool {
	for j, v := range g.U {
		if !math.IsNaN(v) && u[j] != v {
			return false
		}
	}
	return true
}

// Setting returns only the conditions of a place, as features whose distances say how unlike they are.
func (s *Space) Setting(u []float64) (features []float64) {
	all := s.Features(u)
	for _, j := range s.conditions {
		features = append(features, all[s.Column(j):][:s.width(j)]...)
	}
	return features
}

// bands returns into how many equal parts the range of each of so many conditions is cut. Finer ones would leave a run too few designs in a cell to compare.
func bands(conditions int) float64 { return []float64{10, 5, 3}[min(conditions, 3)-1] }

// Cell numbers the set of like conditions that a place lies in: the same choices, and the same band of each number's range. Without conditions it is 0.
func (s *Space) Cell(u []float64) (cell int) {
	for _, j := range s.conditions {
		count := s.levels[j]
		if s.Ordered(j) {
			count = min(count, bands(len(s.conditions)))
		}
		cell = cell*int(count) + int(min(max(u[j]*count, 0), count-1))
	}
	return cell
}
