package e2e

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func runState(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "gated", "workers: 2", "budget: 12\n")
	f.write(gateFile, "8")
	run := f.start("run", "study.yaml")
	f.await("ten calls", func() bool { return len(f.calls()) == 10 })
	p := f.open(chromium, f.explore("study.db"))
	p.untilText("#summary", "8 of 12 evaluations, 2 in progress")
	f.equal("the state", p.text("#status"), "Running")
	f.contains(p.text("#outlook"), "still improving")
	if jargon := regexp.MustCompile(`(?i)\b(wish|knee|dae|sbx|hypervolume)\b`).FindString(p.text("body")); jargon != "" {
		t.Errorf("the page says %q", jargon)
	}

	must(run.cmd.Process.Kill())
	_ = run.cmd.Wait() // it has been killed
	p.untilText("#outlook", "Its process has gone")
	f.equal("the state", p.text("#status"), "Stopped")
	f.write(gateFile, "99")
	f.succeeds("run", "study.yaml")
	p.untilText("#status", "Finished")

	f = zdtStudy(t, "no-licence", "", "budget: 4\n")
	run = f.start("run", "study.yaml")
	f.await("a call", func() bool { return len(f.calls()) > 0 })
	p = f.open(chromium, f.explore("study.db"))
	p.untilText("#outlook", "licence")
	f.equal("the state", p.text("#status"), "Waiting")
	f.write(mendedFile, "")
	run.exits(0)
}

func choiceStays(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 12, zdtNear)
	writer, err := runfile.Open(filepath.Join(f.dir, "study.db"), zdtProblem(), 1)
	must(err)
	defer writer.Close()
	p := f.open(chromium, f.explore("study.db"))
	p.press("#best-1", "\r")
	chosen := p.choice()
	best := zdtNear(13)
	best.X, best.F = []float64{1, 0, 0, 0, 0}, []float64{1, -0.2} // better than was predicted
	must(writer.Record(best))
	p.untilText("#offer", "Newer results")
	f.equal("the design", variablesOf(p.choice()), variablesOf(chosen))
	f.contains(p.text("#request"), "Before the latest results: the lowest f2")
	if p.press("#take-offer", "\r"); p.choice()["id"] != "13" {
		t.Errorf("the offer was %v", p.choice())
	}
}

func atTheBench(chromium context.Context, t *testing.T) {
	f := copyOfExample(t, "lab")
	asked := records(f.succeeds("suggest", "study.yaml", "-n", "3", "--format", "csv").stdout)
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	p.untilText("#summary", "3 still to be measured")
	for _, row := range asked {
		f.contains(p.text("#pending-designs"), row["id"], row["catalyst"])
	}
	f.equal("a simulator's words", strings.Contains(p.text("body"), "simulat") || p.text("#verify") != "", false)
}

func noisyRun(chromium context.Context, t *testing.T) {
	needPython(t)
	f := copyOfExample(t, "blend")
	f.succeeds("run", "study.yaml", "--budget", "30")
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	f.contains(p.text("#noise"), "estimated mean")
	f.equal("the values", p.choice()["values"], "estimated means")
	p.press("#verify", "\r")
	p.untilText("#check-text", "was measured once, as evaluation 31")
	f.contains(p.text("#source"), "estimated")
	f.equal("the values after one more measurement", p.choice()["values"], "estimated means")
}

