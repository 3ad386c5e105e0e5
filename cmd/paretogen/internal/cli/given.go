package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// givenFlag holds the values of conditions, as they were typed.
type givenFlag []string

func (f *givenFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "given", nil, "the conditions, as `NAME=VALUE,...`")
}

// some returns valid values for any of a problem's conditions.
func (f givenFlag) some(problem moea.Problem) (map[string]float64, error) {
	values, err := parseElements(f, problem, func(name, text string) (float64, error) {
		if j := slices.Index(problem.VariableNames(), name); j >= 0 && problem.Variables[j].Given {
			return parseValue(problem.Variables[j], text)
		}
		return 0, nil // Given names the fault
	})
	if err == nil {
		_, err = problem.Given(values)
	}
	if err != nil {
		return nil, fmt.Errorf("--given: %w", err)
	}
	return values, nil
}

// all is some, but needs every condition.
func (f givenFlag) all(problem moea.Problem) (map[string]float64, moea.Given, error) {
	values, err := f.some(problem)
	if err != nil {
		return nil, moea.Given{}, err
	}
	given, err := problem.AllGiven(values)
	if err != nil {
		return nil, given, fmt.Errorf("%w; give them all, as in %s", err, strings.Join(exampleGiven(problem), " "))
	}
	return values, given, nil
}

func parseValue(v moea.Variable, text string) (float64, error) {
	if text = strings.TrimSpace(text); v.Choices == nil {
		return table.ParseNumber(text)
	}
	if at := slices.Index(v.Choices, text); at >= 0 {
		return float64(at), nil
	}
	return 0, errors.New(suggest.Fix(text, v.Choices))
}

// exampleGiven returns the arguments for the middle of the conditions' ranges, or none for a problem without any.
func exampleGiven(problem moea.Problem) []string {
	pairs := lists.Map(lists.Pick(problem.Variables, problem.Conditions()), func(v moea.Variable) string {
		if v.Choices != nil {
			return v.Name + "=" + v.Choices[0]
		}
		middle, _ := strconv.ParseFloat(roughly((v.Min+v.Max)/2, (v.Max-v.Min)/100), 64) // it reads what roughly writes
		return fmt.Sprint(v.Name, "=", v.Value(v.Nearest(middle)))
	})
	if len(pairs) == 0 {
		return nil
	}
	return []string{"--given", strings.Join(pairs, ",")}
}
