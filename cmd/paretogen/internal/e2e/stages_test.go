package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A strutCall is the input of the simulator of these tests. Without a mesh it is coarse, and without a load that is 1.
type strutCall struct {
	A, B, Load, Wind float64
	Mesh             string
	Seed             uint64 `json:"PARETOGEN_SEED"`
	Attempt          int    `json:"PARETOGEN_ATTEMPT"`
}

// A high load governs the sag, and a low one the stress. The coarse mesh flatters every output.
func (c strutCall) outputs() (mass, sag, stress float64) {
	load, flattery := cmp.Or(c.Load, 1), 0.3
	if c.Mesh == "fine" {
		flattery = 0
	}
	return 2 + c.A + c.B - flattery, 1 + load*(1.1-c.A)*(1.1-c.A) + (c.B-0.3)*(c.B-0.3) + c.Wind - flattery, (1+100*c.B)/load - flattery
}

func simulateStaged(mode string) {
	log, err := os.OpenFile(callsFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var c strutCall
		must(json.Unmarshal(lines.Bytes(), &c))
		_, err := log.WriteString(lines.Text() + "\n")
		must(err)
		if mode != "quick" {
			time.Sleep(11 * time.Millisecond) // so that each result has a commit of its own
		}
		mass, sag, stress := c.outputs()
		answer := map[string]any{"mass": mass, "sag": sag, "stress": stress}
		switch {
		case mode == "failing-case" && c.Load == 2 && c.A > 0.6, mode == "failing-level" && c.Mesh == "coarse",
			mode == "shaky-level" && c.Mesh == "coarse" && c.A < 0.4, mode == "flaky" && c.Attempt == 1 && c.Seed%5 == 0:
			answer = map[string]any{"error": "it diverged"}
		case mode == "noisy":
			answer["sag"] = sag + 0.01*rand.New(rand.NewPCG(c.Seed, 1)).NormFloat64()
		case mode == "curve":
			answer["shape"] = map[string][]float64{"coarse": {0, sag}, "fine": {0, sag / 2, sag, sag / 3}}[c.Mesh]
		}
		must(json.NewEncoder(os.Stdout).Encode(answer))
	}
}

const (
	strut = `variables: [{name: a, min: 0, max: 1}, {name: b, min: 0, max: 1}]
objectives: [{name: mass, goal: min, unit: kg}, {name: sag, goal: min}]
constraints: [{name: stress, max: 80}]
algorithm: {effort: low}
`
	threeLoads = "cases: {load: [0.5, 1, 2]}\n"
	twoMeshes  = "fidelity: {name: mesh, values: [coarse, fine], cost: [1, 4]}\n"
)

func (f folder) writeStrut(mode, evaluate, top string) {
	f.write("study.yaml", fmt.Sprintf("%sevaluate: {command: [%q, staged, %s], persistent: true, send_ids: true, %s}\n%s", strut, self, mode, evaluate, top))
}

func (f folder) edit(old, replacement string) {
	f.Helper()
	f.contains(f.read("study.yaml"), old)
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), old, replacement, 1))
}

func (f folder) storedRun() runfile.Run {
	run, err := runfile.Read(filepath.Join(f.dir, "study.db"))
	must(err)
	return run
}

// strutCalls returns the simulator's own record, without a line that it is still writing.
func (f folder) strutCalls() (calls []strutCall) {
	for line := range strings.Lines(f.read(callsFile)) {
		var c strutCall
		if strings.HasSuffix(line, "\n") {
			must(json.Unmarshal([]byte(line), &c))
			calls = append(calls, c)
		}
	}
	return calls
}

// paid returns, from the simulator's own record, the cost of the different calls and how many were made more than once.
func (f folder) paid() (cost float64, repeated int) {
	seen := map[strutCall]bool{}
	for _, c := range f.strutCalls() {
		if seen[c] {
			repeated++
		} else {
			cost += map[string]float64{"coarse": 0.25, "fine": 1}[c.Mesh]
		}
		seen[c] = true
	}
	return cost, repeated
}

