package study

import (
	"errors"

	"github.com/paretogen/paretogen/moea"
)

// readFidelity adds the variable of the levels to a sound problem.
func (d *definition) readFidelity() {
	given := d.top.get("fidelity")
	if !given.given() {
		return
	}
	keys := given.section("fidelity", "fidelity")
	named := keys.need("name", "give the key under which the simulator gets the level, such as `name: mesh`")
	values := keys.need("values", "list the levels from the cheapest to the truth, such as [11, 31]")
	cost := keys.need("cost", "list what a call costs at each level, in any unit, such as [1, 10]")
	name := named.text()
	if d.faulty() {
		return
	}
	levels, costs := values.distinct("[11, 31]"), cost.numbers("[1, 10]")
	if d.faulty() {
		return
	}
	if len(costs) != len(levels) {
		cost.fault("values has %d items, and cost has %d; give a cost for each level", len(levels), len(costs))
		return
	}
	v := d.contextVariable("fidelity", contextKey{value{owner: d.top, field: name, line: named.line}, levels})
	if d.faulty() {
		return
	}
	for k, level := range levels {
		v.Fidelity = append(v.Fidelity, moea.Level{Value: level.of(v), Cost: costs[k]})
	}
	v.Was = readWas(keys.get("was"), v)
	d.Variables = append(d.Variables, v)
	if fault, found := errors.AsType[*moea.ProblemError](d.Validate()); found && !d.faulty() {
		cost.fault("%s", fault.Reason)
	}
}
