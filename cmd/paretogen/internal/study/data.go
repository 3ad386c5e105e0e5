package study

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

const dataExample = "{seen: [1.2, 1.9, 2.4]} or {seen: {file: flow.csv, column: q}}"

// readData adds the constant arrays. Their names are checked only against a sound problem.
func (d *definition) readData(patterned []string) {
	report := d.top.report
	sound := len(report.faults) == 0
	for _, v := range optionalValues(d.top.get("data"), dataExample) {
		before, name := len(report.faults), v.field
		v.field = fmt.Sprintf("data %.60q", name)
		if slices.Contains(patterned, name) {
			v.fault("%s has the name of a pattern under evaluate; rename one of them", v.field)
		}
		values := v.constants()
		if len(report.faults) > before || !sound {
			continue
		}
		alone := d.Problem
		alone.Data = map[string][]float64{name: values}
		if err := alone.Validate(); err != nil {
			v.fault("%v", err)
		} else if d.Data == nil {
			d.Data = alone.Data
		} else {
			d.Data[name] = values
		}
	}
}

// constants returns the numbers of a list or of a table's column, or a single one.
func (v value) constants() []float64 {
	switch {
	case !v.given():
		v.refuse("give its values, as in %s", dataExample)
		return nil
	case v.node.Kind == yaml.ScalarNode:
		return []float64{v.number()}
	case v.node.Kind == yaml.SequenceNode:
		return v.numbers("[1.2, 1.9, 2.4]")
	}
	before := len(v.owner.report.faults)
	entry := v.section("data", v.field)
	file, column := readTableFile(entry), entry.need("column", "give the name in the table's header")
	if name := column.text(); len(v.owner.report.faults) == before {
		values, err := readColumn(file.from(entry.report.path), name, file.table)
		if err != nil {
			entry.fault(file.line, "%s", tableHints.Replace(err.Error()))
		}
		return values
	}
	return nil
}

// readColumn returns the numbers below a name. The column may end before the table does, but may have no gap.
func readColumn(path, name string, options sheet.Options) ([]float64, error) {
	options.Names = []string{name}
	table, err := sheet.Read(path, options)
	if err != nil {
		return nil, err
	}
	found, err := table.Find(name)
	if err != nil {
		return nil, err
	}
	j, rows := found[0], table.Len()
	if j < 0 {
		named := slices.DeleteFunc(slices.Clone(table.Columns), func(name string) bool { return name == "" })
		for _, column := range named {
			if at := strings.IndexAny(column, "[("); at > 0 && sheet.Fold(column[:at]) == sheet.Fold(name) {
				return nil, fmt.Errorf("%s has no column %q; give the name with its unit, in quotes: %q", table.Source, name, column)
			}
		}
		return nil, fmt.Errorf("%s has no column %q; %s", table.Source, name, suggest.Fix(name, named))
	}
	if err := table.CheckCalculated(j); err != nil {
		return nil, err
	}
	for rows > 0 && table.Text(rows-1, j) == "" {
		rows--
	}
	if rows > 0 {
		if err := table.CheckUnbroken(rows-1, j); err != nil {
			return nil, err
		}
	}
	values := make([]float64, rows)
	for i := range values {
		if err := table.CheckAligned(i); err != nil {
			return nil, err
		}
		if values[i], err = table.Number(i, j); err != nil {
			return nil, err
		}
	}
	if err := moea.CheckArray(values); err != nil {
		return nil, fmt.Errorf("%s: %s %w", table.Source, table.Label(j), err)
	}
	return values, nil
}
