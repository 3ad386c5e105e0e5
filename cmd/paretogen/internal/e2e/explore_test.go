package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func TestExplorerInABrowser(t *testing.T) {
	chromium := startChromium(t)
	for _, test := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"sliders and limits", slidersAndLimits}, {"verify", verifyButton}, {"live", liveView},
		{"brushing offline", brushingOffline}, {"nothing feasible", nothingFeasible}, {"markup in names", markupInNames},
		{"the run's state", runState}, {"the choice stays", choiceStays}, {"what is shown", whatIsShown}, {"slips and misses", slipsAndMisses},
		{"at the bench", atTheBench}, {"noise", noisyRun}, {"slow checks", slowChecks}, {"on a phone", onAPhone}, {"variables and pins", variablesAndPins},
		{"failures", failuresByName}, {"conditions", slidingConditions}, {"one objective", oneObjective}, {"a report's ranking", reportRanking},
		{"accessibility", accessibility}, {"the start follows the run", startFollows}, {"corrected results", correctedResults},
		{"one count of failures", oneCount}, {"a changed study", changedStudy}, {"a changed simulator", changedSimulator},
		{"a true outlook", trueOutlook}, {"pins follow what is asked", pinsFollow}, {"refused values", refusedValues},
		{"fingers and choices", fingersAndChoices}, {"notation", notation}, {"curves, cases and levels", curvesCasesAndLevels},
		{"verifying cases", verifyingCases}, {"limits in every case", limitsInEveryCase}, {"the baseline under conditions", baselineUnderConditions},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(chromium, t) })
	}
}

// zdtNear returns an evaluation of the test simulator's problem that is close to its front.
func zdtNear(id int) moea.Solution {
	rng := moea.NewRNG(1, uint64(id))
	x := []float64{rng.Float64()}
	for len(x) < zdtVariables {
		x = append(x, 0.1*rng.Float64())
	}
	f1, f2 := zdt1(func(name string) float64 { return x[name[1]-'1'] })
	return moea.Solution{
		Trial: moea.Trial{ID: id, X: x, Operator: "sbx"}, Outcome: moea.Outcome{F: []float64{f1, f2}}, Status: moea.OK, Duration: time.Second,
	}
}

func zdtProblem() moea.Problem {
	problem := moea.Problem{Name: "study", Objectives: []moea.Objective{moea.Minimize("f1"), moea.Minimize("f2")}}
	for i := range zdtVariables {
		problem.Variables = append(problem.Variables, moea.Real(fmt.Sprint("x", i+1), 0, 1))
	}
	return problem
}

// explorable returns a folder with a study of the test simulator, and a run of n evaluations.
func explorable(t *testing.T, problem moea.Problem, n int, evaluation func(id int) moea.Solution) folder {
	f := zdtStudy(t, "plain", "", "budget: 30\n")
	var solutions []moea.Solution
	for id := 1; id <= n; id++ {
		solutions = append(solutions, evaluation(id))
	}
	must(runfile.Create(filepath.Join(f.dir, "study.db"), problem, 1, solutions))
	return f
}

func slidersAndLimits(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	p := f.open(chromium, f.explore("study.db"))
	f.contains(p.text("#choice"), "A suggested start", "Evaluation")
	f.equal("the Verify button without a study", p.text("#verify"), "")
	knee := p.choice()

	p.press("#slider-0", kb.PageDown+kb.PageDown)
	slid := p.choice()
	if rise := slid.number("f1") - knee.number("f1"); math.Abs(rise-0.2) > 0.05 || slid.number("f2") >= knee.number("f2") {
		t.Errorf("a fifth of the slider led from %v to %v", knee, slid)
	}
	f.contains(p.text("#choice"), "Predicted", "±", "Nearest")
	p.press("#pin", "\r")

	p.do(chromedp.MouseClickXY(p.place(0.15, 0.2)))
	p.settle()
	if clicked := p.choice(); clicked.number("f1") > 0.15 {
		t.Errorf("a click at the top left gave %v", clicked)
	}

	p.press("#max-0", "0,4\r")
	f.contains(p.text("#limit-fault"), "no commas")
	p.press("#max-0", "0.4\r")
	p.press("#best-1", "\r")
	asked := f.succeeds("query", "study.db", "--best", "f2", "--at-most", "f1=0.4", "--format", "json").stdout
	var got, want []map[string]any
	must(json.Unmarshal([]byte(p.download("#json", "design.json")), &got))
	must(json.Unmarshal([]byte(asked), &want))
	f.equal("the page's answer and the command's", got, want)

	p.press("#pin", " ")
	f.equal("the pinned designs", column(records(p.download("#pins-csv", "pinned.csv")), "x1"), []any{slid["x1"], want[0]["x1"]})
	p.press("#reset", "\r")
	f.equal("the design after starting again", p.choice(), knee)
}

