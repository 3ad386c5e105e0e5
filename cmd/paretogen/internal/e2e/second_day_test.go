package e2e

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func solverExample(t *testing.T, name, program string) folder {
	t.Parallel()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("PARETOGEN_SOLVERS") == "" {
		t.Skipf("examples/%s needs %s, which is not on the PATH", name, program)
	}
	f := newFolder(t)
	must(os.CopyFS(f.dir, os.DirFS(filepath.Join("../../../../examples", name))))
	return f
}

// Larger parts lower the cut-off, so the corner with the smallest attenuates least, and the one with the largest loses most.
func TestTheFiltersCornersAreCases(t *testing.T) {
	f := solverExample(t, "filter", "ngspice")
	f.write("study.yaml", f.read("study.yaml")+"baseline: {c1: 270, c3: 470, c5: 220, c2: 39, c4: 110, l2: 1000, l4: 820}\n")
	f.succeeds("run", "study.yaml", "--budget", "4")
	front := records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)
	f.equal("the governing corners", []any{column(front, "stop_case"), column(front, "loss_case")}, "[[kl=0.97 kc=0.98] [kl=1.03 kc=1.02]]")
}

func TestNgspiceNeedsNoWrapper(t *testing.T) {
	f := solverExample(t, "opamp", "ngspice")
	f.succeeds("run", "study.yaml", "--budget", "20")
	good := 0
	for _, row := range records(f.history()) {
		// The bias current alone draws this much from 3.3 V.
		if row["status"] == "ok" && row.number("power") > 3.3*row.number("ibias") {
			good++
		} else {
			f.contains(row["error"], "matches nothing")
		}
	}
	f.equal("most calls give a result", good > 12, true)
}

func TestCalculiXAgreesWithBeamTheory(t *testing.T) {
	f := solverExample(t, "beam", "ccx")
	f.succeeds("run", "study.yaml", "--budget", "12")
	for _, row := range records(f.history()) {
		sag := 0.0
		for name, cubes := range map[string]float64{"root": 19, "middle": 7, "tip": 1} {
			sag += 2000 * cubes * 27e6 / 3 / (210000 * row.number("width") * math.Pow(row.number(name), 3) / 12)
		}
		if ratio := row.number("sag") / sag; ratio < 0.7 || ratio > 1.3 {
			t.Errorf("the sag is %v by beam theory: %v", sag, row)
		}
	}
}

func (f folder) status() (s struct {
	State         string
	Calls, Budget int
}) {
	must(json.Unmarshal([]byte(f.succeeds("status", "study.db", "--format", "json").stdout), &s))
	return s
}

func TestStatusFollowsARun(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "third-hangs", "", "budget: 6\n")
	p := f.start("run", "study.yaml")
	f.await("the third call", func() bool { return f.read(pidFile) != "" && f.status().Calls == 2 })
	f.equal("state", f.status().State, "running")
	must(p.cmd.Process.Kill())
	_ = p.cmd.Wait()
	f.equal("state", f.status().State, "stopped")
	f.write(mendedFile, "")
	f.succeeds("run", "study.yaml")
	s := f.status()
	f.equal("status", []any{s.State, s.Calls, s.Budget}, []any{"finished", 6, 6})
}

func TestStoredOutputsServeQueriesAndAChangedStudy(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true", "budget: 25\n")
	f.succeeds("run", "study.yaml")
	answer := records(f.succeeds("query", "study.db", "--best", "f2", "--at-least", "load=1.3", "--at-most", "x1=0.6", "--study", "study.yaml", "--verify", "--format", "csv").stdout)[0]
	f.equal("limits kept", answer.number("x1") <= 0.6 && answer.number("load_actual") >= 1.3, true)
	f.contains(f.fails("query", "study.db", "--best", "f2", "--at-most", "laod=2"), `did you mean "load"`)
	predicted := records(f.succeeds("predict", "study.db", "--like", "3", "--set", "x1=0.5", "--tolerance", "x1=10%", "--at-most", "f1=0.525", "--format", "csv").stdout)[0]
	f.equal("f1 and its yield", math.Abs(predicted.number("f1")-0.5) < 0.01 && math.Abs(predicted.number("p_within")-0.75) < 0.1, true)
	f.contains(f.fails("predict", "study.db", "--set", "x1=0.5"), "no value for x2, x3, x4, x5")
	importance := records(f.succeeds("explain", "study.db", "--format", "csv").stdout)[0]
	f.equal("x1 decides f1", importance["variable"] == "x1" && importance["output"] == "f1" && importance.number("importance") > 0.9, true)

	first, before := f.read("study.yaml"), f.history()
	changed := strings.NewReplacer("name: f2", "name: load", "x3, min: 0, max: 1", "x3, min: 0.2, max: 0.2").Replace(first)
	f.write("study.yaml", changed+"focus: {at_most: {f1: 0.3}}\n")
	f.contains(f.succeeds("run", "study.yaml", "--budget", "35").stdout, "train the models")
	f.write("study.yaml", first)
	f.succeeds("run", "study.yaml", "--budget", "35")
	f.equal("history kept, and calls", []any{strings.HasPrefix(f.history(), before), len(f.calls())}, []any{true, 35})
}

