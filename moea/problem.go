package moea

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Problem names what can be changed, what is wanted and what must hold.
type Problem struct {
	Name        string
	Variables   []Variable
	Objectives  []Objective
	Constraints []Constraint
	// Formulas give some of the objectives and constraints. An evaluator leaves any number in their places.
	Formulas []Formula
	// Data holds the constant arrays that formulas and rules read, such as a measured curve.
	Data map[string][]float64 `json:",omitempty"`
	// Rules and Mixtures hold in every design that is proposed or given as an answer.
	Rules    []Rule
	Mixtures []Mixture
	// Cases lists those of the variables that are made with [ByCase]. Without it, each combination of their values is one.
	Cases []Case `json:",omitempty"`
	// Baseline, if set, is today's design by name, with a choice's index. It is evaluated first, and results are set against it.
	Baseline map[string]float64 `json:",omitempty"`
	// Units holds by name those of variables, arrays of variables and outputs, for people to read.
	Units map[string]string `json:",omitempty"`
	// Noisy says that evaluating a design again gives other values. Designs may
	// then be repeated, and are ranked by their estimated means.
	Noisy bool
}

// An Objective is an output to make small, large if Maximize is set, or near to Target if Targeted is.
type Objective struct {
	Name     string
	Maximize bool
	// Log says whether the objective is searched, answered and drawn by ratios. For a target, that is its distance.
	Log      Log
	Targeted bool
	Target   float64
	// Mean has the mean over the cases count, and not the worst.
	Mean bool `json:",omitempty"`
}

// Minimize returns an objective to make small.
func Minimize(name string) Objective { return Objective{Name: name} }

// Maximize returns an objective to make large.
func Maximize(name string) Objective { return Objective{Name: name, Maximize: true} }

// Target returns an objective to bring near to a value. Results and answers give the output itself, and not its distance.
func Target(name string, value float64) Objective {
	return Objective{Name: name, Targeted: true, Target: value}
}

// Minimized turns the user's value into one to minimise.
func (o Objective) Minimized(f float64) float64 {
	if o.Targeted {
		return math.Abs(f - o.Target)
	}
	return o.Sign() * f
}

// Sign is the factor that turns the user's value into one to minimise, and back.
func (o Objective) Sign() float64 {
	if o.Maximize {
		return -1
	}
	return 1
}

// A Constraint is an output that must lie from Min to Max. An infinite bound
// leaves that side open. It may share an objective's name, to limit that objective.
//
// A field that is left out is 0, which looks like a limit. So a Min or Max of 0 beside a finite other limit is refused, unless [Between] has set it.
type Constraint struct {
	Name     string
	Min, Max float64
	// Size is the number of values of an output without limits. 0 leaves that to the evaluator.
	Size int

	meantZero bool
}

// Limited reports whether the constraint has a limit.
func (c Constraint) Limited() bool { return !math.IsInf(c.Min, -1) || !math.IsInf(c.Max, 1) }

// IsArray reports whether the output is known to have several values. Its place in G then holds 0.
func (c Constraint) IsArray() bool { return c.Size > 1 }

// Between returns a constraint with both limits.
func Between(name string, lower, upper float64) Constraint {
	c := Constraint{Name: name, Min: lower, Max: upper}
	c.meantZero = c.mayLackALimit()
	return c
}

func (c Constraint) mayLackALimit() bool {
	return c.Min == 0 && finite(c.Max) || c.Max == 0 && finite(c.Min)
}

// AtMost returns a constraint with an upper limit only.
func AtMost(name string, limit float64) Constraint {
	return Constraint{Name: name, Min: math.Inf(-1), Max: limit}
}

// AtLeast returns a constraint with a lower limit only.
func AtLeast(name string, limit float64) Constraint {
	return Constraint{Name: name, Min: limit, Max: math.Inf(1)}
}

// Output returns a constraint without limits: an output that is modelled, for formulas, queries and a focus to use.
// It is a number or an array, as the evaluator gives it.
func Output(name string) Constraint {
	return Constraint{Name: name, Min: math.Inf(-1), Max: math.Inf(1)}
}

// Violation returns 0 if g meets the constraint, and otherwise the excess as a
// share of the broken limit (or as it stands, for a limit of 0), so that
// constraints in different units can be added.
func (c Constraint) Violation(g float64) float64 {
	limit := min(max(g, c.Min), c.Max)
	if limit == 0 {
		return math.Abs(g)
	}
	return math.Abs((g - limit) / limit)
}

