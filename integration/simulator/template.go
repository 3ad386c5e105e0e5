package simulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// The names under which a simulator gets a call's ID and seed.
const idName, seedName = "PARETOGEN_ID", "PARETOGEN_SEED"

// placeholder matches {{name}}, and an opening that is never closed.
var placeholder = regexp.MustCompile(`\{\{([^{}\r\n]*)(\}\}|\}|[\r\n]|$)`)

func placeholderName(match []byte) string { return string(bytes.Trim(match, "{} \t")) }

// checkTemplate refuses a template that would leave a placeholder as it is, or that has none.
func checkTemplate(path string, text []byte, problem moea.Problem) error {
	known := append(problem.VariableNames(), idName, seedName)
	matches := placeholder.FindAllIndex(text, -1)
	if len(matches) == 0 {
		return fmt.Errorf("the template %s has no placeholder such as {{%s}}; add one and save it as UTF-8, or take it off the list", path, known[0])
	}
	for _, at := range matches {
		match, fault := text[at[0]:at[1]], ""
		if name := placeholderName(match); !bytes.HasSuffix(match, []byte("}}")) {
			fault = "is not closed with }}; for two opening braces that are just text, write {{}}"
		} else if name != "" && !slices.Contains(known, name) {
			fault = "names no variable; " + suggest.Fix(name, known)
		}
		if fault != "" {
			return fmt.Errorf("%s:%d: %.60s %s", path, 1+bytes.Count(text[:at[0]], []byte("\n")), bytes.TrimSpace(match), fault)
		}
	}
	return nil
}

// fill replaces the placeholders of a checked template, and leaves every other byte as it is.
func fill(text []byte, values map[string]string) []byte {
	return placeholder.ReplaceAllFunc(text, func(match []byte) []byte { return []byte(values[placeholderName(match)]) })
}

// placeholderValues returns the text for each name: numbers as in the input line, and choices without quotes.
func placeholderValues(problem moea.Problem, trial moea.Trial, seed uint64) map[string]string {
	values := map[string]string{"": "{{", idName: strconv.Itoa(trial.ID), seedName: strconv.FormatUint(seed, 10)}
	for j, v := range problem.Variables {
		if v.Kind == moea.Categorical {
			values[v.Name] = v.Choices[int(trial.X[j])]
		} else {
			number, _ := json.Marshal(v.Value(trial.X[j])) // it is finite
			values[v.Name] = string(number)
		}
	}
	return values
}
