package study

import (
	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/moea"
)

// The limits on the variables that sizes make in one study, and so on the time to read it.
const (
	maxElements = 10_000
	// maxOptional is for those with a `when`, each of which makes sampling slower.
	maxOptional = 1000
)

// expandSizes replaces each variable that has a size by its elements, which share its entry.
// It follows the checks, so that a fault is reported once and not for each element.
func (d *definition) expandSizes() {
	var variables []moea.Variable
	var entries []*section
	room, optional := maxElements, 0
	for j, entry := range d.entries["variables"] {
		elements, size := d.Variables[j:j+1], entry.get("size")
		n := size.count(1)
		if entry.get("when").given() {
			optional += n
		}
		switch {
		case n > room:
			size.refuse("a study's sizes may add up to %d; vary fewer numbers, such as a curve's control points", maxElements)
		case optional > maxOptional:
			size.refuse("the sizes of variables with a `when` may add up to %d; remove it, and let the simulator ignore their values", maxOptional)
			optional -= n
		case n > 0:
			elements, room = moea.Sized(d.Variables[j], n), room-n
			readEach(entry.get("min"), elements, func(v *moea.Variable, item value) { v.Min = item.number() })
			readEach(entry.get("max"), elements, func(v *moea.Variable, item value) { v.Max = item.number() })
			readEach(entry.get("was"), elements, func(v *moea.Variable, item value) { v.Was = readWas(item, *v) })
		}
		for _, v := range elements {
			variables, entries = append(variables, v), append(entries, entry)
		}
	}
	d.Variables, d.entries["variables"] = variables, entries
}

// listsEach reports whether a key of a variable's entry gives each element a value of its own.
func listsEach(key value) bool {
	return key.owner.get("size").given() && key.given() && key.node.Kind == yaml.SequenceNode
}

// firstBound returns a bound, or that of the first element.
func firstBound(bound value) float64 {
	if !listsEach(bound) {
		return bound.number()
	}
	if numbers := bound.numbers("[0, 1]"); len(numbers) > 0 {
		return numbers[0]
	}
	return 0
}

func readEach(key value, elements []moea.Variable, read func(element *moea.Variable, item value)) {
	if !listsEach(key) {
		return
	}
	items := key.items("")
	if len(items) != len(elements) {
		key.fault("%s has %d values, and the size is %d; give one for each element, or a single one for all", key.field, len(items), len(elements))
		return
	}
	for i, item := range items {
		read(&elements[i], item)
	}
}

// elementsOf returns the names of a sized variable's elements, and any other name as it is.
func elementsOf(problem moea.Problem, name string) (names []string) {
	for _, v := range problem.Variables {
		if v.Array == name && name != "" {
			names = append(names, v.Name)
		}
	}
	if names == nil {
		return []string{name}
	}
	return names
}
