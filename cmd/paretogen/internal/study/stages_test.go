package study

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

const stagedStudy = `variables:
  - {name: area, size: 2, min: 1, max: 9, unit: cm2}
  - {name: alloy, choices: [steel, brass]}
objectives:
  - {name: power, goal: min, over: mean, unit: W}
  - {name: heat, goal: min, formula: "power * vdd"}
constraints: [{name: power, max: 9}]
cases: {temp: [125, -40], vdd: [3.0, 4.0]}
fidelity: {name: mesh, values: [0.5, 0.1], cost: [1, 10]}
baseline: {area: [2, 3.14159], alloy: brass}
inputs: {cells: "round(1 / mesh)"}
evaluate: {command: [absent-solver]}
budget: 10
`

const grid = "{temp: [125, -40], vdd: [3.0, 4.0]}"

func TestCasesLevelsBaselineAndUnits(t *testing.T) {
	dir := t.TempDir()
	s, err := load(t, dir, stagedStudy)
	if err != nil {
		t.Fatal(err)
	}
	p := s.Problem
	if got := fmt.Sprint(p.Stages().Costs, p.BaselineDesign(), p.Objectives[0].Mean, p.Unit("area[1]"), p.Unit("power")); got != "[0.1 1] [2 3.14159 1] truecm2W" {
		t.Errorf("got %s", got)
	}
	listed, err := load(t, dir, strings.Replace(stagedStudy, grid, `
  - &hot {name: hot, temp: 125, vdd: 3.0, skew: "1"}
  - {<<: *hot, name: Hot, skew: slow}
  - {temp: -40, vdd: 4, skew: a/b}
  - was: {skew: slow}`, 1))
	if err != nil {
		t.Fatal(err)
	}
	if skew := listed.Problem.Variables[5]; !slices.Equal(skew.Choices, []string{"1", "slow", "a/b"}) || *skew.Was != 1 {
		t.Errorf("got %+v", skew)
	}
	const design = `{"area":[2.0,3.14159],"alloy":"brass",`
	for s, want := range map[*Study]map[string]string{
		s: {
			"temp=-40_vdd=3": `"temp":-40,"vdd":3.0`, "temp=-40_vdd=4": `"temp":-40,"vdd":4.0`,
			"temp=125_vdd=3": `"temp":125,"vdd":3.0`, "temp=125_vdd=4": `"temp":125,"vdd":4.0`,
		},
		listed: {
			"hot": `"temp":125,"vdd":3.0,"skew":"1"`, "Hot_2": `"temp":125,"vdd":3.0,"skew":"slow"`,
			"temp=-40_vdd=4_skew=a_b": `"temp":-40,"vdd":4.0,"skew":"a/b"`,
		},
	} {
		folders, _, err := s.WriteCase(filepath.Join(t.TempDir(), "new"), p.BaselineDesign())
		got := map[string]string{}
		for _, folder := range folders {
			line, _ := os.ReadFile(filepath.Join(folder, "input.json"))
			got[filepath.Base(folder)] = strings.TrimSuffix(strings.TrimPrefix(string(line), design), `,"mesh":0.1,"cells":10}`+"\n")
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
}

func TestWriteCaseFillsTemplatesAndOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "deck"), []byte("{{area:.2f}} {{temp}} {{cells}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := load(t, dir, strings.NewReplacer("solver]", "solver], workdir: {templates: [deck]}", grid, "{temp: 20, vdd: 3}").Replace(stagedStudy))
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Problem.BaselineDesign(); got[1] != 3.14 {
		t.Errorf("the baseline is %v, which the template cannot hold", got)
	}
	out := filepath.Join(dir, "out")
	_, written, err := s.WriteCase(out, []float64{1.234, 5, 0})
	if deck, _ := os.ReadFile(filepath.Join(out, "deck")); err != nil || string(deck) != "1.23 5.00 20 10" || !slices.Equal(written, []float64{1.23, 5, 0}) {
		t.Errorf("got %q for %v, and %v", deck, written, err)
	}
	if _, _, err := s.WriteCase(out, written); err == nil || !strings.Contains(err.Error(), "is not empty") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsInCasesAndLevelsHaveTheirLineAndFix(t *testing.T) {
	var keys []string
	for k := range 30 {
		keys = append(keys, fmt.Sprintf("k%d: [1, 2, 3, 4, 5]", k))
	}
	for _, c := range []struct{ old, new, want string }{
		{grid, "{" + strings.Join(keys, ", ") + "}", fmt.Sprintf("cases, and a problem may have %d", moea.MaxCases)},
		{grid, "\n  - {temp: 1, vdd: 3}\n  - {temp: 2}", ":10: case 2 has no value for vdd, which line 9 gives"},
		{grid, "\n  - {temp: 1, vdd: 3}\n  - {temp: 1.0, vdd: 3}", ":10: case 2: case 1 has the same values"},
		{grid, "\n  - {name: a, vdd: 3}\n  - {name: a, vdd: 4}", `:10: case "a": case 1 has the same name`},
		{grid, "[{vdd: 3,6}]", "write a decimal point"},
		{grid, "[{vdd: [3, 4]}]", ":8: vdd is a list; give a single value"},
		{grid, "[{vdd: 3, was: {vdd: 3}}]", "as an item of its own"},
		{grid, "[hot, cold]", `:8: item 1 of cases is "hot"; give its values by name`},
		{grid, "[{name: hot}]", ":8: cases: there are no values"},
		{grid, "[]", ":8: cases: there are no values"},
		{grid, "4", `:8: cases is "4"`},
		{"[125, -40]", "[-40 125]", `:8: item 1 of temp is "-40 125"; put commas between`},
		{"[125, -40]", "[]", ":8: temp is an empty list"},
		{"[125, -40]", "{min: 1, max: 2}", ":8: temp is a set of"},
		{"[125, -40]", "[125, 125.0]", ":8: item 2 of temp is \"125.0\"; it is listed twice"},
		{"[125, -40]", "[125, 20C]", "give only numbers, without units"},
		{"[125, -40]", "[1,5, 20]", "could be one number or two"},
		{"{temp:", "{area:", `:8: cases: "area" is also a variable`},
		{"{temp:", "{power:", `:8: cases: "power" is also an output`},
		{"{temp:", "{PARETOGEN_ID:", ":8: cases: the simulator gets a number of each call as PARETOGEN_ID"},
		{"name: mesh", "name: PARETOGEN_SEED", ":9: fidelity: the simulator gets a number"},
		{"{temp:", "{status:", "have a column"},
		{"{temp:", "{was: {vd: 3}, temp:", `did you mean "vdd"?`},
		{"cases: " + grid, "", `:5: objective "power": over is "mean"; the study has no cases`},
		{"over: mean", "over: best", `:5: objective "power": over is "best"`},
		{"goal: min, over", "goal: target, value: 1, over", "would seem to hit it"},
		{"name: mesh", "name: temp", `:9: fidelity: "temp" is also a key of the cases`},
		{"[1, 10]", "[10, 1]", ":9: fidelity: the cost goes from 10 to 1"},
		{"[1, 10]", "[0, 1]", "give positive numbers"},
		{"[1, 10]", "[1]", "give a cost for each level"},
		{", cost: [1, 10]", "", ":9: fidelity: cost is missing"},
		{"[0.5, 0.1]", "[a, b], was: c", `:9: fidelity: was is "c"`},
		{"budget: 10", "budget: 3", ":13: a budget of 3 cannot complete one design"},
		{"budget: 10", "budget: 10\nalgorithm: {screen: false}", ":14: the surrogate chooses"},
		{"budget: 10", "budget: 10\nrequire: ['area[0] < temp']", ":14: rule \"area[0] < temp\": it reads temp"},
		{"brass]}", "brass], when: 'temp > 0'}", "its when cannot read temp"},
		{"{cells:", "{temp:", "the name is already that of a key of the cases"},
		{"{cells:", "{mesh:", "the name is already that of the fidelity"},
		{"max: 9}]", "max: 9, unit: kW}]", `:7: constraint "power": unit is "kW"; power is in W above`},
		{", alloy: brass}", "}", ":10: baseline: it has no value for alloy"},
		{"alloy: brass", "alloy: bras", `did you mean "brass"?`},
		{"alloy: brass", "aloy: brass", `did you mean "alloy"?`},
		{"alloy: brass", "alloy: brass, temp: 125", `"temp" is no variable of a design`},
		{"alloy: brass", "alloy: brass, heat: 3", `:10: baseline: "heat" is an objective`},
		{"[2, 3.14159]", "[2]", ":10: baseline: area has 1 values, and its size is 2"},
		{"[2, 3.14159]", "10", "10 is outside [1, 9]"},
	} {
		if _, err := load(t, t.TempDir(), strings.Replace(stagedStudy, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestACaseKeepsAPortableNameForItsFolder(t *testing.T) {
	got := folderNames([]moea.Case{{Name: "a/b"}, {Name: "a_b"}, {Name: "A_b"}, {Name: "a_b_1"}})
	if want := []string{"a_b_1_1", "a_b", "A_b_3", "a_b_1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
