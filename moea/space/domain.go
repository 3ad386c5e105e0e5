package space

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
)

// A Domain defines the designs of a problem.
type Domain struct {
	Variables []Variable
	// Rules and Mixtures hold in every design that is allowed.
	Rules    []Rule
	Mixtures []Mixture
}

func namesOf(variables []Variable) []string {
	return lists.Map(variables, func(v Variable) string { return v.Name })
}

// Check returns an error, naming the variable, mixture or rule, unless x is a design of the domain.
func (d Domain) Check(x []float64) error {
	if len(x) != len(d.Variables) {
		return fmt.Errorf("the design has %d values for %d variables", len(x), len(d.Variables))
	}
	for i, value := range x {
		v := &d.Variables[i]
		if v.Kind == Continuous && v.Step == 0 && v.Values == nil && value >= v.Min && value <= v.Max {
			continue // the usual case needs no copy of the variable
		}
		if err := v.Check(value); err != nil && !d.excuses(x, i) {
			return err
		}
	}
	return d.checkTogether(x)
}

// excuses reports whether variable j is absent from x, so that any number will do for it.
func (d Domain) excuses(x []float64, j int) bool {
	v := &d.Variables[j]
	return v.When != nil && finite(x[j]) && (v.Kind != Categorical || x[j] == DroppedChoice) && v.Absent(x)
}

// farthestOutside is how many widths of its range a value may lie from it. Beyond that, it teaches nothing, and its units are in doubt.
const farthestOutside = 100

func tooFar(u float64) bool { return !(math.Abs(u-0.5) <= farthestOutside) }

// CheckImported is Check for a design with results from elsewhere. It allows the values that the models have a place for.
func (d Domain) CheckImported(x []float64) error {
	if err := d.Check(x); err == nil || len(x) != len(d.Variables) {
		return err
	}
	for j, v := range d.Variables {
		switch err := v.Check(x[j]); {
		case err == nil || d.excuses(x, j) || v.Kind == Categorical && x[j] == DroppedChoice:
		case v.Kind == Categorical || !finite(x[j]) || v.Kind == Integer && v.Values == nil && x[j] != math.Trunc(x[j]):
			return err
		case tooFar(v.Place(x[j])):
			return fmt.Errorf("%w, too far to learn from", err)
		}
	}
	return nil
}

// Validate returns a *ProblemError for the first fault in the mixtures, rules and conditions. No variable may have a [Variable.Fault].
func (d Domain) Validate() error {
	return cmp.Or(d.validateTogether(), d.validateConditions(), d.validateContext())
}

// A ProblemError locates a fault in a problem's definition.
type ProblemError struct {
	List   string // "variables", "objectives", "constraints", "formulas", "mixtures", "rules", "cases" or "data"
	Index  int    // the position in that list, or -1 for the list as a whole
	Name   string // the entry's name, if it has one
	Field  string // the key in a study file, such as "name" or "min"
	Reason string // the fault, with the value and the fix
}

func (e *ProblemError) Error() string {
	kind := strings.TrimSuffix(e.List, "s")
	switch {
	case e.Index < 0:
		return e.Reason
	case e.Name == "":
		return fmt.Sprintf("%s %d: %s", kind, e.Index+1, e.Reason)
	default:
		return fmt.Sprintf("%s %q: %s", kind, e.Name, e.Reason)
	}
}
