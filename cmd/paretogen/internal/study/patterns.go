package study

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/integration/simulator"
)

// readPatterns reads evaluate.outputs.
func (s *Study) readPatterns(evaluate *section) {
	for _, v := range namedValues(evaluate.get("outputs"), `{gain: 'gain\s*=\s*(\S+)'}`) {
		label := fmt.Sprintf("evaluate: outputs: %.60s", v.field)
		var o simulator.Output
		before, pattern := len(evaluate.report.faults), v
		if v.node.Kind == yaml.MappingNode {
			keys := v.section("evaluate.outputs", label)
			if pattern = keys.need("pattern", "give one with a group around the number"); keys.get("file").given() {
				o.File = fileName(keys.get("file"))
			}
			o.Take = simulator.Take(keys.get("take").word(simulator.Takes(), nil))
		}
		if o.Pattern = pattern.text(); len(evaluate.report.faults) == before {
			if err := o.Check(); err != nil {
				evaluate.report.add(pattern.line, "%s: %v", label, err)
			}
		}
		if s.simulator.Outputs == nil {
			s.simulator.Outputs = map[string]simulator.Output{}
		}
		s.simulator.Outputs[v.field] = o
	}
}

// checkPatterns needs the whole problem.
func (s *Study) checkPatterns(evaluate *section) {
	if len(evaluate.report.faults) > 0 {
		return
	}
	if err := s.simulator.CheckOutputs(s.Problem); err != nil {
		evaluate.get("outputs").fault("outputs: %v", err)
	}
}

// patternIdentities returns what decides each output's value, to be printed with %q.
// Leaving take out and saying last give the same results, and so the same identity.
func (s *Study) patternIdentities() map[string]any {
	identities := map[string]any{}
	for name, o := range s.simulator.Outputs {
		identities[name] = struct{ pattern, file string }{o.Pattern, o.File}
		if !takesLast(o) {
			identities[name] = struct{ pattern, file, take string }{o.Pattern, o.File, string(o.Take)}
		}
	}
	return identities
}

// addTakes adds each take to the settings of a simulator that has a version. That
// vouches for the solver's text, and says nothing of which value is taken from it.
func (s *Study) addTakes(settings map[string]string) {
	for name, o := range s.simulator.Outputs {
		if !takesLast(o) {
			settings["the take of "+name] = string(o.Take)
		}
	}
}

func takesLast(o simulator.Output) bool { return o.Take == "" || o.Take == simulator.TakeLast }
