package e2e

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

const hot = "<b>hot</b>"

// sagOf is a beam's, at 300 places. A coarse mesh gives values that no result has.
func sagOf(depth, load, mesh float64) []float64 {
	sag := make([]float64, 300)
	for k := range sag {
		sag[k] = load/depth*math.Sin(math.Pi*float64(k)/300) + map[float64]float64{10: 777}[mesh]
	}
	return sag
}

// saggingRun has the depths 1 to 8 in both cases and a baseline of 8. One more design is only coarse, and another has only one case.
func saggingRun(t *testing.T) folder {
	problem := moea.Problem{
		Name: "beam",
		Variables: []moea.Variable{
			moea.Real("depth", 1, 10), moea.ByCase(moea.Catalogue("load", 10, 20)), moea.Fidelity("mesh", moea.Level{Value: 10, Cost: 1}, moea.Level{Value: 30, Cost: 4}),
		},
		Cases:       []moea.Case{{Name: "cold", Values: map[string]float64{"load": 10}}, {Name: hot, Values: map[string]float64{"load": 20}}},
		Objectives:  []moea.Objective{moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.AtMost("worst", 6), moea.Output("sag"), moea.Output("misfit")},
		Data:        map[string][]float64{"gauge": sagOf(4.4, 20, 30)},
		Baseline:    map[string]float64{"depth": 8},
		Units:       map[string]string{"mass": "kg", "sag": "mm", "worst": "mm"},
	}
	for name, text := range map[string]string{"worst": "max(sag)", "misfit": "mean(abs(sag - gauge))"} {
		output, err := formula.ScopeOf(problem).Output(name, text)
		must(err)
		problem.Formulas = append(problem.Formulas, output)
	}
	var calls [][]float64
	for depth := 1.0; depth <= 8; depth++ {
		calls = append(calls, []float64{depth, 10, 30}, []float64{depth, 20, 30})
	}
	calls = append(calls, []float64{3.5, 10, 30}, []float64{3.6, 10, 10}, []float64{3.6, 20, 10})
	return explorable(t, problem, len(calls), func(id int) moea.Solution {
		x := calls[id-1]
		outcome, err := problem.Complete(x, moea.Outcome{Arrays: map[string][]float64{"mass": {2 * x[0]}, "sag": sagOf(x[0], x[1], x[2])}})
		must(err)
		return moea.Solution{Trial: moea.Trial{ID: id, X: x, Operator: "sbx"}, Outcome: outcome, Status: moea.OK}
	})
}

// pixels counts those of a canvas that have a colour.
func (p tab) pixels(selector string, r, g, b int) int {
	return evaluate[int](p, `(c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.filter((_, i, d) => i %% 4 === 0 && d[i + 3] > 0 && Math.hypot(d[i] - %d, d[i + 1] - %d, d[i + 2] - %d) < 8).length)(document.querySelector(%q))`, r, g, b, selector)
}

