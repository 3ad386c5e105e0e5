package study

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// A definition is a problem with the place in the file of each of its entries.
// An entry whose faults are reported is replaced by a harmless one, so that the
// checks that stop at the first fault can go on to the next.
type definition struct {
	moea.Problem
	top     *section
	entries map[string][]*section
}

// readProblem is given the names of the outputs that have a pattern, which a formula may read too.
func readProblem(top *section, patterned []string) moea.Problem {
	d := &definition{top: top, entries: map[string][]*section{}}
	d.readList(top.need("variables", "list what can be changed, or name a built-in problem"), "[{name: x, min: 0, max: 1}]",
		func(entry *section, name string) { d.Variables = append(d.Variables, readVariable(entry, name)) })
	d.readList(top.get("conditions"), "[{name: load, min: 1, max: 5}]",
		func(entry *section, name string) {
			d.Variables = append(d.Variables, moea.Condition(readVariable(entry, name)))
		})
	d.readList(top.need("objectives", "list the outputs that matter, each with a goal"), "[{name: mass, goal: min}, {name: life, goal: max}]",
		func(entry *section, name string) { d.Objectives = append(d.Objectives, readObjective(entry, name)) })
	d.readList(top.get("constraints"), "[{name: stress, max: 250}]",
		func(entry *section, name string) { d.Constraints = append(d.Constraints, readConstraint(entry, name)) })
	d.readList(top.get("outputs"), "[power]", func(entry *section, name string) {
		d.Constraints = append(d.Constraints, moea.Array(name, entry.get("size").count(1)))
	})
	d.checkColumns()
	d.validate()
	if !d.faulty() {
		d.expandSizes()
		d.validate()
	}
	if !d.faulty() {
		d.readCases()
	}
	if !d.faulty() {
		d.readFidelity()
	}
	d.readData(patterned)
	if !d.faulty() {
		d.readWhens()
	}
	if !d.faulty() {
		d.readFormulas(patterned)
	}
	return d.Problem
}

func (d *definition) faulty() bool { return len(d.top.report.faults) > 0 }

func (d *definition) readList(list value, example string, read func(entry *section, name string)) {
	report := d.top.report
	for i, item := range list.items(example) {
		if len(report.faults) > 10*maxFaults {
			return
		}
		before := len(report.faults)
		if !item.given() {
			item.refuse("fill it in or remove it")
			continue
		}
		if list.field == "outputs" && item.node.Kind == yaml.ScalarNode {
			item.node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "name", Line: item.line}, item.node}}
		}
		entry := item.section(list.field, entryLabel(list.field, i, item.node))
		name := entry.need("name", "give one").printable()
		d.readUnit(entry.get("unit"), name)
		// An output is a constraint without limits, and a condition a variable that is given.
		kind := strings.NewReplacer("outputs", "constraints", "conditions", "variables").Replace(list.field)
		d.entries[kind] = append(d.entries[kind], entry)
		read(entry, name)
		if len(report.faults) > before {
			d.neutralize(kind, len(d.entries[kind])-1, name == "")
		}
	}
}

func (d *definition) readUnit(given value, name string) {
	if !given.given() {
		return
	}
	switch unit, earlier := given.printable(), d.Units[name]; {
	case unit == "":
	case earlier != "" && earlier != unit:
		given.refuse("%.60s is in %.60s above; give one unit, since none is converted", name, earlier)
	case d.Units == nil:
		d.Units = map[string]string{name: unit}
	default:
		d.Units[name] = unit
	}
}

// entryLabel calls an entry by its name if it shows one, and otherwise by its place.
func entryLabel(list string, index int, node *yaml.Node) string {
	kind := strings.TrimSuffix(list, "s")
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if name := resolve(node.Content[i+1]).Value; node.Content[i].Value == "name" && name != "" {
			return fmt.Sprintf("%s %.60q", kind, name)
		}
	}
	return fmt.Sprintf("%s %d", kind, index+1)
}

var goalSynonyms = map[string]string{"minimize": "min", "minimise": "min", "maximize": "max", "maximise": "max"}

func readObjective(entry *section, name string) moea.Objective {
	goal := entry.need("goal", "give `goal: min` or `goal: max`").word([]string{"min", "max", "target"}, goalSynonyms)
	o := moea.Objective{Name: name, Maximize: goal == "max", Targeted: goal == "target"}
	if target := entry.get("value"); o.Targeted {
		o.Target = entry.need("value", "give the number to come near to").number()
	} else if target.given() && goal != "" {
		target.refuse("it goes with `goal: target`; change the goal, or remove it")
	}
	over := entry.get("over")
	o.Mean = over.word([]string{"worst", "mean"}, map[string]string{"average": "mean"}) == "mean"
	if o.Mean && o.Targeted {
		over.refuse("values on both sides of a target would seem to hit it; minimise the mean of a formula for the distance instead")
	}
	if log := entry.get("log"); log.given() {
		if o.Log = moea.NeverLog; log.flag() {
			o.Log = moea.AlwaysLog
		}
	}
	return o
}