func TestTablesWithEmptyCells(t *testing.T) {
	t.Parallel()
	f, table := newFolder(t), "size,coat,depth,wear,cost\n"
	for i := range 12 {
		size := strconv.FormatFloat(1.5+float64(i*7%12)/4, 'f', 2, 64)
		table += size + []string{",none,,9.5,", ",paint,0." + strconv.Itoa(11+7*i) + ",4.5,"}[i%2] + []string{size, ""}[i/11] + "\n"
	}
	f.write("past.csv", table)
	f.contains(f.succeeds("learn", "past.csv", "--min", "wear,cost").stdout, `only when coat in ["paint"]`, "1 without some result")
	exported := f.succeeds("export", "past.db", "--format", "csv").stdout
	rows := records(exported)
	f.equal("cells", []string{rows[0]["depth"], rows[1]["depth"], rows[11]["status"], rows[11]["wear"]}, []string{"", "0.18", "incomplete", "4.5"})
	f.write("again.csv", exported)
	f.succeeds("learn", "again.csv", "--min", "wear,cost")
	f.equal("an export reads back", f.succeeds("export", "again.db", "--format", "csv").stdout, exported)

	f.succeeds("init", "--from", "past.csv", "--min", "wear,cost")
	id := records(f.succeeds("suggest", "study.yaml", "-n", "1", "--format", "csv").stdout)[0]["id"]
	f.write("week.csv", "id,wear,cost\n"+id+",5,\n")
	f.contains(f.succeeds("tell", "study.db", "week.csv").stdout, "learnt from meanwhile", "Still pending: "+id)
	f.equal("state", f.status().State, "waiting")
	f.write("week.csv", "id,wear,cost\n"+id+",,2\n")
	f.contains(f.succeeds("tell", "study.db", "week.csv").stdout, "Added 1 result")
	rows = records(f.history())
	last := rows[len(rows)-1]
	f.equal("the whole result", []string{last["id"], last["status"], last["wear"], last["cost"]}, []string{id, "ok", "5", "2"})
}

func TestWrongDescriptionsAreRefusedWithTheirLine(t *testing.T) {
	t.Parallel()
	const study = `variables:
  - {name: pipe, values: [15, 20, 25]}
  - {name: coat, choices: [none, paint]}
  - {name: depth, min: 0, max: 2, when: 'coat == "paint"'}
objectives:
  - {name: ph, goal: target, value: 7}
  - {name: cost, goal: min, formula: "3 * pipe + power"}
focus: {at_most: {power: 2}}
evaluate:
  command: [solver]
  outputs:
    ph: 'ph = (\S+)'
    power: 'power = (\S+)'
budget: 5
`
	for _, c := range [][3]string{
		{`ph = (\S+)`, `ph = \S+`, ":12: evaluate: outputs: ph: the pattern has no group"},
		{`ph = (\S+)`, `(?<=ph = )(\S+)`, ":12: evaluate: outputs: ph: the pattern is no regular expression"},
		{`ph: 'ph`, `pH: 'ph`, `:11: evaluate: outputs: "ph" has no pattern, but "pH" has`},
		{`'power = (\S+)'`, `{file: out.dat, pattern: '(.)'}`, "a file needs a workdir"},
		{"paint]}", "paint], when: depth > 1}", `:3: variable "coat": when: the conditions go round in a cycle (coat needs depth needs coat)`},
		{"value: 7}", "value: 7, formula: cost}\n  - {name: x, goal: min, formula: x}", "x needs x"},
		{"+ power", "+ depth", `:7: objective "cost": formula: it reads depth, which is absent`},
		{"{power: 2}", "{powr: 2}", `:8: focus: at most: "powr" is not an output or a variable; did you mean "power"`},
		{"20, 25", "20, 20", `:2: variable "pipe": the value 20 is listed twice`},
		{`coat == "paint"`, "pipe == 22", "pipe is never 22"},
	} {
		f := newFolder(t)
		f.write("study.yaml", strings.Replace(study, c[0], c[1], 1))
		f.contains(f.fails("run", "study.yaml"), c[2])
	}
}
