package study

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/moea"
)

// readBaseline needs a sound problem, with its rules.
func (s *Study) readBaseline(top *section) {
	given := top.get("baseline")
	if !given.given() || len(top.report.faults) > 0 {
		return
	}
	with := s.Problem
	with.Baseline = map[string]float64{}
	for _, v := range namedValues(given, "{length: 2, ribs: 4}") {
		names := elementsOf(with, v.field)
		items := slices.Repeat([]value{v}, len(names))
		if v.node.Kind == yaml.SequenceNode && names[0] != v.field {
			if v.separated("") == nil {
				continue
			}
			if items = v.items(""); len(items) != len(names) {
				v.fault("baseline: %s has %d values, and its size is %d; give one for each element, or a single one for all", v.field, len(items), len(names))
				continue
			}
		}
		for i, name := range names {
			j := slices.IndexFunc(with.Variables, func(v moea.Variable) bool { return v.Name == name })
			switch {
			case !items[i].given():
				items[i].refuse("give today's value; if a comma split it off another, write a decimal point")
			case j < 0 && slices.ContainsFunc(with.Objectives, func(o moea.Objective) bool { return o.Name == name }):
				v.fault("baseline: %q is an objective; give only the variables, since the baseline is evaluated", name)
			case j < 0 && slices.Contains(with.OutputNames(), name):
				v.fault("baseline: %q is an output; give only the variables, since the baseline is evaluated", name)
			case j < 0:
				with.Baseline[name] = 0 // the problem's own check says what may have been meant
			default:
				with.Baseline[name] = items[i].of(with.Variables[j])
			}
			if len(top.report.faults) > 0 {
				break
			}
		}
	}
	if len(top.report.faults) > 0 {
		return
	}
	if err := with.Validate(); err != nil {
		given.fault("%v", err)
		return
	}
	s.Problem = with
}

// Rounding returns the function that moves a design to the one that the simulator's templates can hold. A known design
// must be found again under the digits that its results have. Where the templates are missing or wrong, Evaluator says so.
func (s *Study) Rounding() func(design []float64) []float64 {
	round, unusable := s.simulator.Rounding(s.Problem)
	stages := s.Problem.Stages()
	return func(design []float64) []float64 {
		if unusable != nil || s.simulator.Workdir == nil {
			return design
		}
		call := stages.Call(design, moea.Stage{})
		if len(design) == len(call) {
			call = design
		}
		if rounded, err := round(s.Problem.Align(call)); err == nil {
			return rounded[:len(design)]
		}
		return design
	}
}

// roundBaseline needs a sound study.
func (s *Study) roundBaseline() {
	given := s.Problem.BaselineDesign()
	if given == nil {
		return
	}
	for j, value := range s.Rounding()(given) {
		if value != given[j] {
			s.Problem.Baseline[s.Problem.Variables[j].Name] = value
		}
	}
}
