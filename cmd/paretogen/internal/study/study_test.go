package study

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

const bracket = `name: bracket
variables:
  - {name: thickness, min: 1, max: 5, step: 0.1}
  - {name: rate, min: 1e-4, max: 1, log: true}
  - {name: ribs, type: int, min: 0, max: 10}
  - {name: alloy, choices: [steel, no, 010, 1.50]}
objectives:
  - {name: mass, goal: min}
  - {name: stiffness, goal: max}
constraints:
  - {name: stress, max: 250}
  - {name: mass, min: 0.5, max: 250}
evaluate:
  command: [python3, sim.py]
  persistent: true
  workers: 4
  timeout: 10m
  retries: 2
budget: 1000
seed: 7
algorithm: {core: nsga2, population: 20, batch: 8, operators: [sbx, invgp], screen: false}
`

func load(t rapid.TB, dir, content string) (*Study, error) {
	t.Helper()
	path := filepath.Join(dir, "study.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// edited returns the bracket study with pairs of old and new text replaced.
func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(bracket, pairs[i]) {
			t.Fatalf("%q is not in the study", pairs[i])
		}
	}
	return strings.NewReplacer(pairs...).Replace(bracket)
}

func TestLoadAsPeopleType(t *testing.T) {
	problem := moea.Problem{
		Name: "bracket",
		Variables: []moea.Variable{
			{Name: "thickness", Min: 1, Max: 5, Step: 0.1}, moea.LogReal("rate", 1e-4, 1), moea.Int("ribs", 0, 10),
			moea.Choice("alloy", "steel", "no", "010", "1.50"),
		},
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
		Constraints: []moea.Constraint{{Name: "stress", Min: math.Inf(-1), Max: 250}, {Name: "mass", Min: 0.5, Max: 250}},
	}
	options := paretogen.Options{Budget: 1000, Seed: 7, Workers: 4, Timeout: 10 * time.Minute, Retries: 2,
		Algorithm: paretogen.Algorithm{Core: "nsga2", Population: 20, Batch: 8, Operators: []string{"sbx", "invgp"}, NoScreen: true}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bracket)
	for name, content := range map[string]string{
		"clean":       bracket,
		"BOM, CRLF":   "\ufeff" + edited(t, "\n", "\r\n"),
		"UTF-16":      utf16,
		"markers":     "---\n" + bracket + "---\n",
		"tab in line": edited(t, "budget: ", "budget:\t"),
		"numbers":     edited(t, "max: 10}", "max: 010}", "1000", "1e3", "1e-4", `"1E-04"`, "0.1}", ".1}", "seed: 7", "seed: 007.0", "10m", "10 m"),
		"words":       edited(t, "goal: max", "goal: Maximize", "goal: min", "goal: minimise", "type: int", "type: integer", "true", "yes", "false", "Off"),
		"merges":      edited(t, "- {name: stress", "- &limit {name: stress", "{name: mass, min: 0.5, max: 250}", "{<<: [*limit], name: *m, min: 0.5}", "name: mass, goal", "name: &m mass, goal"),
		"JSON": `{"name": "bracket", "variables": [{"name":"thickness","min":1,"max":5,"step":0.1},
	{"name": "rate", "min": 0.0001, "max": 1, "log": true, "step": null}, {"name": "ribs", "type": "int", "min": 0, "max": 10.0},
	{"name": "alloy", "choices": ["steel", "no", "010", "1.50"]}],
	"objectives": [{"name": "mass", "goal": "min"}, {"name": "stiffness", "goal": "max"}],
	"constraints": [{"name": "stress", "max": 250}, {"name": "mass", "min": 0.5, "max": 250}],
	"evaluate": {"command": ["python3", "sim.py"], "persistent": true, "workers": 4, "timeout": "10m", "retries": 2}, "budget": 1000, "seed": 7,
	"algorithm": {"core": "nsga2", "population": 20, "batch": 8, "operators": ["sbx", "invgp"], "screen": false}}`,
	} {
		dir := t.TempDir()
		s, err := load(t, dir, content)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if !reflect.DeepEqual(s.Problem, problem) || !reflect.DeepEqual(s.Options, options) ||
			fmt.Sprint(s.simulator.Command) != "[python3 sim.py]" || !s.simulator.Persistent || s.simulator.Dir != dir {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestBuiltInAndDefaults(t *testing.T) {
	s, err := load(t, t.TempDir(), "problem: {name: DTLZ2, variables: 7, objectives: 4}\nbudget: 5\nalgorithm:\n")
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Problem.Variables) != 7 || len(s.Problem.Objectives) != 4 || !reflect.DeepEqual(s.Options, paretogen.Options{Budget: 5, Seed: 1}) {
		t.Errorf("got %+v", s)
	}
}

var goWords = regexp.MustCompile(`float64|strconv|struct|unmarshal|\*?(moea|yaml|study)\.[A-Z]|%!|\\x00`)

func TestEachFaultIsReportedOnceWithItsLineAndFix(t *testing.T) {
	for _, c := range []struct{ old, typed, want string }{
		{"budget:", "budgte:", `:19: unknown key "budgte"; did you mean "budget"?`},
		{"budget: 1000\n", "", `: budget is missing`},
		{"1000", "0", `:19: budget is "0"; give at least 1`},
		{"1000", "2.7", `:19: budget is "2.7"; give a whole number`},
		{"1000", "1.000", `:19: budget is "1.000"; give a whole number`},
		{"1000", "1e30", `:19: budget is "1e30"; give at most`},
		{"seed: 7", "seed: -1", `:20: seed is "-1"`},
		{"seed: 7", "seed: 7\nseed: 8", ":21: seed is given twice, here and on line 20"},
		{"seed: 7", "retries: 7", `:20: unknown key "retries"; it belongs under evaluate`},
		{"max: 5,", "max: .nan,", `:3: variable "thickness": max is ".nan"; give a finite number`},
		{"max: 5,", "max: 5 mm,", `max is "5 mm"; give a finite number with no unit`},
		{"max: 5,", "max: 0.5,", `:3: variable "thickness": min 1 is above max 0.5`},
		{"max: 5,", "max: 5,5,", `:3: variable "thickness": max is 5,5; write a decimal point`},
		{"max: 5,", "max:5,", `put a colon and a space after max`},
		{"max: 5,", "", `:3: variable "thickness": max is missing`},
		{"stress, max: 250", "stress, max: 2,5", `:11: constraint "stress": max is 2,5`},
		{"stress, max: 250", "stress", `:11: constraint "stress": it has no limit`},
		{"min: 1e-4", "min: 0", `:4: variable "rate": min is 0; a log scale`},
		{"log: true", "log: 10", `log is "10"; give true or false`},
		{"type: int", "type: itn", `:5: variable "ribs": type is "itn"; did you mean "int"?`},
		{"[steel, no, 010, 1.50]", "[0,5, 1,25]", `:6: variable "alloy": choices holds 1,25`},
		{"[steel, no, 010, 1.50]", "[]", "choices is an empty list"},
		{"[steel, no, 010, 1.50]", "steel", `choices is "steel"; give a list`},
		{"[steel, no, 010, 1.50]", "[a, a]", `choice "a" is listed twice`},
		{"choices:", "choises:", `did you mean "choices"?`},
		{"choices:", "min: 0, choices:", "a variable with choices takes no min"},
		{"name: ribs, ", "", ":5: variable 3: name is missing"},
		{"name: ribs", "name: rate", `:5: variable "rate": the name is already used`},
		{"name: ribs", `name: "a\eb"`, "remove the control characters"},
		{"name: ribs", "name: status", `:5: variable "status": name is "status"; paretogen's results have a column of that name`},
		{"name: ribs", "name: stress_sd", "a column of that name"},
		{", goal: max", "", `:9: objective "stiffness": goal is missing`},
		{"goal: max", "goal: high", `goal is "high"; use one of: min, max`},
		{"{name: stiffness, goal: max}", "stiffness", `:9: item 2 of objectives is "stiffness"; give ` + "`key: value` pairs"},
		{"stiffness, goal: max}", "stiffness, goal: target}", `objective "stiffness": value is missing`},
		{"[python3, sim.py]", "python3 sim.py", `:14: evaluate: command is "python3 sim.py"; no shell reads it, so list the program and each argument: [python3, sim.py]`},
		{"[python3, sim.py]", "xfoil < foil.in", "name the file after < as `stdin`"},
		{"name: stiffness, goal", "name: ribs, goal", "another name and `formula: ribs`"},
		{"10m", "30", `:17: evaluate: timeout is "30"; add a unit: 30s`},
		{"10m", "2d", `timeout is "2d"; give a time above zero in s, m or h`},
		{"workers: 4", "workers: 4000000", ":16: evaluate: workers: 4000000 is too large"},
		{"nsga2", "nsga-2", `:21: algorithm: core: "nsga-2" is unknown; did you mean "nsga2"?`},
		{"[sbx, invgp]", "[sbx,\n invpg]", `:22: algorithm: operators: "invpg" is unknown; did you mean "invgp"?`},
		{"[sbx, invgp]", "[sbx, [de]]", `item 2 of operators is a list`},
		{"nsga2", "[nsga2]", `core is a list`},
		{"  workers", "\tworkers", ":16: this is not valid YAML (found a tab character"},
		{"sim.py]", "sim.py", ":14: this is not valid YAML"},
		{"sim.py", `"C:\Users\sim.py"`, "use 'single quotes'"},
		{"bracket", "br\xe4cket", "save it as UTF-8"},
		{"seed: 7", "---\nseed: 7", ":21: a second document"},
		{bracket, "# nothing\n", "it is empty"},
		{bracket, "a,b\n1,2\n", "give `key: value` pairs"},
		{bracket, "problem: {name: zdt11}\nbudget: 9", `:1: problem: name is "zdt11"; did you mean "zdt1"?`},
		{bracket, "problem: {name: zdt1, objectives: 3}\nbudget: 9", `:1: problem zdt1: objectives`},
		{bracket, "problem: {name: zdt1}\nbudget: 9\nevaluate: {command: [sim]}", ":3: evaluate: command cannot be used with a built-in problem"},
		{bracket, bracket + "#" + strings.Repeat(" ", maxFileBytes), "larger than 1 MB"},
		{bracket, "variables: &v [*v]", "aliases refer to themselves"},
		{bracket, aliasBomb(), "expand to more than 4 MB"},
	} {
		_, err := load(t, t.TempDir(), edited(t, c.old, c.typed))
		if message := fmt.Sprint(err); !strings.Contains(message, c.want) || !strings.Contains(message, "study.yaml") ||
			strings.Contains(message, "\n") || goWords.MatchString(message) {
			t.Errorf("%.50q:\n got %s\nwant %s", c.typed, message, c.want)
		}
	}
}

func aliasBomb() string {
	bomb := "a0: &a0 {min: 0}\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	return bomb + "evaluate: *a30\n"
}

func TestAllFaultsAtOnce(t *testing.T) {
	_, err := load(t, t.TempDir(), edited(t, "max: 5,", "max: 0,", "min: 1e-4", "min: -1", "name: ribs", "name: rate",
		", goal: max", "", "10m", "10", "nsga2", "ga", "[sbx, invgp]", "[a,\n sbx,\n b]"))
	var lines []string
	for _, match := range regexp.MustCompile(`study.yaml:(\d+):`).FindAllStringSubmatch(fmt.Sprint(err), -1) {
		lines = append(lines, match[1])
	}
	if got := strings.Join(lines, " "); got != "3 4 5 9 17 21 21 23" {
		t.Errorf("faults on lines %s:\n%v", got, err)
	}
}

func TestMissingProgramIsLocated(t *testing.T) {
	s, err := load(t, t.TempDir(), edited(t, "python3", "./absent"))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := s.Evaluator(nil); err == nil || !strings.Contains(err.Error(), `study.yaml:14: evaluate: command: the simulator "./absent"`) {
		t.Errorf("got %v", err)
	}
}

// Whatever replaces a few words, the study is either valid or refused in the user's terms.
func TestMangledStudies(t *testing.T) {
	dir := t.TempDir()
	words := regexp.MustCompile(`\{.*\}|\[.*?\]|[\w.-]+`)
	inner := regexp.MustCompile(`[\w.-]+`)
	junk := rapid.SampledFrom([]string{"", "~", "[]", "{}", "[[]]", "[~]", "{a: b}", "''", "-1", "1,5", "1e999", "name", "mass", "<<", "&a x", "*a", "choices", "problem"})
	rapid.Check(t, func(t *rapid.T) {
		content := bracket
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			pattern := []*regexp.Regexp{words, inner}[rapid.IntRange(0, 1).Draw(t, "pattern")]
			at := rapid.SampledFrom(pattern.FindAllStringIndex(content, -1)).Draw(t, "at")
			content = content[:at[0]] + junk.Draw(t, "junk") + content[at[1]:]
		}
		s, err := load(t, dir, content)
		if err == nil && (s.Problem.Validate() != nil || s.Options.Validate() != nil) || goWords.MatchString(fmt.Sprint(err)) {
			t.Fatalf("%s\ngave %v", content, err)
		}
	})
}

func TestExamplesLoad(t *testing.T) {
	paths, _ := filepath.Glob("../../../../examples/*/study.yaml")
	if len(paths) == 0 {
		t.Fatal("no example found")
	}
	for _, path := range paths {
		load := Load
		if filepath.Base(filepath.Dir(path)) == "lab" {
			load = LoadDefinition // a person is its evaluator
		}
		if _, err := load(path); err != nil {
			t.Error(err)
		}
	}
}
