package e2e

// What the page says must stay true while the run file changes under it.

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// replaceRun puts another run in place of study.db, at one stroke.
func (f folder) replaceRun(problem moea.Problem, solutions ...moea.Solution) {
	next := filepath.Join(f.dir, "next.db")
	must(runfile.Create(next, problem, 1, solutions))
	must(os.Rename(next, filepath.Join(f.dir, "study.db")))
}

func startFollows(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Objectives, problem.Constraints = []moea.Objective{moea.Maximize("gain")}, []moea.Constraint{moea.AtMost("load", 1)}
	result := func(id int, gain, load float64) moea.Solution {
		s := zdtNear(id)
		s.F, s.G = []float64{gain}, []float64{load}
		return s
	}
	f := explorable(t, problem, 1, func(id int) moea.Solution { return result(id, 10, 3) })
	writer, err := runfile.Open(filepath.Join(f.dir, "study.db"), problem, 1)
	must(err)
	defer writer.Close()
	p := f.open(chromium, f.explore("study.db"))
	for _, step := range []struct {
		result  moea.Solution
		caption string
	}{{result(2, 20, 2), "comes closest"}, {result(3, 71.8, 0.5), "the best design so far"}, {result(4, 704, 0.5), "the best design so far"}} {
		must(writer.Record(step.result))
		p.untilText("#summary", fmt.Sprint(step.result.ID, " evaluations"))
		f.contains(p.text("#choice"), step.caption, fmt.Sprint("Evaluation ", step.result.ID))
	}
}

func correctedResults(chromium context.Context, t *testing.T) {
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: heat, min: 0, max: 100, step: 1}]\nobjectives: [{name: yield, goal: max}]\n")
	asked := records(f.succeeds("suggest", "study.yaml", "-n", "3", "--format", "csv").stdout)
	row := func(k int, yield string) string { return asked[k]["id"] + "," + asked[k]["heat"] + "," + yield + "\n" }
	f.write("told.csv", "id,heat,yield\n"+row(0, "71")+row(1, "30")+row(2, "40"))
	f.succeeds("tell", "study.db", "told.csv")
	p := f.open(chromium, f.explore("study.db"))
	p.press("#pin", "\r")
	f.write("told.csv", "id,heat,yield\n"+row(0, "17"))
	f.succeeds("tell", "study.db", "told.csv", "--replace")
	p.untilText("#source", "Evaluation 3")
	f.equal("the pin in a file", records(p.download("#pins-csv", "pinned.csv"))[0]["yield"], "17")
	f.contains(p.text("#changes"), "Pin A", "yield was 71, and is now 17")

	f = explorable(t, zdtProblem(), 12, zdtNear)
	p = f.open(chromium, f.explore("study.db"))
	p.press("#pin", "\r")
	p.press("#best-0", "\r")
	chosen, before := p.choice(), records(p.download("#pins-csv", "pinned.csv"))[0]
	var afresh []moea.Solution
	for id := 1; id <= 12; id++ {
		s := zdtNear(id + 100)
		s.ID, s.F[1] = id, s.F[1]+100
		afresh = append(afresh, s)
	}
	f.replaceRun(zdtProblem(), afresh...)
	p.untilText("#changes", "Pin A: evaluation "+before["id"]+" no longer gives a result")
	for _, now := range []record{p.choice(), records(p.download("#pins-csv", "pinned.csv"))[0]} {
		if now["source"] != "predicted" || now.number("f2") < 99 {
			t.Errorf("after a fresh start, the page gives %v", now)
		}
	}
	f.equal("the chosen design", variablesOf(p.choice()), variablesOf(chosen))
}