// checkFront compares each design of the front with the worst of some loads on the fine mesh, all of which must have been called.
func (f folder) checkFront(loads ...float64) {
	f.Helper()
	run := f.storedRun()
	archive, err := moea.NewArchive(run.Problem, run.Solutions...)
	must(err)
	if len(archive.Front()) == 0 {
		f.Error("the run has no front")
	}
	called := map[strutCall]bool{}
	for _, c := range f.strutCalls() {
		called[strutCall{A: c.A, B: c.B, Load: cmp.Or(c.Load, 1), Wind: c.Wind, Mesh: c.Mesh}] = true
	}
	for _, s := range archive.Front() {
		worst := math.Inf(-1)
		for _, load := range loads {
			c := strutCall{A: s.X[0], B: s.X[1], Load: load, Mesh: "fine"}
			if len(s.X) > 2 {
				c.Wind = s.X[2]
			}
			_, sag, stress := c.outputs()
			if worst = max(worst, sag); !called[c] || stress > 80 {
				f.Errorf("design %d is on the front, but %+v was called: %t, and has the stress %v", s.ID, c, called[c], stress)
			}
		}
		if !run.Problem.Noisy && s.F[1] != worst {
			f.Errorf("design %d has the sag %v, want %v", s.ID, s.F[1], worst)
		}
	}
}

// checkBudget wants the simulator's own record to agree with the status, and to use up the budget.
func (f folder) checkBudget(budget float64, mostRepeated int) {
	f.Helper()
	var standing struct {
		State string
		Cost  float64
	}
	must(json.Unmarshal([]byte(f.succeeds("status", "study.db", "--format", "json").stdout), &standing))
	cost, repeated := f.paid()
	if cost > budget || cost <= budget-1 || standing.Cost != cost || standing.State != "finished" || repeated > mostRepeated {
		f.Errorf("the simulator was paid %v of %v, and repeated %d calls; the status is %+v", cost, budget, repeated, standing)
	}
	asked := map[string]bool{}
	run := f.storedRun()
	for _, s := range run.Solutions {
		call := fmt.Sprint(s.X, s.Retry)
		if asked[call] && !run.Problem.Noisy && s.Operator != "control" && s.Operator != "repeat" {
			f.Errorf("evaluation %d (%s) pays again for %s", s.ID, s.Operator, call)
		}
		asked[call] = true
	}
}

func TestCasesAndLevelsResumeAfterKills(t *testing.T) {
	t.Parallel()
	const budget, kills = 20, 3
	for _, c := range []struct {
		name, mode, evaluate, top string
		workers                   int
	}{
		{name: "one worker", mode: "plain", top: "baseline: {a: 0.5, b: 0.35}\n", workers: 1},
		{name: "several workers", mode: "plain", workers: 3},
		{name: "async", mode: "plain", evaluate: "async: true", workers: 3},
		{name: "retries", mode: "flaky", evaluate: "retries: 1", workers: 2},
		{name: "a failing case", mode: "failing-case", workers: 1},
		{name: "a failing level", mode: "failing-level", top: "baseline: {a: 0.5, b: 0.35}\n", workers: 1},
		{name: "a level that fails in places", mode: "shaky-level", workers: 1},
		{name: "noise", mode: "noisy", top: "noisy: true\n", workers: 1},
		{name: "conditions", mode: "plain", top: "conditions: [{name: wind, min: 0, max: 0.5}]\n", workers: 1},
		{name: "arrays", mode: "curve", top: "outputs: [shape, {name: peak, formula: max(shape)}]\nfocus: {at_most: {peak: 2.5}}\n", workers: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f, unbroken := newFolder(t), newFolder(t)
			for _, f := range []folder{f, unbroken} {
				f.writeStrut(c.mode, fmt.Sprintf("workers: %d, %s", c.workers, c.evaluate), fmt.Sprintf("%s%s%sbudget: %d\n", threeLoads, twoMeshes, c.top, budget))
			}
			for k := range kills {
				p := f.start("run", "study.yaml")
				f.await("calls", func() bool {
					cost, _ := f.paid()
					return cost > 1+4.5*float64(k) || strings.Contains(f.read(p.stderrFile), "paretogen:")
				})
				p.kill()
			}
			f.succeeds("run", "study.yaml")
			f.checkBudget(budget, kills*c.workers)
			f.checkFront(0.5, 1, 2)
			calls := len(f.calls())
			f.contains(f.succeeds("run", "study.yaml").stderr, "budget of 20")
			f.equal("calls once the budget is spent", len(f.calls()), calls)
			if c.name != "async" {
				unbroken.succeeds("run", "study.yaml")
				unbroken.checkBudget(budget, 0)
				f.equal("history", f.history(), unbroken.history())
			}
		})
	}
}

