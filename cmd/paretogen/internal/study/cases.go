package study

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

const (
	casesExample = "{temp: [-40, 125], vdd: [3.0, 3.6]}"
	caseExample  = "{name: hot, temp: 125, vdd: 3.0}"
	// maxCaseKeys bounds the time to read a study.
	maxCaseKeys = 200
)

// A contextKey is a key of the cases or the fidelity, with each value that was typed for it.
type contextKey struct {
	value
	items []value
}

// readCases adds the variables of the cases to a sound problem.
func (d *definition) readCases() {
	given := d.top.get("cases")
	if !given.given() {
		for i, o := range d.Objectives {
			if o.Mean {
				d.entries["objectives"][i].get("over").refuse("the study has no cases; add them, or remove it")
			}
		}
		return
	}
	var keys []contextKey
	var was value
	var listed []listedCase
	if given.node.Kind == yaml.SequenceNode {
		keys, listed, was = readCaseList(given)
	} else {
		keys, was = readGrid(given)
	}
	switch {
	case d.faulty():
		return
	case len(keys) == 0:
		given.fault("cases: there are no values; give the simulator something to tell the cases by, as in %s", casesExample)
	case len(keys) > maxCaseKeys:
		given.fault("cases: there are %d keys, and there may be %d; give each case one text, and let the simulator look up the rest", len(keys), maxCaseKeys)
		return
	}
	designed := len(d.Variables)
	for _, key := range keys {
		d.Variables = append(d.Variables, moea.ByCase(d.contextVariable("cases", key)))
	}
	if d.faulty() {
		return
	}
	variables := d.Variables[designed:]
	readCasesWas(was, variables)
	for i, c := range listed {
		values := map[string]float64{}
		for k, v := range variables {
			values[v.Name] = keys[k].items[i].of(v)
		}
		d.Cases = append(d.Cases, moea.Case{Name: c.name, Values: values})
	}
	if fault, found := errors.AsType[*moea.ProblemError](d.Validate()); found && !d.faulty() {
		if fault.List == "cases" && fault.Index >= 0 {
			listed[fault.Index].fault("%v", fault)
		} else {
			given.fault("cases: %v", fault)
		}
	}
}

func readGrid(given value) (keys []contextKey, was value) {
	for _, key := range namedValues(given, casesExample) {
		switch {
		case key.field == "was":
			was = key
		case !key.given():
			key.refuse("give its values, as in %s", casesExample)
		case key.field == "name":
			key.fault("cases: a grid's cases are named by their values; give a list of cases, such as [%s], or call this key otherwise", caseExample)
		default:
			keys = append(keys, contextKey{key, key.distinct("[-40, 125]")})
		}
	}
	return keys, was
}

type listedCase struct {
	value
	name string
}

// readCaseList returns keys that have an item for each case.
func readCaseList(given value) (keys []contextKey, cases []listedCase, was value) {
	if n := len(given.node.Content); n > moea.MaxCases+1 {
		given.fault("cases: there are %d, and a problem may have %d; list those that can govern", n, moea.MaxCases)
		return nil, nil, was
	}
	var all []map[string]value
	for _, item := range given.items("") {
		if item.node.Kind != yaml.MappingNode {
			item.refuse("give its values by name, such as %s", caseExample)
			continue
		}
		c, values, own := listedCase{value: item}, namedValues(item, caseExample), map[string]value{}
		if len(values) == 1 && values[0].field == "was" && was.node == nil {
			was = values[0]
			continue
		}
		for _, v := range values {
			switch {
			case v.field == "was":
				v.fault("was is no key of a case; give it once, as an item of its own: `- was: {vdd: 3.3}`")
			case !v.given():
				v.refuse("give a number or a text; if a comma split it off another, write a decimal point")
			case v.field == "name":
				c.name = v.printable()
			default:
				own[v.field] = v
				if len(keys) <= maxCaseKeys && !slices.ContainsFunc(keys, func(k contextKey) bool { return k.field == v.field }) {
					keys = append(keys, contextKey{value: v})
				}
			}
		}
		cases, all = append(cases, c), append(all, own)
	}
	if len(given.owner.report.faults) > 0 {
		return nil, nil, was
	}
	for i, own := range all {
		for k, key := range keys {
			v, has := own[key.field]
			if !has {
				cases[i].fault("case %d has no value for %.60s, which line %d gives; give every case the same keys", i+1, key.field, key.line)
				break
			}
			keys[k].items = append(keys[k].items, v)
		}
	}
	return keys, cases, was
}

// readCasesWas reads the values that some keys had in the results that were made without them.
func readCasesWas(was value, variables []moea.Variable) {
	names := lists.Map(variables, func(v moea.Variable) string { return v.Name })
	for _, v := range namedValues(was, "{vdd: 3.3}") {
		switch k := slices.Index(names, v.field); {
		case k < 0:
			v.fault("was: %.60q is no key of the cases; %s", v.field, suggest.Fix(v.field, names))
		case !v.given():
			v.refuse("give the value that it had in the results so far")
		default:
			variables[k].Was = readWas(v, variables[k])
		}
	}
}

// contextVariable returns a variable with a key's numbers or texts. Numbers reach the simulator as whole ones only if all were typed so.
func (d *definition) contextVariable(list string, key contextKey) moea.Variable {
	d.checkContextName(list, key.value)
	numbers := lists.Keep(key.items, value.numeric)
	if len(numbers) == len(key.items) {
		v := moea.Catalogue(key.field, slices.Compact(slices.Sorted(slices.Values(lists.Map(numbers, value.number))))...)
		if slices.ContainsFunc(numbers, func(item value) bool { return strings.Contains(item.node.Value, ".") }) {
			v.Kind = moea.Continuous
		}
		return v
	}
	var choices []string
	for _, item := range key.items {
		if item.numeric() {
			continue
		}
		if item.lacksCommas() {
			item.refuse("put commas between the numbers of a list, or quotes around a text")
			break
		}
		if text := item.printable(); len(numbers) > 0 {
			item.refuse("%s is also %s; give only numbers, without units, or put those in quotes to make them texts", key.field, numbers[0].node.Value)
			break
		} else if !slices.Contains(choices, text) {
			choices = append(choices, text)
		}
	}
	return moea.Choice(key.field, choices...)
}

func (d *definition) checkContextName(list string, key value) {
	name := key.field
	at := slices.IndexFunc(d.Variables, func(v moea.Variable) bool { return v.Name == name || v.Array == name })
	switch {
	case name == "" || name != strings.TrimSpace(table.OneLine(name)):
		key.fault("%s: %.60q cannot be a name; give one without control characters, line breaks and outer spaces", list, name)
	case at >= 0 && d.Variables[at].Case:
		key.fault("%s: %.60q is also a key of the cases; rename one of them", list, name)
	case at >= 0:
		role := d.Variables[at].Role()
		key.fault("%s: %.60q is also a %s; remove it under %ss, or rename one of them", list, name, role, role)
	case slices.Contains(d.OutputNames(), name):
		key.fault("%s: %.60q is also an output; rename one of them", list, name)
	case table.Reserved(d.Problem, name):
		key.fault("%s: paretogen's results have a column %q; choose another name, such as %q", list, name, name+"_value")
	case simulator.Reserved(name):
		key.fault("%s: the simulator gets a number of each call as %s; choose another name", list, name)
	}
}
