package results

import (
	"cmp"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// applyUnits reads a sheet's header and its percent signs by the problem's units.
func applyUnits(s *sheet.Sheet, problem moea.Problem) {
	if len(problem.Units) == 0 {
		return
	}
	dropUnits(s, problem)
	owners := newOwners(problem)
	for j, column := range s.Columns {
		if problem.Units[owners.of(column)] == "%" {
			s.InPercent(j)
		}
	}
}

// dropUnits takes a column such as "mass (kg)" for mass, if that is its unit in the problem.
func dropUnits(s *sheet.Sheet, problem moea.Problem) {
	for _, name := range Names(problem) {
		if j := slices.Index(s.Columns, table.Heading(name, problem.Unit(name))); j >= 0 && !slices.Contains(s.Columns, name) && !slices.Contains(Names(problem), s.Columns[j]) {
			s.Columns[j] = name
		}
	}
}

// owners finds the variable or output that a column belongs to. For an element, that is its array.
type owners struct {
	// exact holds the owner of each name, folded that of each folded one, and arrays that of each folded name that may have elements.
	exact, folded, arrays map[string]string
}

func newOwners(problem moea.Problem) owners {
	o := owners{map[string]string{}, map[string]string{}, map[string]string{}}
	add := func(name, owner string, array bool) {
		o.exact[name] = owner
		o.folded[sheet.Fold(name)] = owner
		if array {
			o.arrays[sheet.Fold(name)] = owner
		}
	}
	for _, v := range problem.Variables {
		if v.Array == "" {
			add(v.Name, v.Name, false)
		} else {
			add(v.Array, v.Array, true)
		}
	}
	for _, name := range problem.OutputNames() {
		add(name, name, problem.Size(name) != 1)
	}
	return o
}

// of returns "" for a column that is none of the problem's.
func (o owners) of(column string) string {
	return cmp.Or(o.exact[column], o.folded[sheet.Fold(column)], o.arrays[sheet.ArrayOf(column)])
}