func verifyButton(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	study := f.read("study.yaml")
	f.write("study.yaml", strings.Replace(study, "command: [", "command: [./missing, ", 1))
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	p.slideToPrediction()
	promised := p.choice()
	p.press("#verify", "\r")
	p.untilText("#check-text", "missing")
	f.write("study.yaml", study)
	p.press("#verify", "\r")
	p.untilText("#source", "Verified: evaluation 31")
	f.contains(p.text("#outputs"), "Actual", "Predicted", "±")
	_, truth := zdt1(promised.number)
	stored := records(f.history())[30]
	f.equal("what was stored", []any{stored.number("x1"), stored.number("f2"), stored["operator"]}, []any{promised.number("x1"), truth, "verify"})
	f.equal("what is shown", p.choice().number("f2"), truth)
	p.press("#verify", "\r")
	p.untilText("#summary", "31 evaluations")
	f.equal("calls", len(f.calls()), 1)

	// The refitted models know the new result, as the command's do.
	p.press("#best-1", "\r")
	want := records(f.succeeds("query", "study.db", "--best", "f2", "--format", "csv").stdout)[0]
	p.await("the refitted answer", func() bool { return p.choice().number("f2") == want.number("f2") })
}

func liveView(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "plain", "", "budget: 30\n")
	writer, err := runfile.Open(filepath.Join(f.dir, "study.db"), zdtProblem(), 1)
	must(err)
	defer writer.Close()
	p := f.open(chromium, f.explore("study.db", "--study", "study.yaml"))
	f.contains(p.text("#banner"), "No evaluation has given a result")

	failure := zdtNear(1)
	failure.Status, failure.Error, failure.Outcome = moea.Failed, "no mesh", moea.Outcome{Log: "cell 7 is inverted"}
	must(writer.Record(failure))
	p.untilText("#failures", "no mesh")
	p.press("#failure-1 summary", "\r")

	for id := 2; id <= 25; id++ {
		must(writer.Record(zdtNear(id)))
	}
	must(writer.Checkpoint(moea.Checkpoint{Weights: []moea.Weight{{Evaluations: 10, Prior: "ada", Value: 0.8}, {Evaluations: 20, Prior: "ada", Value: 0.35}}}))
	p.untilText("#priors", "ada: 35% now")
	f.contains(p.text("body"), "25 evaluations", "Running", "cell 7 is inverted", "Mixing good designs\t25")
	f.equal("the banner", p.text("#banner"), "")

	p.press("#slider-0", kb.PageDown)
	p.untilText("#source", "Predicted")
	p.press("#verify", "\r")
	p.untilText("#check-text", "another run is writing to it")
	f.equal("calls", len(f.calls()), 0)
}

func brushingOffline(chromium context.Context, t *testing.T) {
	f := newFolder(t)
	f.write("study.yaml", "{problem: {name: dtlz2, objectives: 3, variables: 4}, budget: 40, algorithm: {operators: [sbx], screen: false, population: 20}}")
	f.succeeds("run", "study.yaml")
	p := f.open(chromium, f.report("study.db", "-n", "20"))
	const picture = `document.querySelector("#chart canvas").toDataURL()`
	before := evaluate[string](p, picture)
	if p.press("#chart .layers", kb.ArrowLeft); evaluate[string](p, picture) == before {
		t.Error("an arrow key did not turn the box")
	}
	start := p.choice()
	if p.press("#slider-2", kb.End); p.choice().number("f3") >= start.number("f3") {
		t.Errorf("the slider did not improve f3 on %v", start)
	}

	p.press("#view-points", kb.ArrowRight)
	x, from := p.place(0.5, 0.45)
	_, to := p.place(0.5, 0.75)
	p.do(chromedp.DragAndDropXY(x, from, x, to, 3))
	p.settle()
	limits := record(evaluate[map[string]string](p, `({min: document.getElementById("min-1").value, max: document.getElementById("max-1").value})`))
	if f2 := p.choice().number("f2"); f2 < limits.number("min") || f2 > limits.number("max") {
		t.Errorf("f2 is %v after brushing %v", f2, limits)
	}
	within := 0
	predicted := f.succeeds("densify", "study.db", "-n", "20", "--format", "csv").stdout
	for _, r := range append(records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout), records(predicted)...) {
		if r.number("f2") >= limits.number("min") && r.number("f2") <= limits.number("max") {
			within++
		}
	}
	f.equal("designs within the brush", strings.Fields(p.text("#within"))[0], within)
	p.do(chromedp.MouseClickXY(x, from))
	f.equal("the count after clearing the brush", p.text("#within"), "")

	p.press("#max-0", "-5\r")
	f.contains(p.text("#note"), "No design meets the limits")
}

