package cli

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestSizedVariableStandsForItsElements(t *testing.T) {
	problem := moea.Problem{Variables: append(moea.Sized(moea.Real("a", 0, 9), 2), moea.Real("k", 0, 9))}
	for text, want := range map[string]string{
		"k=1,a=[2, 3]":  "map[a[0]:2 a[1]:3 k:1] <nil>",
		"a=4,k=1":       "map[a[0]:4 a[1]:4 k:1] <nil>",
		"a[1]=4":        "map[a[1]:4] <nil>",
		"a=[1,2,3],k=1": "map[] a has the size 2, but is given 3 values",
		"a=2,5":         `map[] a[1] is "2,5"; write a decimal point, and no commas: 1234.5`,
	} {
		if got := fmt.Sprint(parseElements([]string{text}, problem, parseNumber)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
