package results

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// applyUnits reads a sheet's header and its percent signs by the problem's units.
func applyUnits(s *sheet.Sheet, problem moea.Problem) {
	if len(problem.Units) == 0 {
		return
	}
	owners := newOwners(problem)
	dropUnits(s, problem, owners)
	for j, column := range s.Columns {
		if problem.Units[owners.of(column)] == "%" {
			s.InPercent(j)
		}
	}
}

// dropUnits takes a column such as "Mass (kg)" or "flow[0] (l/min)" for what it names, if that is its unit in the problem.
// A unit's letter case counts, since mW is not MW.
func dropUnits(s *sheet.Sheet, problem moea.Problem, owners owners) {
	units := slices.Compact(slices.Sorted(maps.Values(problem.Units)))
	for j, column := range s.Columns {
		if owners.exact[column] != "" {
			continue
		}
		for _, unit := range units {
			name, has := strings.CutSuffix(column, sheet.Tidy(table.Heading("", unit)))
			name = strings.TrimSpace(name)
			if !has || unit == "" || owners.of(column) != "" && column != table.Heading(name, unit) {
				continue // flow(1) is an element, even if the unit is 1
			}
			if owner := owners.of(name); problem.Units[owner] == unit && !slices.Contains(s.Columns, name) && !outspelt(s, name, owner) {
				s.Columns[j] = name
				break
			}
		}
	}
}

// outspelt reports whether a name is another spelling of one that has its own column.
func outspelt(s *sheet.Sheet, name, own string) bool {
	return sheet.Fold(name) == sheet.Fold(own) && slices.Contains(s.Columns, own)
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