func readConstraint(entry *section, name string) moea.Constraint {
	c := moea.Output(name)
	if lower := entry.get("min"); lower.given() {
		c.Min = lower.number()
	}
	if upper := entry.get("max"); upper.given() {
		c.Max = upper.number()
	}
	if c == moea.Output(name) && !entry.excuses("min") && !entry.excuses("max") {
		entry.fault(entry.line, "it has no limit; give min, max or both, or move it to `outputs`")
	}
	return moea.Between(name, c.Min, c.Max)
}

// checkColumns refuses the names that would be ambiguous in a table of results.
func (d *definition) checkColumns() {
	for _, list := range []string{"variables", "objectives", "constraints"} {
		for _, entry := range d.entries[list] {
			if name := entry.get("name"); name.given() && table.Reserved(d.Problem, name.node.Value) {
				name.refuse("paretogen's results have a column of that name; choose another, such as %q", name.node.Value+"_value")
			}
		}
	}
}

// validate reports the faults that the problem's own checks find.
func (d *definition) validate() {
	for range maxFaults {
		fault, found := errors.AsType[*moea.ProblemError](d.Validate())
		if !found {
			return
		}
		if fault.Index >= 0 {
			d.entries[fault.List][fault.Index].get(fault.Field).fault("%s%s", fault.Reason, d.formulaHint(fault))
			d.neutralize(fault.List, fault.Index, fault.Field == "name")
			continue
		}
		// The list is too short. If it is missing or is no list, that has been said.
		if list := d.top.get(fault.List); list.given() && list.node.Kind == yaml.SequenceNode {
			list.fault("%s: %s", fault.List, fault.Reason)
		}
		if fault.List == "variables" {
			d.Variables = append(d.Variables, moea.Real(standIn(fault.List, 0), 0, 1))
		}
		if fault.List == "objectives" {
			d.Objectives = append(d.Objectives, moea.Minimize(standIn(fault.List, 0)))
		}
	}
}

// formulaHint serves an objective that is named after a variable. Renaming it alone would ask the simulator for it.
func (d *definition) formulaHint(fault *moea.ProblemError) string {
	isVariable := slices.ContainsFunc(d.Variables, func(v moea.Variable) bool { return v.Name == fault.Name })
	if fault.List != "objectives" || fault.Field != "name" || !isVariable {
		return ""
	}
	return fmt.Sprintf(". To optimise the variable itself, give the objective another name and `formula: %.60s`", fault.Name)
}

// neutralize makes an entry valid. It keeps its name, which may clash with a later one, unless told to rename it.
func (d *definition) neutralize(list string, i int, rename bool) {
	name := func(own string) string {
		if rename {
			return standIn(list, i)
		}
		return own
	}
	switch list {
	case "variables":
		d.Variables[i] = moea.Real(name(d.Variables[i].Name), 0, 1)
	case "objectives":
		d.Objectives[i] = moea.Minimize(name(d.Objectives[i].Name))
	default:
		d.Constraints[i] = moea.AtMost(name(d.Constraints[i].Name), 0)
	}
}

// standIn returns a name that no valid entry can have.
func standIn(list string, i int) string { return fmt.Sprint("\x00", list, i) }

func (s *Study) readBuiltIn(top, evaluate *section) {
	for _, own := range []value{
		top.get("variables"), top.get("conditions"), top.get("cases"), top.get("fidelity"),
		top.get("objectives"), top.get("constraints"), top.get("outputs"), top.get("inputs"), top.get("data"),
		evaluate.get("stdin"), evaluate.get("command"), evaluate.get("persistent"),
		evaluate.get("outputs"), evaluate.get("workdir"), evaluate.get("send_ids"), evaluate.get("version"),
	} {
		if own.given() {
			own.fault("%s cannot be used with a built-in problem; remove it, or remove problem", own.field)
		}
	}
	problem := top.get("problem").section("problem", "problem")
	if b, sound := readBenchmark(problem); sound {
		s.Problem, s.builtIn = b.Problem, b
		s.builtInIdentity = b.Name + " " + strconv.Itoa(problem.get("position").count(1))
	}
}

func readBenchmark(problem *section) (b problems.Benchmark, sound bool) {
	before := len(problem.report.faults)
	name := problem.need("name", "give a built-in problem, such as zdt1 or dtlz2").word(problems.Names(), nil)
	size := problems.Size{
		Variables:  problem.get("variables").count(1),
		Objectives: problem.get("objectives").count(2),
		Position:   problem.get("position").count(1),
	}
	if len(problem.report.faults) > before || name == "" {
		return b, false
	}
	b, err := problems.New(name, size)
	if err != nil {
		problem.report.add(problem.line, "%v", err) // it names the problem itself
	}
	return b, err == nil
}
