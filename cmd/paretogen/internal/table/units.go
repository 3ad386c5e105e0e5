package table

import (
	"cmp"

	"github.com/paretogen/paretogen/moea"
)

// Quantity returns the text of a number with the unit, if any, of the variable or output that it measures.
func Quantity(problem moea.Problem, name, number string) string {
	return withUnit(number, problem.Unit(name))
}

func withUnit(number, unit string) string {
	if unit == "" {
		return number
	}
	return number + " " + OneLine(unit)
}

// Heading returns the name of a column as aligned text has it, as in "mass (kg)".
func Heading(name, unit string) string {
	if unit == "" {
		return OneLine(name)
	}
	return OneLine(name + " (" + unit + ")")
}

// Unit returns that of a column's numbers.
func (t Table) Unit(column string) string {
	if len(t.problem.Units) == 0 {
		return "" // which spares a search among thousands of variables
	}
	return t.problem.Unit(cmp.Or(t.arrays[column].output, column))
}