func curvesCasesAndLevels(chromium context.Context, t *testing.T) {
	f := saggingRun(t)
	var p tab
	for _, address := range []string{f.report("study.db"), f.explore("study.db")} {
		p = f.open(chromium, address)
		p.untilText("#curves", "Baseline")
		f.contains(p.text("#summary"), "Cost 17.5: 17 fine and 2 coarse calls in 2 cases")
		f.equal("the best that is complete", []string{p.choice()["depth"], p.choice()["worst"]}, []string{"4", "5"})
		f.contains(p.text("#gain"), "mass is 8\u00a0kg better (50%)")
		f.contains(strings.Join(strings.Fields(p.text("#cases")), " "), "worst (mm)", "cold 8 2.5 ", hot+" 8 5 governs")
		f.contains(p.text("#curves"), "sag (mm)", "Result, in "+hot, "Limit 6", "gauge")
		f.equal("a coarse number on the page", strings.Contains(p.text("body"), "777"), false)
		for name, count := range map[string]int{
			"the baseline on the chart": p.pixels("#chart canvas + canvas", 122, 61, 184),
			"the baseline's curve":      p.pixels("#curves canvas", 122, 61, 184),
			"the design's curve":        p.pixels("#curves canvas", 0, 114, 178),
		} {
			if count < 50 {
				t.Errorf("%s has %d pixels", name, count)
			}
		}
		// A lower limit makes the cold case count, in which no design that the study allows passes 3.
		p.press("#pin", "\r")
		p.press("#min-1", "2\r")
		f.contains(strings.Join(strings.Fields(p.text("#outputs")), " "), "1.25 mm misfit")
		f.equal("news of another result", p.text("#changes"), "")
		p.press("#min-1", "3\r")
		f.equal("the designs within a limit that only one case keeps", awaited[int](p, `Promise.all([import("#page/state.js"), import("#page/limits.js")])
			.then(([s, l]) => s.candidates().filter((d) => l.excess(d) === 0).length)`), 0)
		p.press("#reset", "\r")
	}
	p.press("#set-0", "3.5\r")
	f.equal("a design with one case", p.text("#source"), "Predicted")
	f.contains(p.text("#cases"), "Call 17", "Predicted")
	f.contains(p.text("#curves"), "with its likely range")
	p.press("#min-1", "4\r")
	f.contains(p.text("#missed"), "worst is 2.857", "but you asked for at least 4")
	p.press("#beat-baseline", "\r")
	f.equal("the limit that the baseline sets", p.value("#max-0"), "16")
	gains := awaited[[]string](p, `import("#page/baseline.js").then(({baseline, gainOf}) => {
		const base = baseline();
		return [1e-6, 0.0235].map((step) => gainOf({...base, y: [base.y[0] - step]}, 0));
	})`)
	f.equal("small gains", gains, []string{"about the same", "0.0235\u00a0kg better (0.147%)"})
}

// loadedRun has a baseline and two cases, of which the light one governs a stress that must be at least 0.
func loadedRun(t *testing.T, change func(*moea.Problem)) folder {
	problem := moea.Problem{
		Name:        "beam",
		Variables:   []moea.Variable{moea.Real("depth", 1, 2), moea.Real("span", 1, 3), moea.ByCase(moea.Catalogue("load", 1, 2))},
		Cases:       []moea.Case{{Name: "light", Values: map[string]float64{"load": 1}}, {Name: "heavy", Values: map[string]float64{"load": 2}}},
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Minimize("sag")},
		Constraints: []moea.Constraint{moea.AtLeast("stress", 0)},
		Baseline:    map[string]float64{"depth": 1.1, "span": 2},
	}
	change(&problem)
	return explorable(t, problem, 24, func(id int) moea.Solution {
		rng := moea.NewRNG(1, uint64((id+1)/2))
		depth, span, load := 1+rng.Float64(), 1+2*rng.Float64(), float64(1+id%2)
		if id <= 2 {
			depth, span = 1.1, 2
		}
		outcome := moea.Outcome{F: []float64{depth * span, 9 - depth - span}, G: []float64{load * span * (3 - depth)}}
		return moea.Solution{Trial: moea.Trial{ID: id, X: []float64{depth, span, load}, Operator: "sbx"}, Outcome: outcome, Status: moea.OK}
	})
}

func limitsInEveryCase(chromium context.Context, t *testing.T) {
	f := loadedRun(t, func(p *moea.Problem) { p.Noisy = true })
	p := f.open(chromium, f.report("study.db", "-n", "20"))
	p.press("#max-2", "4.5\r")
	p.press("#best-1", "\r")
	if chosen := p.choice(); 2*chosen.number("span")*(3-chosen.number("depth")) > 4.5 {
		t.Errorf("the heavy case breaks the limit in %v", chosen)
	}
	f.equal("what is not met", p.text("#missed"), "")
	p.press("#beat-baseline", "\r")
	f.equal("a long number", regexp.MustCompile(`\d{10}`).FindString(p.text("#outputs")), "")
}