func TestCasesAndLevelsOnACluster(t *testing.T) {
	t.Parallel()
	f, local := newFolder(t), newFolder(t)
	for _, f := range []folder{f, local} {
		f.writeStrut("plain", "workers: 2", threeLoads+twoMeshes+"budget: 16\n")
	}
	address, _ := f.startServer("-1")
	worker := f.start("worker", "study.yaml", "--nats", address.String())
	t.Cleanup(func() { _ = worker.cmd.Wait() }) // the test's context kills it
	run := func() *process { return f.start("run", "study.yaml", "--nats", address.String()) }
	p := run()
	f.await("calls", func() bool { return len(f.calls()) > 12 })
	p.kill()
	run().exits(0)
	f.checkBudget(16, 0)
	local.succeeds("run", "study.yaml")
	f.equal("history", f.history(), local.history())
}

func TestABrokenCoarseLevelIsNamed(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.writeStrut("failing-level", "", twoMeshes+"budget: 12\n")
	f.contains(f.fails("run", "study.yaml"), "Evaluation 1 (mesh=coarse) failed", "take it off the fidelity's values")
	f.edit("[coarse, fine], cost: [1, 4]", "[fine], cost: [4]")
	f.succeeds("run", "study.yaml")
	f.checkFront(1)
}

// resumes goes on with a changed study, and checks that every earlier result is kept.
func (f folder) resumes(budget int) output {
	f.Helper()
	before := f.storedRun().Solutions
	out := f.succeeds("run", "study.yaml", "--budget", strconv.Itoa(budget))
	after := f.storedRun().Solutions
	for i, s := range before {
		f.equal("an earlier result", fmt.Sprint(after[i].ID, after[i].X[:2], after[i].F), fmt.Sprint(s.ID, s.X[:2], s.F))
	}
	if len(after) == len(before) {
		f.Errorf("the run did not go on:\n%s", out.stderr)
	}
	if _, repeated := f.paid(); repeated > 0 {
		f.Errorf("%d calls were repeated", repeated)
	}
	return out
}

func TestACoarseRunGainsLevelsAndCases(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.writeStrut("quick", "", "budget: 16\n")
	f.succeeds("run", "study.yaml")

	f.edit("budget:", "inputs: {cells: 'mesh == \"fine\" ? 31 : 11'}\n"+twoMeshes+"budget:")
	f.contains(f.fails("run", "study.yaml"), "the input cells", "--simulator same keeps every result", "`was` under fidelity")
	f.contains(f.fails("run", "study.yaml", "--simulator", "same"), "`was` under fidelity")
	f.edit("[1, 4]", "[1, 4], was: fine")
	f.contains(f.succeeds("run", "study.yaml").stderr, "at a cost of 16, so the budget of 16 is spent")
	f.edit("was: fine", "was: coarse") // a slip can be put right
	f.contains(f.resumes(10).stderr, "at a cost of 4, 6 to go")
	f.checkFront(1)

	f.edit(", was: coarse", "")
	f.edit("budget:", "cases: {load: [1, 2]}\nbudget:")
	f.contains(f.fails("run", "study.yaml"), "`was: {load: VALUE}`")
	f.edit("[1, 2]", "[1, 2], was: {load: 1}")
	f.resumes(18)
	f.checkFront(1, 2)

	f.edit("{load: [1, 2], was: {load: 1}}", "[{name: light, load: 0.5}, {name: heavy, load: 2}]")
	f.edit("[1, 4]", "[1, 2]")
	f.contains(f.resumes(36).stdout, "that the study no longer lists")
	f.checkFront(0.5, 2)

	study := f.read("study.yaml")
	f.writeStrut("quick", "", "cases: {load: [2]}\nbudget: 40\n")
	f.contains(f.fails("run", "study.yaml", "--simulator", "same"), "keep it, if only with its last level")
	f.write("study.yaml", study)
	f.edit("[coarse, fine], cost: [1, 2]", "[fine], cost: [2]")
	f.resumes(36)
	f.checkFront(0.5, 2)

	f.write("study.yaml", study)
	f.resumes(64)
	f.checkFront(0.5, 2)
	f.equal("the level of the first result", records(f.history())[0]["mesh"], "coarse")
}

func TestAConditionOrAFixedVariableBecomesCases(t *testing.T) {
	t.Parallel()
	const fine = "fidelity: {name: mesh, values: [fine], cost: [1]}\n"
	for _, before := range []string{"{name: load, values: [1, 2]}", "{name: load, min: 1, max: 2}", "{name: load, min: 2, max: 2}"} {
		f := newFolder(t)
		f.writeStrut("quick", "", fine+"conditions: ["+before+"]\nbudget: 10\n")
		if strings.Contains(before, "min: 2") {
			f.writeStrut("quick", "", fine+"budget: 10\n")
			f.edit("max: 1}]", "max: 1}, "+before+"]")
		}
		f.succeeds("run", "study.yaml")
		f.writeStrut("quick", "", fine+"cases: {load: [1, 2]}\nbudget: 10\n")
		f.resumes(20)
		f.checkFront(1, 2)
	}
}

