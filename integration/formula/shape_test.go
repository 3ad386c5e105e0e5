package formula_test

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

func TestWhatAFormulaPlainlySaysOfAnArray(t *testing.T) {
	scope := formula.Scope{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Outputs: []string{"a", "b"}, Data: map[string][]float64{"seen": {1, 2, 3, 4, 5, 6}}}
	size := func(string) int { return 6 }
	for text, want := range map[string]string{
		"max(b)":                       "{{b 0 6} true false false} []",
		"min(a[2:-1])":                 "{{a 2 5} false true false} []",
		"max(abs(a[1:][1:3]))":         "{{a 2 4} true false true} []",
		"a[-1]":                        "{{a 5 6} true true false} []",
		"min(abs(a))":                  "[]",
		"max(a) + 1":                   "[]",
		"max(2 * a)":                   "[]",
		"max(seen)":                    "[]",
		"mean(a / seen)":               "[]",
		"mean(a - b)":                  "[]",
		"mean(2 * a - seen)":           "[]",
		"mean(log(a) - sqrt(seen))":    "[]",
		"sqrt(mean((seen - b)^2))":     "[{{b 0 6} {seen 0 6}}]",
		"max(abs(a[1:3] - seen[:2]))":  "[{{a 1 3} {seen 0 2}}]",
		"mean(log(a / seen)^2)":        "[{{a 0 6} {seen 0 6}}]",
		"mean((log(a) - log(seen))^2)": "[{{a 0 6} {seen 0 6}}]",
		"max(abs(1 - a / seen))":       "[{{a 0 6} {seen 0 6}}]",
	} {
		o, err := scope.Output("y", text)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(o.Comparisons(size))
		if e, plain := o.Extreme(size); plain {
			got = fmt.Sprint(e, " ", got)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
