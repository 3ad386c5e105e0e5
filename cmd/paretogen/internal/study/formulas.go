package study

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

// maxFormulas bounds the time to read a study, in which each formula may name any output.
const maxFormulas = 2000

// formulaText returns "" for a formula that is not given, or that YAML may have mangled.
func (v value) formulaText(example string) string {
	switch {
	case !v.given():
		return ""
	case v.node.Kind != yaml.ScalarNode || strings.TrimSpace(v.node.Value) == "" || v.node.Style&yaml.TaggedStyle != 0 || v.node.Tag == "!":
		v.refuse("give a formula in single quotes, such as '%s'", example) // YAML takes a leading ! for a tag
		return ""
	}
	return strings.TrimSpace(v.node.Value)
}

// readWhens needs sound variables.
func (d *definition) readWhens() {
	when := map[string]string{}
	for j, entry := range d.entries["variables"] {
		if text := entry.get("when").formulaText(`coat == "paint"`); text != "" {
			when[d.Variables[j].Name] = text
		}
	}
	err := formula.SetWhen(d.Variables, when)
	if err == nil && d.Staged() {
		err = d.Validate()
	}
	if fault, found := errors.AsType[*moea.ProblemError](err); found && fault.List == "variables" && fault.Index >= 0 {
		d.entries["variables"][fault.Index].get("when").fault("%s", fault.Reason)
	}
}

// readFormulas needs a sound problem. An output that only has a pattern joins it, if a formula reads that.
func (d *definition) readFormulas(patterned []string) {
	names, known := slices.Concat(d.ObjectiveNames(), d.ConstraintNames()), d.OutputNames()
	for _, name := range patterned {
		if !slices.Contains(known, name) && !isVariable(d.Problem, name) {
			known = append(known, name)
		}
	}
	var sources []value
	for k, entry := range slices.Concat(d.entries["objectives"], d.entries["constraints"]) {
		source := entry.get("formula")
		text := source.formulaText("3 * pipe + 0.1 * power")
		if earlier := d.Formula(names[k]); text == "" || earlier != nil && earlier.String() == text {
			continue
		}
		if len(d.Formulas) == maxFormulas {
			source.fault("formula: a study may have at most %d formulas; join some, or work them out in the simulator", maxFormulas)
			return
		}
		parsed, err := formula.Scope{Variables: d.Variables, Outputs: known, Data: d.Data}.Output(names[k], text)
		if err != nil {
			message := strings.Replace(err.Error(), "there is no variable", "there is no variable or output", 1)
			if message != err.Error() {
				message += d.whereToList(message)
			}
			source.fault("formula: %s", message)
			continue
		}
		d.Formulas, sources = append(d.Formulas, parsed), append(sources, source)
		d.Problem = withOutputs(d.Problem, parsed.Reads())
	}
	if fault, found := errors.AsType[*moea.ProblemError](d.Validate()); found && fault.List == "formulas" {
		sources[fault.Index].fault("formula: %s", fault.Reason)
	}
}

// whereToList says how to mend a formula, from a message that quotes the name that it lacks.
func (d *definition) whereToList(message string) string {
	if inputs := d.top.get("inputs"); inputs.given() && inputs.node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(inputs.node.Content, 2) {
			if strings.Contains(message, "output "+strconv.Quote(pair[0].Value)) {
				return " (only the simulator gets an input; give the same formula under `outputs` too)"
			}
		}
	}
	return " (list any other output of the simulator under `outputs`)"
}

// isVariable reports whether a name is that of a variable, or of all the elements of one.
func isVariable(p moea.Problem, name string) bool {
	return slices.ContainsFunc(p.Variables, func(v moea.Variable) bool { return v.Name == name || v.Array == name })
}

// withOutputs returns a problem that has an output of each name.
func withOutputs(p moea.Problem, names []string) moea.Problem {
	for _, name := range names {
		if !slices.Contains(p.OutputNames(), name) && !isVariable(p, name) {
			p.Constraints = append(p.Constraints, moea.Output(name))
		}
	}
	return p
}
