package simulator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestTakeOnAwkwardText(t *testing.T) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("gain")}}
	long := "gain 1\n" + strings.Repeat("\n", maxText) + "gain 2\n"
	for _, c := range []struct {
		take          Take
		text          string
		want, warning string
	}{
		{TakeMin, "gain 9\ngain 1.0D+01\ngain -.5-100", "-5e-101", ""},
		{TakeMax, "gain 9\ngain 1.0D+01", "10", ""},
		{TakeMin, "gain 9\ngain NaN\ngain 8", `found "NaN"`, ""},
		{TakeFirst, "gain 9\ngain ****", "9", ""},
		{TakeFirst, long, "take: first needs every match", ""},
		{TakeLast, long, "2", ""},
		{"", "gain 2\ngain 2.00\ngain 0.2D+01", "2", ""},
		{"", "gain ****\ngain 2", "2", "****, 2"},
		{"", strings.Repeat("gain 1\n", 999) + "gain 2", "2", "1000 times in one call, with values that differ: 1, 1, 1, 1, ..., 1, 1, 1, 2."},
	} {
		warning := ""
		config := Config{Outputs: map[string]Output{"gain": {Pattern: `gain (\S+)`, Take: c.take}}, Notify: func(message string) { warning = message }}
		patterns, err := config.patterns(problem)
		if err != nil {
			t.Fatal(err)
		}
		e := &Evaluator{problem: problem, config: config, patterns: patterns, said: map[string]bool{}}
		a := e.match(&[2]tail{{data: []byte(c.text)}}, "")
		if a.err == nil && fmt.Sprint(a.F[0]) != c.want || a.err != nil && !strings.Contains(a.err.Error(), c.want) {
			t.Errorf("take %q of %.40q: got %v and %v, want %s", c.take, c.text, a.F, a.err, c.want)
		}
		if !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("take %q of %.40q: the warning is %q, want %q", c.take, c.text, warning, c.warning)
		}
	}
	if err := (Output{Pattern: `(\d)`, Take: "lest"}).Check(); err == nil || !strings.Contains(err.Error(), `"last"`) {
		t.Errorf("an unknown take gives %v", err)
	}
}

func TestAByteOrderMarkIsNoPartOfTheText(t *testing.T) {
	for _, text := range []string{"v 1\n", "\ufeffv 1\r\n", "\xff\xfev\x00 \x001\x00\r\x00\n\x00"} {
		if got := searchable([]byte(text)).lines; string(got) != "v 1\n" {
			t.Errorf("%q is searched as %q", text, got)
		}
	}
}
