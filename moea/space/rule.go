package space

import (
	"fmt"
	"math"
	"slices"
)

// A Rule is a condition on the variables that is known without an evaluation.
// No design that breaks one is proposed, evaluated or given as an answer.
type Rule interface {
	// Holds must depend on x alone, leave it as it is, and be safe for concurrent use.
	Holds(x []float64) bool
	// String names the rule in messages.
	String() string
}

// A GradedRule also says how far a design is from meeting it. That leads the
// search to allowed designs that are too rare to be found by chance.
type GradedRule interface {
	Rule
	// Shortfall is 0 where the rule holds, and grows with the distance from there.
	Shortfall(x []float64) float64
}

// A BranchedRule also shows the ways in which it can hold. Each is then searched,
// even one that allows a continuous variable a single value.
type BranchedRule interface {
	GradedRule
	// Columns lists the variables that the rule depends on.
	Columns() []int
	// Branches returns a condition for each alternative that the rule offers, or none.
	Branches() []GradedRule
	// Pins returns the values of a continuous variable that the rule may need exactly.
	Pins(column int) []float64
}

// shortfallOf is 0 if the rule holds. It grows slowly, so that no rule drowns the others in a sum.
func shortfallOf(rule Rule, x []float64) float64 {
	if rule.Holds(x) {
		return 0
	}
	if graded, can := rule.(GradedRule); can {
		return 1e-9 + math.Log1p(graded.Shortfall(x))
	}
	return 1
}

// Require makes a Rule of a function, which is called often and should be quick.
func Require(name string, holds func(x []float64) bool) Rule {
	if holds == nil {
		return nil // Validate reports it
	}
	return predicate{name, holds}
}

type predicate struct {
	name  string
	holds func(x []float64) bool
}

func (p predicate) Holds(x []float64) bool { return p.holds(x) }
func (p predicate) String() string         { return p.name }

// A LostRule stands in for a function that a stored run, or JSON, could not keep. It can
// judge the run's own evaluations and nothing else, so Snap allows no design.
type LostRule struct {
	Name string
	// BrokenBy lists the evaluated designs that the function refused.
	BrokenBy [][]float64
	// Text says that the name is the source of a formula, which package formula can revive. Output is set if that gives an output, and is no rule.
	Text   bool
	Output string
}

// A Textual rule or formula is wholly described by its String.
type Textual interface{ Textual() }

// Holds implements Rule, for an evaluated design.
func (r LostRule) Holds(x []float64) bool {
	return !slices.ContainsFunc(r.BrokenBy, func(known []float64) bool { return slices.Equal(known, x) })
}

func (r LostRule) String() string { return r.Name }

// Lost returns the first of the domain's rules that is a LostRule, or nil.
func (d Domain) Lost() Rule {
	for _, rule := range d.Rules {
		if _, lost := rule.(LostRule); lost {
			return rule
		}
	}
	for _, v := range d.Variables {
		if _, lost := v.When.(LostRule); lost {
			return v.When
		}
	}
	return nil
}

// checkTogether returns an error if x breaks a mixture or a rule.
func (d Domain) checkTogether(x []float64) error {
	for _, m := range d.Mixtures {
		if err := m.check(d.Variables, x); err != nil {
			return err
		}
	}
	for _, rule := range d.Rules {
		if !rule.Holds(x) {
			return fmt.Errorf("the design breaks the rule %q", rule)
		}
	}
	return nil
}

// validateTogether is Validate for the mixtures and rules of valid variables.
func (d Domain) validateTogether() error {
	taken := map[string]bool{}
	for i, m := range d.Mixtures {
		if field, why := m.fault(d.Variables, taken); why != "" {
			return &ProblemError{List: "mixtures", Index: i, Name: m.String(), Field: field, Reason: why}
		}
	}
	if i := slices.Index(d.Rules, nil); i >= 0 {
		return &ProblemError{List: "rules", Index: i, Reason: "it is nil"}
	}
	return nil
}
