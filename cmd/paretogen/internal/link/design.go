package link

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// elementsOf returns, by the name of each variable that has a size, the columns of its elements.
func elementsOf(problem moea.Problem) map[string][]int {
	elements := map[string][]int{}
	for j, v := range problem.Variables {
		if v.Array != "" {
			elements[v.Array] = append(elements[v.Array], j)
		}
	}
	return elements
}

// designOf has nil for what is absent, and a list for a variable that has a size.
func designOf(problem moea.Problem, x []float64) map[string]any {
	design, values := map[string]any{}, lists.Map(problem.Values(x), typed)
	for j, v := range problem.Variables {
		if v.Array == "" {
			design[v.Name] = values[j]
		}
	}
	for name, columns := range elementsOf(problem) {
		design[name] = listOf(lists.Pick(values, columns))
	}
	return design
}

// typed lets a real number keep its point, so that it is read as one.
func typed(value any) any {
	if number, is := value.(float64); is {
		return json.Number(strconv.FormatFloat(number, 'e', -1, 64))
	}
	return value
}

// listOf returns nil if all elements are absent.
func listOf(elements []any) any {
	if !slices.ContainsFunc(elements, func(element any) bool { return element != nil }) {
		return nil
	}
	return elements
}

// designFrom returns the design that has some values or, if the problem has cases or levels, the call.
func designFrom(problem moea.Problem, values map[string]float64) ([]float64, error) {
	x, lacking := results.NamedDesign(problem, values)
	if len(lacking) == 0 {
		return x, nil
	}
	why := ""
	if slices.Index(problem.VariableNames(), lacking[len(lacking)-1]) >= problem.Designed() {
		why = "; with cases or levels, a result is that of one call, and must say in which it was made"
	}
	return nil, fmt.Errorf("the design has no value for %s%s", strings.Join(lacking, ", "), why)
}

// designValuesOf is valuesOf where a case or a level has no place.
func designValuesOf(problem moea.Problem, written map[string]any) (map[string]float64, error) {
	for _, name := range problem.VariableNames()[problem.Designed():] {
		if _, has := written[name]; has {
			return nil, fmt.Errorf("%s is no part of a design, which stands in every case at the last level; leave it out", name)
		}
	}
	return valuesOf(problem.OfDesigns(), written)
}

// valuesOf turns the values of some variables, as a program writes them, into those of a design.
func valuesOf(problem moea.Problem, written map[string]any) (map[string]float64, error) {
	written, err := spread(problem, written)
	if err != nil {
		return nil, err
	}
	values, names := map[string]float64{}, problem.VariableNames()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		j := slices.Index(names, name)
		if j < 0 && slices.Contains(problem.OutputNames(), name) {
			return nil, fmt.Errorf("%q is an output, and no part of a design; give only the variables", name)
		} else if j < 0 {
			return nil, fmt.Errorf("%q is not a variable or a condition; %s", name, suggest.Fix(name, names))
		}
		number, isNumber := written[name].(float64)
		switch choices, text := problem.Variables[j].Choices, fmt.Sprint(written[name]); {
		case written[name] == nil: // absent
		case slices.Contains(choices, text):
			values[name] = float64(slices.Index(choices, text))
		case choices != nil:
			return nil, fmt.Errorf("%s is %q; %s", name, text, suggest.Fix(text, choices))
		case !isNumber:
			return nil, fmt.Errorf("%s is %q; give a number", name, text)
		default:
			values[name] = number
		}
	}
	return values, nil
}

// spread gives each element of a variable that has a size its own name.
func spread(problem moea.Problem, written map[string]any) (map[string]any, error) {
	written = maps.Clone(written)
	for name, columns := range elementsOf(problem) {
		value := written[name]
		delete(written, name)
		if value == nil {
			continue
		}
		list, _ := value.([]any)
		if len(list) != len(columns) {
			return nil, fmt.Errorf("%s has the size %d; give a list or an array of so many values, in place of %.60s", name, len(columns), fmt.Sprint(value))
		}
		for i, j := range columns {
			written[problem.Variables[j].Name] = list[i]
		}
	}
	return written, nil
}
