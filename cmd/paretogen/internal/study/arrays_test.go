package study

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

const curves = `variables:
  - {name: area, size: 3, min: 0, max: 9, was: [1, 2, 3]}
  - {name: ribs, size: 1, type: int, min: 0, max: 4}
data:
  cost: [1, 10, 100]
  seen: {file: flow.csv, column: q}
outputs:
  - {name: flow, size: 2}
  - {name: miss, formula: flow - seen}
objectives:
  - {name: misfit, goal: min, formula: "sum(miss^2)"}
  - {name: price, goal: min, formula: "sum(area * cost) + ribs[0]"}
require: ["sum(area * cost) <= 800"]
mixtures: [{of: [area], total: 9}]
evaluate: {command: [sim]}
budget: 10
`

func loadCurves(t *testing.T, pairs ...string) (*Study, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "flow.csv"), []byte("t;q;gap;none\n0;1,5;1;\n1;2,5;;\n2;;3;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return load(t, dir, strings.NewReplacer(pairs...).Replace(curves))
}

func TestSizesAndDataReachFormulasAndRules(t *testing.T) {
	s, err := loadCurves(t)
	if err != nil {
		t.Fatal(err)
	}
	p, x := s.Problem, []float64{2, 3, 4, 1}
	outcome, err := p.Complete(x, moea.Outcome{Arrays: map[string][]float64{"flow": {2.5, 0.5}}})
	if err != nil || !slices.Equal(outcome.F, []float64{5, 433}) {
		t.Errorf("got %v, %v", outcome.F, err)
	}
	if *p.Variables[2].Was != 3 || p.Check(x) != nil || p.Check([]float64{0, 0, 9, 1}) == nil || p.Check([]float64{1, 1, 1, 1}) == nil {
		t.Errorf("was, the rule or the mixture is not as the study says: %+v", p)
	}
	if _, err := load(t, t.TempDir(), bracket+"data: {}\n"); err != nil {
		t.Error(err)
	}
}

func TestFaultsInArraysHaveTheirLineAndFix(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"size: 3", "size: 0", `:2: variable "area": size is "0"; give at least 1`},
		{"size: 3", "size: 2000000000", `:2: variable "area": size is "2000000000"; a study's sizes may add up to 10000`},
		{"min: 0, max: 9", "min: 10, max: 9", `:2: variable "area": min 10`},
		{"was: [1, 2, 3]", "was: [1, 2]", `:2: variable "area": was has 2 values, and the size is 3`},
		{"name: ribs, size: 1", `name: "area[1]"`, `:3: variable "area[1]": the name is already used`},
		{"size: 2", "size: 100001", `:8: output "flow": the size is 100001; give one from 1 to 100000`},
		{"size: 2", "size: 4", `:9: output "miss": formula: in the formula "flow - seen" for "miss", an array of 4 values meets one of 2`},
		{"sum(miss^2)", "miss^2", `:11: objective "misfit": formula: the formula for "misfit" gives 2 values`},
		{"sum(miss^2)", "max(miss[1:5])", "out of range"},
		{"[1, 10, 100]", "[1, x, 100]", `:5: item 2 of data "cost" is "x"`},
		{"[1, 10, 100]", "[1, null, 100]", `:5: item 2 of data "cost" is "null"; give a number`},
		{"[1, 10, 100]", "[1,5, 10, 100]", "could be one number or two"},
		{"[1, 10, 100]", "[]", `:5: data "cost" is an empty list`},
		{"  cost:", "  flow:", `:5: the name "flow" is already`},
		{"column: q", "column: qq", `has no column "qq"`},
		{"column: q", "column: gap", `row 3, column "gap": the cell is empty`},
		{"column: q", "column: none", `column "none" is an empty array`},
		{", column: q", "", `:6: data "seen": column is missing`},
		{"flow.csv", "lost.csv", `:6: data "seen": open `},
	} {
		if _, err := loadCurves(t, c.old, c.new); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "faults") {
			t.Errorf("%s: got %v, want only %q", c.new, err, c.want)
		}
	}
}
