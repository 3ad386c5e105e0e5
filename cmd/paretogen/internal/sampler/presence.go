package sampler

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
)

// A presence is the rule by which another parameter, its parent, decides whether a trial asks for one.
type presence struct {
	parent string
	// A parent with choices must have one of these, and any other must lie between above and below.
	choices      []string
	above, below float64
}

func (p *presence) holds(t *Trial) bool {
	parent := t.parameter(p.parent)
	if parent == nil {
		return false
	}
	if number, is := parent.Value.(float64); is {
		return p.above < number && number < p.below
	}
	return slices.Contains(p.choices, fmt.Sprint(parent.Value))
}

// String returns the rule as a formula.
func (p *presence) String() string {
	name := fmt.Sprintf("$env[%q]", p.parent)
	switch {
	case p.choices != nil:
		quoted := lists.Map(p.choices, func(choice string) string { return fmt.Sprintf("%q", choice) })
		return fmt.Sprintf("%s in [%s]", name, strings.Join(quoted, ", "))
	case math.IsInf(p.below, 1):
		return fmt.Sprintf("%s > %.0f", name, p.above)
	}
	return fmt.Sprintf("%s < %.0f", name, p.below)
}

// presenceBy returns the rule on a parent that tells the trials with a parameter from those without, or nil if there is none.
// Values of the parent that no trial has ruled out count as having it, since a value too many does no harm.
func presenceBy(parent *dimension, with, without []*Trial) *presence {
	var values []any
	for _, t := range without {
		if p := t.parameter(parent.name); p != nil {
			values = append(values, p.Value)
		}
	}
	if len(values) == 0 { // so a parent is in more trials than its child, and the rules form no cycle
		return nil
	}

	var candidates []*presence
	switch {
	case parent.Choices != nil:
		left := lists.Keep(parent.searched().Choices, func(choice string) bool { return !slices.Contains(values, any(choice)) })
		candidates = []*presence{{parent: parent.name, choices: left}}
	case parent.Whole:
		numbers := lists.Map(values, func(value any) float64 {
			number, _ := value.(float64)
			return number
		})
		candidates = []*presence{
			{parent: parent.name, above: slices.Max(numbers), below: math.Inf(1)},
			{parent: parent.name, above: math.Inf(-1), below: slices.Min(numbers)},
		}
	}
	for _, rule := range candidates {
		if !slices.ContainsFunc(with, func(t *Trial) bool { return !rule.holds(t) }) {
			return rule
		}
	}
	return nil
}