func verifyingCases(chromium context.Context, t *testing.T) {
	f := zdtStudy(t, "plain", "persistent: true", "budget: 20\ncases: {x5: [0, 0.5]}\n")
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "  - {name: x5, min: 0, max: 1}\n", "", 1))
	f.succeeds("run", "study.yaml")
	p, before := f.open(chromium, f.explore("study.db", "--study", "study.yaml")), len(f.calls())
	p.press("#set-1", "0.0625\r")
	p.press("#verify", "\r")
	p.untilText("#source", "Verified")
	verified := p.choice()
	verified["x5"] = "0.5"
	_, worst := zdt1(verified.number)
	f.equal("the result, and the calls that it took", []any{verified.number("f2"), len(f.calls()) - before}, []any{worst, 2})
	f.contains(p.text("#outputs"), "in x5=0.5")
	evaluate[bool](p, `import("#page/state.js").then(({state, setChoice}) =>
		setChoice(state.choice, {...state.promised, y: state.choice.y.map((y) => y * (1 - 4e-13)), sd: [0, 0]})), true`)
	p.until(`!document.getElementById("outputs").innerText.includes("±")`)
	f.contains(p.text("#verdict"), "2 of 2 objectives")

	other := fmt.Sprint(before + 1)
	if other == verified["id"] {
		other = fmt.Sprint(before + 2)
	}
	f.succeeds("retract", "study.db", other)
	p.untilText("#changes", "Your design: evaluation "+other+" has been retracted")
	p.press("#verify", "\r")
	p.untilText("#source", "Verified")
	f.equal("the news once the design has a result again", p.text("#changes"), "")
}

func TestAPictureHasTheChosenDesignsCasesAndCurves(t *testing.T) {
	f := saggingRun(t)
	f.succeeds("report", "study.db", "--out", "front.svg")
	svg := f.read("front.svg")
	for _, text := range []string{"mass (kg, lower is better)", "baseline", "8 kg better (50%)", "in &lt;b&gt;hot&lt;/b&gt;", "2.5", "5 *", "sag (mm)", "limit", "gauge"} {
		f.contains(svg, fmt.Sprintf("%s</text>", text))
	}
	f.contains(svg, "results at mesh=30, after a cost of 17.5")
}

// spanGiven makes the span a condition, and limits the stress.
func spanGiven(p *moea.Problem) {
	p.Variables[1].Given, p.Constraints = true, []moea.Constraint{moea.AtMost("stress", 5.7)}
}

func TestAPictureComparesUnderTheSameConditions(t *testing.T) {
	t.Parallel()
	f := loadedRun(t, spanGiven)
	f.succeeds("report", "study.db", "--out", "front.svg")
	start := records(f.succeeds("query", "study.db", "--weights", "mass=1,sag=1", "--given", "span=2", "--format", "csv").stdout)[0]
	f.contains(f.read("front.svg"), "beam (span=2; over 2 cases)", fmt.Sprintf(">%.5g", start.number("mass")), ">2.2<", ">7.6<", "predicted front")
}

func baselineUnderConditions(chromium context.Context, t *testing.T) {
	f := loadedRun(t, spanGiven)
	p := f.open(chromium, f.report("study.db", "-n", "20"))
	p.untilText("#gain", "Against the baseline")
	p.press("#condition-1", kb.Home)
	f.equal("a broken constraint under a short span", strings.Contains(p.text("#gain"), "breaks"), false)
	p.press("#condition-1", strings.Repeat(kb.PageUp, 8))
	f.contains(p.text("#gain"), "The baseline breaks a constraint")

	// No depth keeps the stress under the longest span.
	p.press("#condition-1", kb.End)
	p.press("#reset", "\r")
	f.contains(p.text("#answer-fault"), "holds no design")
	f.equal("the title", p.text("#request"), "A design under other conditions: span 2.6.")
	f.equal("a baseline beside it", strings.Contains(p.text("#outputs"), "Baseline"), false)
}