func nothingFeasible(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Constraints = []moea.Constraint{moea.AtMost("load", 0.5)}
	f := explorable(t, problem, 15, func(id int) moea.Solution {
		s := zdtNear(id)
		s.G = []float64{1 + s.X[1]}
		return s
	})
	closest := records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)[0]["id"]
	for _, address := range []string{f.explore("study.db"), f.report("study.db")} {
		p := f.open(chromium, address)
		f.contains(p.text("body"), "No design meets the constraints", "0 designs on the front", "Evaluation "+closest)
		p.press("#slider-0", kb.End)
		f.contains(p.text("#note"), "comes closest")
		choice := p.choice()
		f.equal("the answer", []string{choice["id"], choice["p_feasible"]}, []string{closest, "0"})
	}
}

func markupInNames(chromium context.Context, t *testing.T) {
	marked := func(name string) string { return `</script><marquee>"` + name + `" &amp; {{style}}` }
	problem := moea.Problem{
		Name:       marked("study"),
		Variables:  []moea.Variable{moea.Real(marked("size"), 0, 1), moea.Choice("=1+1", "@"+marked("steel"), "@"+marked("tin"))},
		Objectives: []moea.Objective{moea.Minimize(marked("mass")), moea.Maximize("__proto__")},
	}
	f := explorable(t, problem, 12, func(id int) moea.Solution {
		size := float64(id) / 12
		s := moea.Solution{Trial: moea.Trial{ID: id, X: []float64{size, float64(id % 2)}, Operator: marked("operator")}, Status: moea.OK}
		if s.F = []float64{size, math.Sqrt(size)}; id == 1 {
			s.Status, s.Error, s.Outcome = moea.Failed, marked("error"), moea.Outcome{Log: marked("log")}
		}
		return s
	})
	for k, address := range []string{f.explore("study.db"), f.report("study.db", "-n", "5")} {
		p := f.open(chromium, address)
		p.press("#best-1", "\r")
		p.press("#pin", "\r")
		p.press("#failure-1 summary", "\r")
		f.contains(p.text("body"), marked("study"), marked("size"), marked("mass"), marked("steel"), marked("operator"))
		if k == 0 {
			f.contains(p.text("#failures"), marked("error"), marked("log"))
		}
		f.equal("elements made of names", evaluate[int](p, `document.querySelectorAll("marquee").length`), 0)
		want := records(f.succeeds("query", "study.db", "--best", "__proto__", "--format", "csv").stdout)[0]
		got := p.choice()
		f.equal("the cell that could be a formula", got["'=1+1"][:2], "'@")
		for name := range want {
			if _, found := got[name]; !found {
				t.Errorf("the download lacks the column %q", name)
			}
		}
	}
}

func TestReportWritesPicturesAndRefusesOtherFiles(t *testing.T) {
	f := explorable(t, zdtProblem(), 10, zdtNear)
	f.succeeds("report", "study.db", "--out", "front.PNG")
	f.succeeds("report", "study.db", "--out", "front.svg")
	f.equal("the start of the picture", f.read("front.PNG")[:4], "\x89PNG")
	f.contains(f.read("front.svg"), "<svg", "f2 (lower is better)")

	run := f.read("study.db")
	f.contains(f.fails("report", "study.db"), ".html, .png or .svg")
	f.contains(f.fails("report", "study.db", "--out", "front.pdf"), ".html, .png or .svg")
	f.contains(f.fails("report", "study.db", "--out", "study.db"), "the run file")
	f.contains(f.fails("report", "missing.db", "--out", "front.svg"), "missing.db")
	f.contains(f.fails("explore", "missing.db"), "missing.db")
	f.contains(f.read("front.svg"), "<svg")
	f.equal("the run file is as it was", f.read("study.db") == run, true)
}
