package study

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/internal/suggest"
)

// topLevel is the name of the section that holds the others.
const topLevel = "the study"

// schema lists the keys of each section, or of each entry if the section is a list.
var schema = map[string][]string{
	topLevel:           {"name", "variables", "conditions", "cases", "fidelity", "baseline", "objectives", "constraints", "outputs", "inputs", "data", "require", "mixtures", "focus", "problem", "noisy", "evaluate", "budget", "stop", "seed", "algorithm", "plugins", "priors", "start_from", "transfer_from"},
	"variables":        {"name", "size", "type", "min", "max", "step", "log", "choices", "values", "when", "was", "unit"},
	"conditions":       {"name", "size", "type", "min", "max", "step", "log", "choices", "values", "was", "unit"},
	"fidelity":         {"name", "values", "cost", "was"},
	"objectives":       {"name", "goal", "value", "log", "formula", "over", "unit"},
	"constraints":      {"name", "min", "max", "formula", "unit"},
	"outputs":          {"name", "size", "formula", "unit"},
	"data":             {"file", "column", "sheet", "decimal"},
	"focus":            {"at_most", "at_least", "near"},
	"evaluate.outputs": {"pattern", "file", "take"},
	"problem":          {"name", "variables", "objectives", "position"},
	"evaluate":         {"command", "persistent", "workers", "timeout", "retries", "async", "workdir", "stdin", "outputs", "send_ids", "version"},
	"workdir":          {"copy", "templates", "result", "under"},
	"mixtures":         {"of", "total"},
	"stop":             {"after", "stalled", "outage"},
	"priors":           {"name", "beliefs"},
	"beliefs":          {"mean", "sd", "factor", "choice", "confidence"},
	"start_from":       {"file", "sheet", "decimal"},
	"plugins":          {"name", "command", "sha256", "timeout"},
	"algorithm":        {"core", "population", "batch", "operators", "screen", "effort", "initial", "learner", "dvl_iterations", "raw_objectives"},
}

// A section is a mapping of the study file. An absent one has no keys.
type section struct {
	report *report
	label  string // opens the section's messages, such as `variable "x"`
	line   int
	keys   map[string]pair
	// excused holds the keys whose absence is explained by a fault already reported.
	excused []string
}

type pair struct{ key, value *yaml.Node }

// section reads the value as a mapping with the keys of its part of the schema.
func (v value) section(kind, label string) *section {
	s := &section{report: v.owner.report, label: label, line: v.line, keys: map[string]pair{}}
	switch {
	case !v.given():
	case v.node.Kind != yaml.MappingNode:
		v.refuse("give `key: value` pairs with the keys %s", strings.Join(schemaOf(kind)[kind], ", "))
		s.excused = slices.Clone(schemaOf(kind)[kind])
	default:
		s.gather(v.node, kind)
	}
	return s
}

// gather adds a mapping's keys, then those that it merges with <<. The first to give a key wins.
func (s *section) gather(mapping *yaml.Node, kind string) {
	var merged []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := resolve(mapping.Content[i]), resolve(mapping.Content[i+1])
		switch {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case i > 0 && isNull(value) && splitAtComma(mapping.Content[i-1], key):
			field := mapping.Content[i-2].Value
			s.fault(key.Line, "%s is %s,%s; write a decimal point, and no commas: 1234.5", field, mapping.Content[i-1].Value, key.Value)
			delete(s.keys, field)
			s.excused = append(s.excused, field)
		case !slices.Contains(schemaOf(kind)[kind], key.Value):
			s.fault(key.Line, "unknown key %.40q; %s", key.Value, s.fixKey(key.Value, kind))
		case lines[key.Value] > 0:
			s.fault(key.Line, "%s is given twice, here and on line %d; remove one", key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			if _, given := s.keys[key.Value]; !given {
				s.keys[key.Value] = pair{key, value}
			}
		}
	}
	for _, node := range merged {
		if resolve(node).Kind == yaml.MappingNode {
			s.gather(resolve(node), kind)
		} else {
			s.fault(node.Line, "<< merges keys; give it an alias of `key: value` pairs, such as *defaults")
		}
	}
}

func (s *section) fixKey(key, kind string) string {
	schema := schemaOf(kind)
	if at := strings.IndexAny(key, ":= "); at > 0 && slices.Contains(schema[kind], key[:at]) {
		s.excused = append(s.excused, key[:at])
		return fmt.Sprintf("put a colon and a space after %s", key[:at])
	}
	if nearest, found := suggest.Nearest(key, schema[kind]); found {
		s.excused = append(s.excused, nearest)
		return suggest.Fix(key, schema[kind])
	}
	var homes []string
	for _, other := range slices.Sorted(maps.Keys(schema)) {
		if slices.Contains(schema[other], key) {
			homes = append(homes, other)
		}
	}
	switch {
	case len(homes) == 0 || key == "name":
		return suggest.Fix(key, schema[kind])
	case slices.Contains(homes, topLevel) || slices.Contains(homes, comparisonLevel):
		return "it belongs at the top level, with no indentation"
	default:
		return "it belongs under " + strings.Join(homes, " or ")
	}
}

var (
	wholePart    = regexp.MustCompile(`^[+-]?[\d.]+$`)
	fractionPart = regexp.MustCompile(`^\d[\d.]*([eE][+-]?\d+)?$`)
)

// splitAtComma reports whether two nodes were typed as one number with a comma
// in it, such as 0,5. Inside { } or [ ], YAML reads that as two items.
func splitAtComma(a, b *yaml.Node) bool {
	return a.Line == b.Line && b.Column == a.Column+utf8.RuneCountInString(a.Value)+1 &&
		wholePart.MatchString(a.Value) && fractionPart.MatchString(b.Value)
}

func (s *section) fault(line int, format string, args ...any) {
	if s.label != "" {
		format, args = "%s: "+format, append([]any{s.label}, args...)
	}
	s.report.add(line, format, args...)
}

// get returns the value of a key, given or not.
func (s *section) get(key string) value {
	if p, given := s.keys[key]; given {
		return value{owner: s, field: key, line: p.key.Line, node: p.value}
	}
	return value{owner: s, field: key, line: s.line}
}

// need is get for a key that must be given.
func (s *section) need(key, fix string) value {
	v := s.get(key)
	if !v.given() && !s.excuses(key) {
		s.fault(v.line, "%s is missing; %s", key, fix)
	}
	return v
}

func (s *section) excuses(key string) bool { return slices.Contains(s.excused, key) }
