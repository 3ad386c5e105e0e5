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
			readEachWas(entry.get("was"), elements)
		}
		for _, v := range elements {
			variables, entries = append(variables, v), append(entries, entry)
		}
	}
	d.Variables, d.entries["variables"] = variables, entries
}

// listsWas reports whether a variable's entry gives each element a `was` of its own.
func listsWas(entry *section) bool {
	was := entry.get("was")
	return entry.get("size").given() && was.given() && was.node.Kind == yaml.SequenceNode
}

func readEachWas(was value, elements []moea.Variable) {
	if !listsWas(was.owner) {
		return
	}
	items := was.items("")
	if len(items) != len(elements) {
		was.fault("was has %d values, and the size is %d; give one for each element, or a single one for all", len(items), len(elements))
		return
	}
	for i, item := range items {
		elements[i].Was = readWas(item, elements[i])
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
