package e2e

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
)

func whatIsShown(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	p := f.open(chromium, f.explore("study.db"))
	p.press("#best-1", "\r")
	p.press("#max-0", "0.123456")
	p.do(chromedp.MouseClickXY(p.centre("#pin")))
	p.untilText("#pins", "x1")
	pin := records(p.download("#pins-csv", "pinned.csv"))[0]
	if pin.number("f1") > 0.123456 {
		t.Errorf("a limit that was still being typed gave %v", pin)
	}
	p.press("#every-digit", " ")
	for j := range zdtVariables {
		f.equal("the variable as shown", record{"x": p.value("#set-" + strconv.Itoa(j))}.number("x"), pin.number("x"+strconv.Itoa(j+1)))
	}

	p.press("#set-1", "0.0625\r")
	own := p.choice()
	want := records(f.succeeds("predict", "study.db", "--set", "x1="+pin["x1"]+",x2=0.0625,x3="+pin["x3"]+",x4="+pin["x4"]+",x5="+pin["x5"], "--format", "csv").stdout)[0]
	f.equal("a design of one's own", own.number("f2"), want.number("f2"))
	p.press("#tolerance-0", "10%\r")
	if within := p.choice().number("p_within"); math.Abs(within-0.5) > 0.2 {
		t.Errorf("on its limit, the design has a yield of %v", within)
	}
	f.contains(p.text("#yield"), "of parts meet the limits")
}

func slipsAndMisses(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	p := f.open(chromium, f.explore("study.db"))
	p.press("#pin", "\r")
	p.press("#max-0", "0.05\r")
	f.contains(p.text("#request"), "f1 at most 0.05")
	f.equal("a note on a limit that can be met", p.text("#note")+p.text("#missed"), "")
	f.contains(p.text("#pins"), "Not met", "you asked for at most 0.05")
	pin := records(p.download("#pins-csv", "pinned.csv"))[0]
	f.contains(pin["not_met"], "f1 is")
	f.equal("its probability", pin["p_feasible"], "0")

	p.press("#focus-part summary", "\r")
	f.write("study.yaml", f.read("study.yaml")+p.text("#focus")+"\n")
	f.succeeds("run", "study.yaml", "--budget", "31")

	p.press("#max-0", "200 W\r")
	p.press("#max-1", "0.9\r")
	f.contains(p.text("#limit-fault"), "Limit on f1 not applied")
	f.contains(p.text("#missed"), "not applied")
	f.equal("a claim that all is met", strings.Contains(p.text("#choice"), "meets every limit"), false)
	p.press("#max-0", "-1\r")
	f.contains(p.text("#missed"), "you asked for at most -1")
	f.equal("the refusal", p.text("#limit-fault"), "")
}

func variablesAndPins(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	p := f.open(chromium, f.explore("study.db"))
	p.press("#pin", "\r")
	p.press("#view-points", kb.ArrowRight)
	if !evaluate[bool](p, `document.getElementById("with-variables").checked`) {
		p.press("#with-variables", " ")
	}
	// The third of seven axes is that of x1.
	x, from := p.place(2.5/7, 0.25)
	_, to := p.place(2.5/7, 0.4)
	p.do(chromedp.DragAndDropXY(x, from, x, to, 3))
	p.settle()
	limits := record{"min": p.value("#min-2"), "max": p.value("#max-2")}
	chosen := p.choice()
	if x1 := chosen.number("x1"); x1 < limits.number("min") || x1 > limits.number("max") {
		t.Errorf("x1 is %v after brushing %v", x1, limits)
	}
	p.press("#pin", "\r")
	p.reload()
	f.equal("the pins after a reload", column(records(p.download("#pins-csv", "pinned.csv")), "pin"), []string{"A", "B"})
	f.equal("the design after a reload", variablesOf(p.choice()), variablesOf(chosen))
}

func onAPhone(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Objectives[0].Name = "the_total_mass_of_the_assembly_with_its_fasteners"
	problem.Variables = append(problem.Variables, moea.Choice("alloy", strings.Fields("a b c d e f g h precipitation-hardened-stainless")...))
	f := explorable(t, problem, 30, func(id int) moea.Solution {
		s := zdtNear(id)
		s.X = append(s.X, float64(id%9))
		return s
	})
	p := f.open(chromium, f.explore("study.db"))
	p.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.untilText("#legend", "Predicted")
	start := p.choice()
	x, y := p.place(0.5, 0.8)
	p.swipe(x, y, 0, -200)
	p.until("scrollY > 50")
	f.equal("the design after a swipe", p.choice(), start)
	f.equal("the page's width", evaluate[int](p, "document.documentElement.scrollWidth"), 390)
	f.equal("what is cut", evaluate[int](p, `[...document.querySelectorAll("#choosing :is(b, th, small, input)")].filter((e) => e.scrollWidth > e.clientWidth + 1).length`), 0)
	if height := evaluate[int](p, `document.querySelector("#panels .broad canvas").clientHeight`); height < 9*2*12 {
		t.Errorf("nine labels of two lines have %d pixels", height)
	}

	p.press("#max-1", "0.3")
	p.do(chromedp.TapXY(p.centre("#pin")))
	p.untilText("#pins", "x1")
	if pin := records(p.download("#pins-csv", "pinned.csv"))[0]; pin.number("f2") > 0.3 {
		t.Errorf("the tap pinned %v", pin)
	}
}

