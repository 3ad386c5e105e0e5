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
