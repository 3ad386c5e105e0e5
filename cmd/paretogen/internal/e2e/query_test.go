package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestExportAndQuery(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true", "budget: 100\nconstraints: [{name: f2, max: 5}]\n")
	summary := f.succeeds("run", "study.yaml", "--format", "csv").stdout
	f.equal("the summary as CSV", summary, f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)

	history := f.history()
	header, _, _ := strings.Cut(history, "\n")
	f.equal("header", header, "id,x1,x2,x3,x4,x5,f1,f2,status,feasible,operator,error,load,remark")
	var asJSON []map[string]any
	must(json.Unmarshal([]byte(f.succeeds("export", "study.db", "--format", "json").stdout), &asJSON))
	for i, row := range records(history) {
		_, f2 := zdt1(row.number)
		f.equal("CSV", []any{row["id"], row.number("f2"), row["feasible"], row["remark"]}, []any{i + 1, f2, f2 <= 5, "'=1+1"})
		f.equal("JSON", []any{asJSON[i]["f2"], asJSON[i]["remark"]}, []any{f2, "=1+1"})
	}

	// Each wish is on the true front, f2 = 1 - sqrt(f1).
	f.write("wishes.csv", "f2,f1\r\n0.2,0.64\r\n0.6,0.16\r\n0.4,0.36\r\n")
	answers := records(f.succeeds("query", "study.db", "--near-file", "wishes.csv", "--format", "csv").stdout)
	for i, wish := range []float64{0.64, 0.16, 0.36} {
		if f1, f2 := zdt1(answers[i].number); math.Hypot(f1-wish, f2-1+math.Sqrt(wish)) > 0.1 {
			t.Errorf("wish %d: the answer gives (%v, %v)", i+1, f1, f2)
		}
	}
	ask := func(args ...string) record {
		return records(f.succeeds(append([]string{"query", "study.db", "--format", "csv"}, args...)...).stdout)[0]
	}
	f.equal("the same wish by flag", ask("--near", "f1=0.16,f2=0.6"), answers[1])
	if low, high := ask("--weights", "f1=5,f2=1"), ask("--weights", "f1=1,f2=5"); low.number("f1") >= high.number("f1") {
		t.Errorf("weight on f1 gave %v, and on f2 %v", low, high)
	}
	if a := ask("--best", "f2", "--at-most", "f1=0.5", "--confidence", "0.95"); a.number("f1") > 0.5 || a.number("f1") < 0.4 || a.number("p_feasible") < 0.95 {
		t.Errorf("best f2 with f1 at most 0.5: %v", a)
	}
	if a := ask("--best", "f1", "--at-least", "f1=0.5"); a.number("f1") < 0.5 {
		t.Errorf("best f1 from 0.5 up: %v", a)
	}
	f.equal("calls", len(f.calls()), 100)

	for args, want := range map[string]string{
		"query study.db":                          "paretogen query study.db --near f1=",
		"query study.db --best f1 --near f1=1":    "exactly one of",
		"query study.db --best f11":               `did you mean "f1"?`,
		"query study.db --bets f1":                `did you mean "--best"?`,
		"query study.db --best f1 --confidence 0": "between 0 and 1",
		"query study.db --near f1=1 f2=2":         "takes only a run file",
		"export study.db --format cvs":            `did you mean "csv"?`,
		"export study.yaml":                       "not a paretogen run file",
		"export absent.db":                        "absent.db",
		"run study.yaml --out study.yaml":         "not a paretogen run file",
		"run":                                     "needs a study file",
		"exprot":                                  "export",
	} {
		f.contains(f.fails(strings.Fields(args)...), want)
	}
	f.contains(f.succeeds("version").stdout, "paretogen ")
}

// pasted returns the arguments of the last command that the text offers.
func pasted(text string) []string {
	return strings.Fields(text[strings.LastIndex(text, "  paretogen "):])[1:]
}

func TestInitThenRunThenQuery(t *testing.T) {
	t.Parallel()
	needPython(t)
	f := newFolder(t)
	run := pasted(f.succeeds("init", "first/try").stdout)
	query := pasted(f.succeeds(run...).stdout)
	f.contains(f.succeeds(query...).stdout, "alloy", "stiffness_sd", "p_feasible", "source")
	f.equal("evaluations", len(records(f.succeeds("export", "first/try/study.db", "--format", "csv").stdout)), 100)
}

func TestInitOverwritesNothing(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("sim.py", "mine")
	f.contains(f.fails("init", "."), "sim.py already exists")
	f.equal("files", []string{f.read("sim.py"), f.read("study.yaml")}, []string{"mine", ""})
}

// example returns a folder with a copy of an example, run with the given budget.
func example(t *testing.T, name string, budget int) folder {
	f := copyOfExample(t, name)
	f.succeeds("run", "study.yaml", "--out", "test.db", "--budget", fmt.Sprint(budget))
	return f
}

func TestDTLZExample(t *testing.T) {
	t.Parallel()
	f := example(t, "dtlz", 60)
	rows := records(f.succeeds("export", "test.db", "--format", "csv").stdout)
	f.equal("rows", len(rows), 60)
	for _, row := range rows {
		radius := 1.0
		for i := 3; i <= 12; i++ {
			radius += math.Pow(row.number(fmt.Sprint("x", i))-0.5, 2)
		}
		if got := math.Hypot(row.number("f1"), math.Hypot(row.number("f2"), row.number("f3"))); math.Abs(got-radius) > 1e-12 {
			t.Errorf("radius %v, want %v: %v", got, radius, row)
		}
	}
}

func TestPythonExample(t *testing.T) {
	t.Parallel()
	needPython(t)
	f := example(t, "python", 80)
	front := records(f.succeeds("export", "test.db", "--front", "--format", "csv").stdout)
	answer := records(f.succeeds("query", "test.db", "--weights", "mass=1,power=1", "--format", "csv").stdout)
	if len(front) < 3 || front[0].number("power") >= front[len(front)-1].number("power") {
		t.Errorf("more mass should buy more power: %v", front)
	}
	for _, row := range append(front, answer...) {
		_, decimals, _ := strings.Cut(row["fin_thickness"], ".")
		if row.number("noise") > 40 || len(decimals) > 1 || strings.Contains(row["fins"], ".") || !slices.Contains([]string{"aluminium", "copper"}, row["metal"]) {
			t.Errorf("not a feasible design: %v", row)
		}
	}
}
