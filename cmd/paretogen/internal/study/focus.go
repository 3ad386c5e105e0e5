package study

import (
	"maps"
	"slices"

	"github.com/paretogen/paretogen/preference"
)

// readFocus returns nil for none. An output that only has a pattern joins the problem, if the focus names it.
func (s *Study) readFocus(top *section) preference.Preference {
	given := top.get("focus")
	if !given.given() {
		return nil
	}
	sound, keys := len(top.report.faults) == 0, given.section("focus", "focus")
	numbers := func(key string, alone func(map[string]float64) preference.Preference) map[string]float64 {
		all := map[string]float64{}
		for _, v := range namedValues(keys.get(key), "{power: 1e-4}") {
			before := len(top.report.faults)
			if all[v.field] = v.number(); !v.given() {
				v.refuse("give a number; if a comma split it off another, write a decimal point")
			}
			if _, patterned := s.simulator.Outputs[v.field]; patterned && key != "near" {
				s.Problem = withOutputs(s.Problem, []string{v.field})
			}
			if sound && len(top.report.faults) == before {
				if err := preference.Check(alone(map[string]float64{v.field: all[v.field]}), s.Problem.OfDesigns()); err != nil {
					v.fault("%v", err)
				}
			}
		}
		return all
	}
	focus := preference.Limited{
		AtLeast: numbers("at_least", func(one map[string]float64) preference.Preference { return preference.Limited{AtLeast: one} }),
		AtMost:  numbers("at_most", func(one map[string]float64) preference.Preference { return preference.Limited{AtMost: one} }),
	}
	if near := numbers("near", func(one map[string]float64) preference.Preference { return preference.Near(one) }); len(near) > 0 {
		focus.Preference = preference.Near(near)
	}
	switch {
	case !sound || len(top.report.faults) > 0:
	case len(focus.AtLeast)+len(focus.AtMost) == 0 && focus.Preference == nil:
		given.refuse("give at_most, at_least or near, such as {at_most: {power: 1e-4}}")
	default:
		if err := preference.Check(focus, s.Problem.OfDesigns()); err != nil {
			keys.fault(given.line, "%v", err)
		}
	}
	return focus
}

// patterned returns the names of the outputs that have a pattern.
func (s *Study) patterned() []string { return slices.Sorted(maps.Keys(s.simulator.Outputs)) }