func slowChecks(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "plain", "gated", 1))
	explorer, address := f.startExplorer("study.db", "--study", "study.yaml")
	p := f.open(chromium, address)
	p.slideToPrediction()
	p.press("#verify", "\r")
	p.untilText("#check-text", "so far")
	p.reload()
	p.untilText("#check-text", "is being simulated")
	p.press("#cancel", "\r")
	p.untilText("#check-text", "it was cancelled")

	p.press("#verify", "\r")
	p.press("#best-0", "\r")
	other := p.choice()
	f.write(gateFile, "99")
	p.untilText("#check-text", "is verified, as evaluation 31")
	f.equal("the design that was chosen meanwhile", variablesOf(p.choice()), variablesOf(other))

	p.press("#slider-0", kb.PageDown+kb.PageDown+kb.PageDown+kb.PageDown+kb.PageDown)
	p.press("#verify", "\r")
	p.untilText("#source", "Verified: evaluation 32")
	f.succeeds("retract", "study.db", "32")
	p.untilText("#changes", "evaluation 32 has been retracted")
	f.equal("its source in a file", p.choice()["source"], "predicted")

	// After Ctrl-C, the page must not call a design unverified whose result is saved.
	f.write(gateFile, "0")
	p.press("#slider-0", kb.PageUp)
	p.press("#verify", "\r")
	p.untilText("#check-text", "so far")
	if explorer.Signal(os.Interrupt) != nil {
		return // Windows has no such signal
	}
	f.write(gateFile, "99")
	p.untilText("#source", "Verified: evaluation 33")
}

func failuresByName(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "third-hangs", "timeout: 2s", "budget: 12\n")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	f.contains(p.text("body"), "1 failed", "timeout of 2s")

	study := f.read("study.yaml")
	f.write("right.yaml", study)
	f.write("study.yaml", study+"bugdet: 1\n")
	f.succeeds("run", "right.yaml", "--out", "study.db", "--budget", "14")
	p.untilText("#summary", "14 of 14")
	p.slideToPrediction()
	p.press("#verify", "\r")
	p.untilText("#check-text", "bugdet")
	f.equal("the heading's fault", p.text("#run-fault"), "")

	f = zdtStudy(t, "broken", "workdir: {copy: case}", "budget: 1\n")
	must(os.Mkdir(filepath.Join(f.dir, "case"), 0o700))
	f.fails("run", "study.yaml")
	p = f.open(chromium, f.explore("study.db"))
	p.press("#failure-1 summary", "\r")
	f.contains(p.text("#failures"), "no licence for the solver", "study.calls")
}

func slidingConditions(chromium context.Context, t *testing.T) {
	f := conditionedStudy(t, "")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.explore("study.db"))
	p.untilText("#source", "Predicted")
	p.press("#best-1", "\r")
	for _, given := range []string{"0.1", "0.9"} {
		p.press("#given-4", given+"\r")
		want := records(f.succeeds("query", "study.db", "--best", "f2", "--given", "x5="+given, "--format", "csv").stdout)[0]
		f.equal("the page's answer and the command's", p.choice().number("f2"), want.number("f2"))
	}
	p.press("#given-4", "2\r")
	f.contains(p.text("#limit-fault"), "covers only 0 to 1")
	for _, p := range []tab{p, f.open(chromium, f.report("study.db"))} {
		p.untilText("#source", "Predicted")
		p.press("#condition-4", kb.Home)
		easy := p.choice()
		if p.press("#condition-4", kb.End); p.choice().number("f2") <= easy.number("f2") || p.choice().number("x5") <= easy.number("x5") {
			t.Errorf("the slider led from %v to %v", easy, p.choice())
		}
	}
}

func oneObjective(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Objectives, problem.Constraints = problem.Objectives[1:], []moea.Constraint{moea.AtMost("f1", 0.5)}
	least := math.Inf(1)
	f := explorable(t, problem, 30, func(id int) moea.Solution {
		s := zdtNear(id)
		if s.F, s.G = s.F[1:], s.F[:1]; s.G[0] <= 0.5 {
			least = min(least, s.F[0])
		}
		return s
	})
	p := f.open(chromium, f.explore("study.db"))
	f.equal("the start", p.choice().number("f2"), least)
	p.untilText("#influences", "x1")
	p.press("#max-1", "0.2\r")
	if f1 := p.choice().number("f1"); f1 > 0.2 || f1 < 0.15 {
		t.Errorf("the best within f1 <= 0.2 has f1 = %v", f1)
	}
	f.contains(p.text("#versus"), "f1")
}