func oneCount(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 20, func(id int) moea.Solution {
		s := zdtNear(id)
		switch {
		case id <= 2:
			s.Status, s.Error, s.Outcome = moea.Failed, "no mesh", moea.Outcome{}
		case id == 3:
			s.F[1] = 1e30
		case id <= 8:
			s.Status, s.Error, s.Outcome = moea.Incomplete, "f2 is missing", moea.Outcome{Partial: map[string]float64{"f1": s.F[0]}}
		}
		return s
	})
	p := f.open(chromium, f.explore("study.db"))
	f.contains(p.text("#summary"), "3 failed, 5 incomplete")
	f.contains(p.text("#failure-count"), "3 evaluations failed")
	f.equal("the failures that are listed", evaluate[int](p, `document.getElementById("failures").children.length`), 3)
}

func changedStudy(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "plain", "persistent: true", "budget: 12\nconstraints: [{name: load, max: 5}]\n")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.explore("study.db"))
	p.press("#max-0", "0.6\r")
	p.press("#variable-part summary", "\r")
	p.press("#max-3", "0.7\r")
	p.press("#best-1", "\r")
	p.press("#pin", "\r")
	chosen := p.choice()
	// The new constraint comes first, so that every later position moves.
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "{name: load, max: 5}", `{name: both, max: 9, formula: "f1 + f2"}, {name: load, max: 0.5}`, 1))
	f.succeeds("run", "study.yaml")
	p.untilText("#controls", "The study requires at most 0.5")
	f.equal("the limits", []string{p.value("#max-0"), p.value("#max-3"), p.value("#max-4")}, []string{"0.6", "", "0.7"})
	f.equal("the design", variablesOf(p.choice()), variablesOf(chosen))
	f.contains(p.text("#changes"), "The study has changed")
	f.contains(p.text("#pins"), "the study requires at most 0.5")
}

func changedSimulator(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "plain", "persistent: true", "budget: 12\n")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	p.press("#pin", "\r")
	p.press("#set-1", "0.0625\r")
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "plain", "costly", 1))
	p.press("#verify", "\r")
	p.until(`!document.getElementById("dismiss").hidden`)
	f.contains(p.text("#check-text"), "the simulator has changed", "kept apart")
	f.equal("the source", p.text("#source"), "Predicted")

	pinned := records(p.download("#pins-csv", "pinned.csv"))[0]["id"]
	f.succeeds("run", "study.yaml", "--simulator", "changed", "--budget", "14")
	p.untilText("#changes", "Pin A: evaluation "+pinned+" was made by an earlier simulator")
	if id := records(p.download("#pins-csv", "pinned.csv"))[0]["id"]; id == pinned {
		t.Errorf("the pin is still evaluation %s", id)
	}
}

func trueOutlook(chromium context.Context, t *testing.T) {
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: x1, values: [0.1, 0.5, 0.9]}]\n"+twoObjectives+evaluateKey("plain", "")+"budget: 3\n")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.explore("study.db"))
	p.untilText("#status", "Finished")
	f.equal("a promise in a space that is used up", strings.Contains(p.text("#outlook"), "likely to gain"), false)

	problem := zdtProblem()
	problem.Constraints = []moea.Constraint{moea.AtMost("load", 0.5)}
	heavy, failure := zdtNear(1), zdtNear(2)
	heavy.G = []float64{2}
	failure.Status, failure.Error, failure.Outcome = moea.Failed, "no mesh", moea.Outcome{}
	f.replaceRun(problem, heavy, failure)
	p.untilText("#failures", "no mesh")
	f.contains(p.text("#outlook"), "The design closest to the constraints was still improving")
	// A page that is hidden meanwhile sees only the second failure under this ID.
	failure.Error = "no memory"
	f.replaceRun(problem, heavy, failure)
	p.untilText("#failures", "no memory")

	f = zdtStudy(t, "no-licence", "", "budget: 4\nstop: {outage: 10ms}\n")
	_ = f.start("run", "study.yaml").cmd.Wait() // it gives up
	p = f.open(chromium, f.explore("study.db"))
	p.untilText("#status", "Stopped")
	f.contains(p.text("#outlook"), "gave up waiting", "no licence")
	f.report("study.db")
	f.equal("the simulator's words in a report", strings.Contains(f.read("report.html"), "no licence"), false)
}

