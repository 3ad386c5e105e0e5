package moea

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
)

// A Definition is the problem and seed that a Store files its results under.
type Definition struct {
	Problem Problem
	Seed    uint64
}

// A Definable is a Store that waits to be told its problem and seed, so that a caller need not give them twice. A driver does that before it records.
type Definable interface {
	Store
	Define(Definition) error
}

// Check refuses a search whose vectors the store would file under the wrong names,
// or whose run it would describe wrongly. A nil Definition suits every search.
func (d *Definition) Check(search Definition) error {
	if d == nil {
		return nil
	}
	stored := d.clauses()
	given := search.clauses()
	for i := range min(len(stored), len(given)) {
		if stored[i] != given[i] {
			return fmt.Errorf("the store was opened with %s, but the search has %s; give both the same problem and seed", stored[i], given[i])
		}
	}
	return nil
}

func (d Definition) clauses() []string {
	p := d.Problem
	rules := slices.Sorted(slices.Values(lists.Map(p.Rules, Rule.String)))
	return append(p.Clauses(), fmt.Sprintf("the rules %q", rules), fmt.Sprintf("the mixtures %v", p.Mixtures),
		fmt.Sprintf("Noisy %t", p.Noisy), fmt.Sprintf("the seed %d", d.Seed))
}

// Clauses spells out what gives the problem's vectors their meaning. Each list comes
// before its members, so two problems that differ do so before either runs out.
func (p Problem) Clauses() []string {
	clauses := []string{
		fmt.Sprintf("the variables %q", p.VariableNames()),
		fmt.Sprintf("the objectives %q", p.ObjectiveNames()),
		fmt.Sprintf("the constraints %q", p.ConstraintNames()),
	}
	for _, v := range p.Variables {
		clause := fmt.Sprintf("%q from %v to %v (whole: %t, step: %v, log: %t)", v.Name, v.Min, v.Max, v.Whole(), v.Step, v.Log)
		if !v.Ordered() {
			clause = fmt.Sprintf("the choices %q for %q", v.Choices, v.Name)
		}
		if v.Values != nil {
			clause += fmt.Sprint(" with the values ", v.Values)
		}
		if v.When != nil {
			clause += fmt.Sprint(" when ", v.When)
		}
		if v.Given {
			clause += " as a condition"
		}
		if v.Case {
			clause += " in cases"
		}
		if v.Fidelity != nil {
			clause += fmt.Sprint(" with the levels and costs ", v.Fidelity)
		}
		clauses = append(clauses, clause)
	}
	if len(p.Cases) > 0 {
		clauses = append(clauses, fmt.Sprint("the cases ", p.Stages().settings))
	}
	for _, o := range p.Objectives {
		goal := map[bool]string{false: "minimised", true: "maximised"}[o.Maximize]
		if o.Targeted {
			goal = fmt.Sprint("brought near to ", o.Target)
		}
		if o.Mean {
			goal += " in the mean"
		}
		clauses = append(clauses, fmt.Sprintf("%q %s", o.Name, goal))
	}
	for _, c := range p.Constraints {
		clauses = append(clauses, fmt.Sprintf("%q limited to [%v, %v]", c.Name, c.Min, c.Max))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Data)) {
		clauses = append(clauses, fmt.Sprintf("the data %q with the checksum %x", name, ExactKey(p.Data[name])))
	}
	formulas := lists.Map(p.Formulas, func(f Formula) string { return f.Name() + " = " + f.String() })
	return append(clauses, fmt.Sprintf("the formulas %q", slices.Sorted(slices.Values(formulas))))
}
