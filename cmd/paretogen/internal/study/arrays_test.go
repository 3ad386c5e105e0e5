package study

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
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

func TestEachElementMayHaveItsOwnBounds(t *testing.T) {
	s, err := loadCurves(t, "min: 0, max: 9", "min: [0, 1, 2], max: [7, 8, 9]")
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range s.Problem.Variables[:3] {
		if v.Min != float64(i) || v.Max != float64(7+i) {
			t.Errorf("%s goes from %v to %v", v.Name, v.Min, v.Max)
		}
	}
}

func TestFaultsInArraysHaveTheirLineAndFix(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"size: 3", "size: 0", `:2: variable "area": size is "0"; give at least 1`},
		{"size: 3", "size: 2000000000", `:2: variable "area": size is "2000000000"; a study's sizes may add up to 10000`},
		{"size: 1,", "size: 1001, when: 'area[0] > 1',", "with a `when` may add up to 1000"},
		{"min: 0, max: 9", "min: 10, max: 9", `:2: variable "area": min 10`},
		{"was: [1, 2, 3]", "was: [1, 2]", `:2: variable "area": was has 2 values, and the size is 3`},
		{"max: 9,", "max: [9, 8],", `:2: variable "area": max has 2 values, and the size is 3`},
		{"min: 0, max: 9", "min: [0, 10, 0], max: 9", `:2: variable "area": min 10 is above max 9`},
		{"max: 9,", "max: [9, x, 8],", `:2: variable "area": item 2 of max is "x"`},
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
		{"budget: 10", "inputs:\n  u: 1\n  v: area[3]\nbudget: 10", `:18: input "v": area[3] is out of range`},
		{"budget: 10", "inputs: {v: }\nbudget: 10", `:16: input "v" is empty; give a formula`},
		{"+ ribs[0]\"}", "+ v\"}\ninputs: {v: 1}", "only the simulator gets an input"},
		{"[sim]", "[sim], stdin: job.in", ":15: evaluate: stdin names a file of the call's folder; add `workdir: {templates: [job.in]}`"},
		{"[sim]", "[sim], outputs: {flow: 'q=(.*)'}", ":15: evaluate: outputs: flow has the size 2, but its pattern takes one match; add `take: all`"},
		{"budget: 10", "budget: 10\npriors: [{name: a, beliefs: {area: {mean: [1, 2], sd: 1}}}]", "mean has 2 values, and the variable has 3"},
		{"[sim]", "[sim], outputs: {cost: 'q=(.*)'}", `:5: data "cost" has the name of a pattern`},
		{"budget: 10", "inputs: {v: [1, 2]}\nbudget: 10", `:16: input "v" is a list; put constant values under`},
		{`"sum(miss^2)"`, "miss[0]", "quote a name or a formula that holds [ ]"},
		{"flow.csv", "lost.csv", `:6: data "seen": open `},
	} {
		if _, err := loadCurves(t, c.old, c.new); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "faults") {
			t.Errorf("%s: got %v, want only %q", c.new, err, c.want)
		}
	}
}

func TestAPriorAboutAnArrayIsOneAboutEachElement(t *testing.T) {
	s, err := loadCurves(t, "budget: 10", `budget: 10
priors: [{name: ana, beliefs: {"area[0]": {mean: 5, sd: 2}, area: {mean: [1, 2, 3], sd: 1}, ribs: {mean: 4, sd: 1}}}]`)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]paretogen.Belief{"area[0]": {Mean: 5, SD: 2}, "area[1]": {Mean: 2, SD: 1}, "area[2]": {Mean: 3, SD: 1}, "ribs[0]": {Mean: 4, SD: 1}}
	if got := s.Options.Priors[0].Beliefs; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWhenAndAConditionMayHaveASize(t *testing.T) {
	s, err := loadCurves(t, "data:", "  - {name: fin, size: 2, min: 1, max: 2, when: 'ribs[0] > 0'}\nconditions: [{name: load, size: 2, min: 0, max: 1}]\ndata:")
	if err != nil {
		t.Fatal(err)
	}
	var absent, given []string
	for _, v := range s.Problem.Variables {
		if v.Absent(make([]float64, 8)) {
			absent = append(absent, v.Name)
		} else if v.Given {
			given = append(given, v.Name)
		}
	}
	if !slices.Equal(absent, []string{"fin[0]", "fin[1]"}) || !slices.Equal(given, []string{"load[0]", "load[1]"}) {
		t.Errorf("%v are absent, and %v are given", absent, given)
	}
}

func TestInputsAndTheirDataArePartOfTheSimulator(t *testing.T) {
	for _, evaluate := range []string{"{command: [sim]}", "{command: [sim], version: a}"} {
		take := func(pairs ...string) fingerprint.Fingerprint {
			s, err := loadCurves(t, append(pairs, "budget: 10", "budget: 10\ninputs: {paid: area * cost}", "{command: [sim]}", evaluate)...)
			if err != nil {
				t.Fatal(err)
			}
			watch, err := s.WatchSimulator()
			if err != nil {
				t.Fatal(err)
			}
			return watch.Fingerprint()
		}
		for want, pair := range map[string][]string{
			"the input paid": {"budget: 10", "budget: 10\ninputs: {paid: area / cost}"},
			"the data cost":  {"[1, 10, 100]", "[1, 10, 99]"},
			"":               {"{file: flow.csv, column: q}", "[7, 7]"},
		} {
			if got := strings.Join(take(pair...).ChangesFrom(take()), ", "); got != want {
				t.Errorf("with %s, %q changes %q, want %q", evaluate, pair[1], got, want)
			}
		}
	}
}
