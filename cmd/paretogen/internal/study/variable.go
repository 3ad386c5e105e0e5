package study

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

const maxChoices = 1000

func readVariable(entry *section, name string) (v moea.Variable) {
	without := func(list value, keys ...string) {
		for _, key := range keys {
			if other := entry.get(key); other.given() && list.node != nil {
				other.refuse("a variable with %s takes no %s; remove one of the two", list.field, key)
			}
		}
	}
	was := entry.get("was")
	if listsEach(was) {
		was.node = nil
	}
	if choices := entry.get("choices"); choices.node != nil || entry.excuses("choices") {
		without(choices, "type", "min", "max", "step", "log", "values")
		v = moea.Choice(name, readList(choices, "[steel, titanium]")...)
		v.Was = readWas(was, v)
		return v
	}
	if values := entry.get("values"); values.node != nil || entry.excuses("values") {
		without(values, "min", "max", "step", "log")
		const example = "[15, 20, 25]"
		if v = moea.Catalogue(name); readList(values, example) != nil {
			v = moea.Catalogue(name, lists.Map(values.items(example), value.number)...)
		}
	} else {
		const fix = "give min and max, values, or choices"
		v = moea.Real(name, firstBound(entry.need("min", fix)), firstBound(entry.need("max", fix)))
		v.Step, v.Log = entry.get("step").number(), entry.get("log").flag()
	}
	if kind := entry.get("type").word([]string{"real", "int"}, map[string]string{"float": "real", "integer": "int"}); kind != "" {
		v.Kind = map[string]moea.Kind{"real": moea.Continuous, "int": moea.Integer}[kind]
	}
	v.Was = readWas(was, v)
	return v
}

// readWas returns the value that a variable had in earlier results, or nil.
func readWas(was value, v moea.Variable) *float64 {
	if !was.given() || !v.Ordered() && v.Choices == nil {
		return nil
	}
	return new(was.of(v))
}

// of returns the value as a design holds it for a variable.
func (v value) of(variable moea.Variable) float64 {
	if variable.Ordered() {
		return v.number()
	}
	choice := slices.Index(variable.Choices, v.text())
	if choice < 0 && v.node.Kind == yaml.ScalarNode {
		v.refuse("%s", suggest.Fix(v.node.Value, variable.Choices))
	}
	return float64(choice)
}

// readList returns a variable's choices or values as they were typed.
func readList(list value, example string) []string {
	texts := list.separated(example)
	if len(texts) > maxChoices {
		list.fault("there are %d %s; list at most %d", len(texts), list.field, maxChoices)
	}
	return texts
}

// separated is texts for a list that may hold numbers.
func (v value) separated(example string) []string {
	texts := v.texts(example)
	// [1,2,4] and [1, 2, 4] are clear, but [0,5, 1,25] may be two numbers or four.
	var tight string
	spaced := false
	for i := 1; i < len(texts); i++ {
		if splitAtComma(v.node.Content[i-1], v.node.Content[i]) {
			tight = texts[i-1] + "," + texts[i]
		} else if wholePart.MatchString(texts[i-1]) {
			spaced = true
		}
	}
	if tight != "" && spaced {
		v.fault("%s holds %s, which could be one number or two; write a decimal point, or a space after every comma", v.field, tight)
	}
	return texts
}
