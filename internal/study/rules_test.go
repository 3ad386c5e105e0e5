package study

import (
	"strings"
	"testing"
)

func TestRulesAndMixturesAreRead(t *testing.T) {
	for _, rules := range []string{`["thickness * ribs <= 20"]`, "thickness * ribs <= 20", "\n  - thickness * ribs <= 20 # why\n  - alloy != 'no'"} {
		s, err := load(t, t.TempDir(), bracket+"mixtures: [{of: [thickness, ribs], total: 10}]\nrequire: "+rules+"\n")
		if err != nil {
			t.Fatal(err)
		}
		if p := s.Problem; p.Check([]float64{2, 1, 8, 0}) != nil || p.Check([]float64{3, 1, 7, 0}) == nil || p.Check([]float64{2, 1, 7, 0}) == nil {
			t.Errorf("%s was read as %v and %v", rules, p.Rules, p.Mixtures)
		}
	}
}

func TestFaultsInRulesHaveTheirLine(t *testing.T) {
	for more, want := range map[string]string{
		"require:\n  - ribs < 5\n  - thicknes < 2":            `study.yaml:24: rule "thicknes < 2": there is no variable "thicknes"; did you mean "thickness"?`,
		"require:\n  - ribs < 5\n  - thickness > 5":           `study.yaml:24: rule "thickness > 5": no design was found`,
		"require: [rate < 0,5]":                               "study.yaml:22: a rule is split at the comma",
		"require:\n  - ! (ribs < 5)":                          "study.yaml:23: item 1 of require",
		"mixtures:\n  - of: [thickness, ribs]\n    total: 20": `study.yaml:24: mixture "thickness + ribs": within their bounds`,
		"mixtures: [{of: [thickness, alloy], total: 2}]":      `"alloy" has choices`,
	} {
		if _, err := load(t, t.TempDir(), bracket+more+"\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", more, err, want)
		}
	}
}