// A report has no models, and ranks the designs that it holds by the losses of package preference.
func reportRanking(chromium context.Context, t *testing.T) {
	f := explorable(t, zdtProblem(), 14, zdtNear)
	p := f.open(chromium, f.report("study.db", "-n", "30"))
	p.untilText("#legend", "Predicted")
	run, err := runfile.Read(filepath.Join(f.dir, "study.db"))
	must(err)
	archive, err := moea.NewArchive(run.Problem, run.Solutions...)
	must(err)
	type design struct{ Y, SD []float64 }
	held, scale := awaited[[]design](p, `import("#page/state.js").then((m) => m.candidates())`), moea.NewScale(run.Problem, moea.Best(archive.Points()), archive.Points())
	wishes := map[string]preference.Preference{"{best: 0}": preference.Best("f1"), "{best: 1}": preference.Best("f2")}
	for rng := moea.NewRNG(1, 1); len(wishes) < 40; {
		f1, f2 := rng.Float64(), 1.5*rng.Float64()
		wishes[fmt.Sprintf("{near: [%v, %v]}", f1, f2)] = preference.Near{"f1": f1, "f2": f2}
		wishes[fmt.Sprintf("{near: [%v, null]}", f1)] = preference.Near{"f1": f1}
	}
	for wish, wanted := range wishes {
		goal, err := wanted.Goal(run.Problem, scale)
		must(err)
		loss := func(d design) float64 {
			z, sd := make([]float64, 2), make([]float64, 2)
			for i, y := range d.Y {
				if z[i] = scale.Of(i, y); d.SD != nil {
					sd[i] = scale.Of(i, y+d.SD[i]) - z[i]
				}
			}
			return goal.Loss(z, sd)
		}
		got := awaited[design](p, `import("#page/offline.js").then((m) => m.lookUpAnswer(`+wish+`))`)
		if want := slices.MinFunc(held, func(a, b design) int { return cmp.Compare(loss(a), loss(b)) }); loss(got) > loss(want)+1e-3 {
			t.Errorf("for %s the report answers %v, and the library %v", wish, got, want)
		}
	}
}

func accessibility(chromium context.Context, t *testing.T) {
	axe, err := os.ReadFile(filepath.Join("..", "explorer", "node_modules", "axe-core", "axe.min.js"))
	if err != nil && os.Getenv("PARETOGEN_LIBRARIES") == "" {
		t.Skip("axe is not installed; `make lint-page` installs it")
	}
	must(err)
	plain, conditioned := explorable(t, zdtProblem(), 30, zdtNear), conditionedStudy(t, "")
	conditioned.succeeds("run", "study.yaml")
	for _, address := range []string{plain.explore("study.db", "--study", "study.yaml"), plain.report("study.db"), conditioned.explore("study.db"), saggingRun(t).report("study.db")} {
		p := plain.open(chromium, address)
		p.untilText("#influences", "%")
		p.press("#pin", "\r")
		p.press("#max-0", "0.05\r")
		p.press("#max-1", "a lot\r")
		evaluate[bool](p, "%s; true", axe)
		for _, width := range []int64{1300, 390} {
			p.do(chromedp.EmulateViewport(width, 900))
			faults := awaited[[]string](p, `axe.run({preload: false}).then((r) => r.violations.map((v) => v.help + ": " + v.nodes.map((n) => n.target)))`)
			plain.equal("what axe finds", faults, []string{})
		}
	}
}

func fingersAndChoices(chromium context.Context, t *testing.T) {
	problem := zdtProblem()
	problem.Variables = []moea.Variable{problem.Variables[0], moea.Choice("alloy", "tin", "zinc", "lead", "iron")}
	f := explorable(t, problem, 24, func(id int) moea.Solution {
		s := zdtNear(id)
		s.X = []float64{s.X[0], float64(id % 4)}
		s.F[1] = 1 - math.Sqrt(s.X[0]) + s.X[1]/10
		return s
	})
	for _, address := range []string{f.report("study.db", "-n", "5"), f.explore("study.db")} {
		p := f.open(chromium, address)
		p.press("#view-points", kb.ArrowRight)
		p.press("#with-variables", " ")
		// The last of four axes is the alloy's, with iron at the top.
		x, from := p.place(3.5/4, 0.15)
		_, to := p.place(3.5/4, 0.4)
		p.do(chromedp.DragAndDropXY(x, from, x, to, 3))
		p.settle()
		f.contains(p.text("#request"), "alloy lead or iron")
		f.equal("the better alloy of those", p.choice()["alloy"], "lead")
	}

	p := f.open(chromium, f.explore("study.db"))
	p.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.press("#view-points", kb.ArrowRight)
	start := p.choice()
	x, y := p.centre("#slider-0")
	top := evaluate[float64](p, "scrollY")
	p.swipe(x-60, y, 0, -200)
	p.until(fmt.Sprint("scrollY > ", top+50))
	f.equal("the design after scrolling from a slider", p.choice(), start)
	x, y = p.centre("#slider-0")
	if p.swipe(x, y, -80, 0); p.choice().number("f1") <= start.number("f1") {
		t.Errorf("a finger along the slider led from %v to %v", start, p.choice())
	}
	x, y = p.place(0.25, 0.3)
	if p.swipe(x, y, 0, 80); p.value("#min-0") == "" || p.value("#max-0") == "" {
		t.Errorf("a finger along an axis set the limits %q and %q", p.value("#min-0"), p.value("#max-0"))
	}
}