func TestAChangedSimulatorLeavesWhatItsCallsDidNotCost(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.writeStrut("quick", "version: one", twoMeshes+"budget: 8\n")
	f.succeeds("run", "study.yaml")
	f.edit("version: one", "version: two")
	f.contains(f.succeeds("run", "study.yaml", "--simulator", "changed", "--budget", "14").stderr, "Calls worth 8 of the budget of 14")
	if cost, _ := f.paid(); cost > 14 || cost <= 13 {
		t.Errorf("both simulators were paid %v of 14", cost)
	}
}

func TestStatusSaysWhereTheCostWent(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.writeStrut("quick", "", threeLoads+twoMeshes+"budget: 16\n")
	summary := f.succeeds("run", "study.yaml")
	type share struct {
		Calls   int
		Governs map[string]int
	}
	var standing struct {
		Front, Designs, Complete int
		Levels, Cases            []share
	}
	must(json.Unmarshal([]byte(f.succeeds("status", "study.db", "--format", "json").stdout), &standing))
	log, fine := f.read(callsFile), map[[2]float64]int{}
	for _, c := range f.strutCalls() {
		fine[[2]float64{c.A, c.B}] += strings.Count(c.Mesh, "fine")
	}
	complete := 0
	for _, cases := range fine {
		complete += cases / 3
	}
	f.equal("designs", []int{standing.Designs, standing.Complete}, []int{len(fine), complete})
	f.equal("levels", standing.Levels, []share{{Calls: strings.Count(log, "coarse")}, {Calls: strings.Count(log, "fine")}})
	for c, load := range []string{"0.5", "1.0", "2.0"} {
		f.equal("calls at the load "+load, standing.Cases[c].Calls, strings.Count(log, `"load":`+load))
	}
	if light, heavy := standing.Cases[0].Governs, standing.Cases[2].Governs; light["stress"] == 0 || heavy["sag"] == 0 || light["sag"]+heavy["stress"]+len(standing.Cases[1].Governs) > 0 {
		t.Errorf("the light load governs the stress and the heavy one the sag, but the status has %+v", standing.Cases)
	}
	for _, text := range []string{summary.stdout, f.succeeds("status", "study.db").stdout} {
		f.contains(text, fmt.Sprintf("Complete designs: %d of the %d", complete, len(fine)), "mesh=coarse", "load=2", "went to completing designs")
	}
	f.contains(summary.stderr, "16/16 spent on")
}

func TestKnownDesignsThatATemplateRoundsAreCalledOnce(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("deck", `{"a":{{a:.3f}},"b":{{b:.3f}},"load":{{load}},"mesh":"fine"}`+"\n")
	f.write("known.csv", "a,b\n0.77777,0.1\n")
	f.write("study.yaml", strut+threeLoads+"start_from: known.csv\nbaseline: {a: 0.51234, b: 0.35}\nbudget: 20\n"+
		fmt.Sprintf("evaluate: {command: [%q, staged, quick], workdir: {templates: [deck]}, stdin: deck}\n", self))
	f.contains(f.succeeds("run", "study.yaml").stdout, "The baseline is number", "mass 2.862 kg")
	f.resumes(26)
	for _, operator := range []string{moea.BaselineOperator, moea.StartOperator} {
		f.equal("calls marked "+operator, len(slices.DeleteFunc(f.committed(), func(s moea.Solution) bool { return s.Operator != operator })), 3)
	}
	answer := f.rows("query", "study.db", "--weights", "mass=1,sag=1", "--study", "study.yaml", "--write-case", "answer")[0]
	f.equal("the answer's source", answer["source"], "predicted")
	f.equal("the answer's a", answer.number("a"), math.Round(1000*answer.number("a"))/1000)
}

func TestCompareCountsCostAndCompleteDesigns(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.writeStrut("quick", "", threeLoads+twoMeshes+"budget: 12\n")
	const comparison = "problems: [{study: study.yaml}]\nalgorithms: [{name: low, algorithm: {effort: low}}, {name: batched, algorithm: {effort: low, batch: 4}}]\nseeds: 2\n"
	f.write("both.yaml", comparison+"budgets: [8, 12]\n")
	f.contains(f.fails("compare", "both.yaml"), "one budget at a time")
	f.write("both.yaml", comparison+"budgets: [12]\n")
	f.succeeds("compare", "both.yaml")
	log := f.read(callsFile)
	f.equal("the cost of four runs", float64(strings.Count(log, "coarse"))/4+float64(strings.Count(log, "fine")), 48)
}
