package study

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(key string, n int, item string) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, "  - "+item+"\n", i)
	}
	return key + ":\n" + list.String()
}

func TestSizesPastTheirLimitsAreRefused(t *testing.T) {
	const start = "variables: [{name: x, min: 0, max: 1}, {name: n, type: integer, min: 1, max: 3}]\nobjectives: [{name: f, goal: min}]\n"
	const small, large = "evaluate: {command: [sim]}\nbudget: 40\n", "evaluate: {command: [sim]}\nbudget: 50000\n"
	const formula, rule = "{name: c%d, max: 9, formula: f + x}", "x < 1.%d or n > 0"
	for _, c := range []struct{ study, want string }{
		{small + "algorithm: {batch: 10000, initial: 10000, population: 1000000}", ""},
		{small + "algorithm: {batch: 1000000}", ":5: algorithm: batch: 1000000 is too large for a screened batch; give at most 10000"},
		{large + "algorithm: {batch: 10001}", "batch: 10001 is too large for a screened batch"},
		{large + "algorithm: {population: 10001, effort: low}", "population: 10001 is too large for a screened batch"},
		{small + "algorithm: {batch: 10001, screen: false}", "batch: 10001 is too large for a budget of 40; give at most 10000"},
		{small + "algorithm: {population: 10001, core: immoea}", "population: 10001 is too large for a budget of 40"},
		{small + "algorithm: {initial: 10001}", "initial: 10001 is too large for a budget of 40"},
		{"evaluate: {command: [sim], workers: 10001}\nbudget: 40", "workers: 10001 is too large for a budget of 40"},
		{large + "algorithm: {batch: 500000, population: 500000, initial: 500000, screen: false}", ""},
		{large + "algorithm: {initial: 500001}", "give at most 500000"},
		{small + repeated("constraints", 2000, formula), ""},
		{small + repeated("constraints", 2001, formula), "at most 2000 formulas"},
		{small + repeated("require", 500, rule), ""},
		{small + repeated("require", 2000, rule), "the first 501 rules offer 1002 alternatives, and a search can cover at most 1000"},
		{small + repeated("require", 251, "(x < 1.%d or n > 0) and (x < 2 or n > 1)"), "the first 251 rules offer 1004 alternatives"},
	} {
		_, err := load(t, t.TempDir(), start+c.study+"\n")
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.150s\ngot %v, want %q", c.study, err, c.want)
		}
	}
}
