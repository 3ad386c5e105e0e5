package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// wholePair captures NAME=[VALUE,...] or NAME=VALUE among other pairs.
var wholePair = regexp.MustCompile(`([^=,]+)=\s*(?:\[([^\]]*)\]|([^=,]*))`)

// byElement respells the pairs that name a sized variable, as one for each element. They give a list, or one value for all.
func byElement(texts []string, problem moea.Problem) (_ []string, err error) {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = wholePair.ReplaceAllStringFunc(text, func(pair string) string {
			parts := wholePair.FindStringSubmatch(pair)
			name, values := strings.TrimSpace(parts[1]), strings.Fields(strings.ReplaceAll(parts[2], ",", " "))
			elements := lists.Keep(problem.Variables, func(v moea.Variable) bool { return v.Array == name })
			if name == "" || len(elements) == 0 {
				return pair
			}
			if parts[3] != "" {
				values = slices.Repeat(parts[3:], len(elements))
			}
			if len(values) != len(elements) {
				err = fmt.Errorf("%s has the size %d, but is given %s", name, len(elements), counted(len(values), "value"))
				return pair
			}
			for k, v := range elements {
				values[k] = v.Name + "=" + values[k]
			}
			return strings.Join(values, ",")
		})
	}
	return texts, err
}

// parseElements is parsePairs for names that may be those of a problem's sized variables.
func parseElements[T any](texts []string, problem moea.Problem, parse func(name, text string) (T, error)) (map[string]T, error) {
	texts, err := byElement(texts, problem)
	if err != nil {
		return nil, err
	}
	return parsePairs(texts, parse)
}
