package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestEveryTableShowsANarrowRange(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: x, min: 1550.001, max: 1550.009}]\n"+twoObjectives)
	content := "x,f1,f2\n"
	for i := range 9 {
		content += fmt.Sprintf("1550.00%d,1550.00%d,1550.00%d\n", i+1, i+1, 9-i)
	}
	f.write("past.csv", content)
	for _, command := range []string{
		"learn past.csv --study study.yaml", "suggest study.yaml -n 3", "export past.db", "explain past.db",
		"query past.db --best f1", "predict past.db --set x=1550.0045", "densify past.db -n 4",
	} {
		out := f.succeeds(strings.Fields(command)...).stdout
		numbers := regexp.MustCompile(`\b1550[.\d]*\b`).FindAllString(out, -1)
		if len(numbers) == 0 {
			t.Errorf("%s shows no number:\n%s", command, out)
		}
		for _, number := range numbers {
			if x, err := strconv.ParseFloat(number, 64); err != nil || x < 1550.0005 || x > 1550.0095 {
				t.Errorf("%s shows %s:\n%s", command, number, out)
			}
		}
	}
}