func pinsFollow(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Variables[4].Given = true
	f := explorable(t, problem, 20, zdtNear)
	p := f.open(chromium, f.explore("study.db"))
	p.untilText("#source", "Predicted")
	p.press("#given-4", "0.02\r")
	p.press("#set-0", "0.49\r")
	p.press("#max-0", "0.5\r")
	p.press("#tolerance-0", "0.001\r")
	p.press("#pin", "\r")
	p.press("#tolerance-0", "0.2\r")
	pin := records(p.download("#pins-csv", "pinned.csv"))[0]
	if math.Abs(pin.number("p_within")-0.5) > 0.15 || pin["p_within"] != p.choice()["p_within"] {
		t.Errorf("the pin has a yield of %s, and the page says %q", pin["p_within"], p.text("#yield"))
	}
	marks := func() int { return evaluate[int](p, `document.querySelectorAll("#pins .best").length`) }
	p.press("#given-4", "0.08\r")
	p.press("#pin", "\r")
	f.equal("marks of the best under two loads", marks(), 0)
	p.press("#set-0", "0.3\r")
	p.press("#pin", "\r")
	f.equal("marks of the best under one load", marks(), 2)
}

func refusedValues(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Variables[4] = moea.Int("x5", 0, 4)
	f := explorable(t, problem, 20, func(id int) moea.Solution {
		s := zdtNear(id)
		s.X[4] = float64(id % 3)
		return s
	})
	p := f.open(chromium, f.explore("study.db"))
	start, shown := p.choice(), p.value("#set-4")
	for _, typed := range []string{"9", "1.5"} { // the page refuses one, and the server the other
		p.press("#set-4", typed+"\r")
		f.contains(p.text("#answer-fault"), "The design has not changed", "x5")
		f.equal("the field after "+typed, p.value("#set-4"), shown)
	}
	if p.press("#max-0", "0.2\r"); p.choice().number("f1") > 0.2 {
		t.Errorf("a later limit gave %v", p.choice())
	}
	p.press("#tolerance-0", "5%\r")
	p.press("#tolerance-1", "a bit\r")
	p.press("#max-1", "low\r")
	p.press("#reset", "\r")
	f.equal("the fields after starting again", p.value("#tolerance-0")+p.value("#tolerance-1")+p.value("#max-0")+p.value("#max-1"), "")
	f.equal("the alerts after starting again", p.text("#setting-fault")+p.text("#limit-fault")+p.text("#missed")+p.text("#yield"), "")
	f.equal("the design after starting again", p.choice(), start)
}

func notation(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Variables = []moea.Variable{moea.Real("w", 2e-6, 2e-4), moea.Real("l", 3e-7, 4e-6)}
	problem.Units = map[string]string{"w": "m", "l": "m", "f2": "<i>W</i>"}
	f := explorable(t, problem, 1, func(id int) moea.Solution {
		s := zdtNear(id)
		s.X, s.F = []float64{0.0000894901348260991, 5.64757871719928e-7}, []float64{1, 0.00025}
		return s
	})
	p := f.open(chromium, f.explore("study.db"))
	p.press("#pin", "\r")
	f.equal("the fields", []string{p.value("#set-0"), p.value("#set-1")}, []string{"89.49e-6", "564.76e-9"})
	f.contains(p.text("#pins"), "89.49e-6\u00a0m", "564.76e-9\u00a0m", "250e-6\u00a0<i>W</i>")
	f.equal("a small difference", awaited[string](p, `import("#page/numbers.js").then((m) => m.difference(235e-6, 0.6))`), "0.000235")
	p.press("#every-digit", " ")
	f.contains(p.text("#pins"), "89.4901348260991e-6", "564.757871719928e-9")
	p.press("#set-0", "100e-6\r")
	f.equal("the variable that was not typed", p.choice()["l"], "5.64757871719928e-7")
}