// Violation sums the violations of the constraint values g. Feasible means 0.
func (p Problem) Violation(g []float64) float64 {
	total := 0.0
	for i, c := range p.Constraints {
		total += c.Violation(g[i])
	}
	return total
}

// Validate returns a *ProblemError for the first fault in the definition.
func (p Problem) Validate() error {
	if len(p.Variables) == 0 {
		return &ProblemError{List: "variables", Index: -1, Reason: "there are no variables; give at least one"}
	}
	if len(p.Objectives) == 0 {
		return &ProblemError{List: "objectives", Index: -1, Reason: "there are no objectives; give at least one"}
	}
	listOf := map[string]string{}
	entry := func(list string, index int, name, field, why string) error {
		switch other := listOf[name]; {
		case strings.TrimSpace(name) == "":
			field, why = "name", "the name is empty; give one"
		case other != "" && (other != "objectives" || list != "constraints"):
			field = "name"
			why = fmt.Sprintf("the name is already used in %s; rename one of them", other)
		}
		listOf[name] = list
		if why == "" {
			return nil
		}
		return &ProblemError{List: list, Index: index, Name: name, Field: field, Reason: why}
	}
	for i, v := range p.Variables {
		field, why := v.Fault()
		if err := entry("variables", i, v.Name, field, why); err != nil {
			return err
		}
	}
	for i, o := range p.Objectives {
		why := ""
		if o.Targeted && (o.Maximize || !finite(o.Target)) {
			why = fmt.Sprintf("the target is %v; give a finite number, and do not maximise it too", o.Target)
		}
		if o.Targeted && o.Mean {
			why = "the mean of values on both sides of a target would seem to hit it; minimise a formula for the distance instead"
		}
		if err := entry("objectives", i, o.Name, "value", why); err != nil {
			return err
		}
	}
	for i, c := range p.Constraints {
		field, why := c.fault()
		if err := entry("constraints", i, c.Name, field, why); err != nil {
			return err
		}
	}
	for _, v := range p.Variables {
		if v.Array != "" && listOf[v.Array] != "" {
			return &ProblemError{List: "variables", Index: indexOf(p.Variables, v.Name), Name: v.Array, Field: "name",
				Reason: fmt.Sprintf("the name is already used in %s; rename one of them", listOf[v.Array])}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Data)) {
		if listOf[name] != "" || slices.ContainsFunc(p.Variables, func(v Variable) bool { return v.Array == name }) {
			return &ProblemError{List: "data", Index: -1, Name: name, Reason: fmt.Sprintf("the name %q is already that of a variable or an output; rename one of them", name)}
		}
		if err := CheckArray(p.Data[name]); err != nil {
			return &ProblemError{List: "data", Index: -1, Name: name, Reason: fmt.Sprintf("%q %v", name, err)}
		}
	}
	if err := p.checkFormulas(nil); err != nil {
		return err
	}
	if err := p.Domain().Validate(); err != nil {
		return err
	}
	return cmp.Or(p.validateCases(), p.validateBaseline())
}

func (c Constraint) fault() (field, why string) {
	switch {
	case math.IsNaN(c.Min) || math.IsInf(c.Min, 1):
		return "min", fmt.Sprintf("min is %v; give a finite number", c.Min)
	case math.IsNaN(c.Max) || math.IsInf(c.Max, -1):
		return "max", fmt.Sprintf("max is %v; give a finite number", c.Max)
	case c.mayLackALimit() && !c.meantZero:
		return "min", fmt.Sprintf("Min is %v and Max is %v, and a 0 may only have been left out; make it with AtMost, AtLeast or Between", c.Min, c.Max)
	case c.Min > c.Max:
		return "min", fmt.Sprintf("min %v is above max %v; swap them", c.Min, c.Max)
	case c.Size < 0 || c.Size > MaxSize:
		return "size", fmt.Sprintf("the size is %d; give one from 1 to %d", c.Size, MaxSize)
	case c.IsArray() && c.Limited():
		return "size", fmt.Sprintf("an array takes no limit; limit a formula such as max(%s)", c.Name)
	}
	return "", ""
}
