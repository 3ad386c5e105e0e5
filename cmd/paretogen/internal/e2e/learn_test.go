package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// otherToolsResults returns 12 designs near ZDT1's front and a failure, as a German spreadsheet saves them.
func otherToolsResults() string {
	content := "\ufeffErgebnisse\r\n\r\nNr; X1 ;x2;x3;x4;x5;F1;F2\r\n"
	for i := range 12 {
		x := map[string]float64{"x1": float64(i*i) / 121}
		line := fmt.Sprint(i+1, ";", x["x1"])
		for k := 2; k <= zdtVariables; k++ {
			name := fmt.Sprint("x", k)
			x[name] = float64((i*k+k)%7) / 1000
			line += fmt.Sprint(";", x[name])
		}
		f1, f2 := zdt1(func(name string) float64 { return x[name] })
		content += strings.ReplaceAll(fmt.Sprint(line, ";", f1, ";", f2, "\r\n"), ".", ",")
	}
	return content + "13;0,5;0;0;0;0;NaN;\r\n"
}

func TestLearnThenAsk(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true", "")
	f.write("other.csv", otherToolsResults())
	learn := []string{"learn", "other.csv", "--min", "f1,f2", "--out", "study.db"}
	report := f.succeeds(learn...).stdout
	f.contains(strings.Join(strings.Fields(report), " "),
		"Nr extra numbers the rows", "X1 variable real 0 to 1", "f2 objective minimise", "Wrote 13 rows", "1 failed", "(row 16)", "invgp", "chosen")
	f.contains(f.succeeds(pasted(report)...).stdout, "f1_sd")

	before := f.read("study.db")
	f.contains(f.fails(learn...), "overwrites nothing")
	dense := records(f.succeeds("densify", "study.db", "-n", "20", "--model", "invgp", "--format", "csv").stdout)
	f.equal("distinct designs", len(slices.Compact(slices.Sorted(slices.Values(column(dense, "X1"))))), 20)
	for _, row := range dense {
		row["x1"] = row["X1"]
		if f1, f2 := zdt1(row.number); math.Abs(f2-1+math.Sqrt(f1)) > 0.06 {
			t.Errorf("not near the front: %v", row)
		}
	}
	f.contains(f.succeeds("query", "study.db", "--best", "f1", "--transfer-from", "study.db").stderr, "1 related run")

	f.write("bare.yaml", "variables: [{name: y, min: 0, max: 1}]\n"+twoObjectives)
	for args, want := range map[string]string{
		"query study.db --best f1 --verify":                   "a run file is data",
		"query study.db --best f1 --model invpg":              `did you mean "invgp"?`,
		"query study.db --best f1 --transfer-from absent.db":  "absent.db",
		"query study.db --best f1 --verify --study bare.yaml": `it has no variable "X1"`,
		"densify study.db -n 0":                               "from 1 to",
		"densify study.db --verify --study study.yaml":        "say how many",
		"learn other.csv":                                     "there is no objective",
		"learn other.csv --min f1,f3":                         `has no column "f3"`,
		"learn other.csv --max f1 --study study.yaml":         `no objective "f1" to maximise`,
		"learn other.csv --min f1,f2 --out other.csv":         "overwrites nothing",
	} {
		f.contains(f.fails(strings.Fields(args)...), want)
	}
	if f.read("study.db") != before || f.read("other.db") != "" || len(f.calls()) > 0 {
		t.Error("a file was written, or the simulator called")
	}

	// The run's own bounds and spelling differ from the study's.
	for _, row := range records(f.succeeds("densify", "study.db", "-n", "2", "--study", "study.yaml", "--verify", "--format", "csv").stdout) {
		row["x1"] = row["X1"]
		f1, f2 := zdt1(row.number)
		f.equal("actual values", []float64{row.number("f1_actual"), row.number("f2_actual")}, []float64{f1, f2})
	}
}

func TestLearnThenRunThenVerify(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true, workers: 2", "budget: 5\n")
	definition, _, _ := strings.Cut(f.read("study.yaml"), "evaluate:")
	f.write("bare.yaml", definition)
	f.write("other.csv", otherToolsResults())
	f.succeeds("learn", "other.csv", "--study", "bare.yaml", "--out", "study.db")
	f.contains(f.fails("query", "study.db", "--best", "f1", "--study", "bare.yaml", "--verify"), "bare.yaml has no simulator")
	f.contains(f.succeeds("run", "study.yaml").stderr, "from the 13 imported rows")
	f.equal("calls", len(f.calls()), 5)

	verify := func(args ...string) []record {
		return records(f.succeeds(append(args, "--study", "study.yaml", "--verify", "--format", "csv")...).stdout)
	}
	checks := verify("densify", "study.db", "-n", "1")
	f.equal("ids", column(checks, "id"), []int{19})
	// Nothing can beat the imported design with f1 = 0, and it is not paid for again.
	known := verify("query", "study.db", "--best", "f1", "--confidence", "0.999999", "--at-most", "f1=0")[0]
	f.equal("an evaluated answer", []string{known["source"], known["f1_actual"]}, []string{"evaluated", "0"})
	_, f2 := zdt1(checks[0].number)
	f.equal("check", []any{checks[0].number("f2_actual"), checks[0]["source"], len(f.calls())}, []any{f2, "predicted", 6})

	f.succeeds("run", "study.yaml", "--budget", "12")
	history := f.history()
	operators := column(records(history), "operator")
	f.equal("operators", []any{operators[12], operators[18], len(operators)}, []any{"imported", "verify", 25})
	f.equal("distinct calls", len(slices.Compact(slices.Sorted(slices.Values(f.calls())))), 12)

	f.write("export.csv", history)
	f.succeeds("learn", "export.csv", "--min", "f1,f2")
	for i, row := range records(f.succeeds("export", "export.db", "--format", "csv").stdout) {
		row["operator"] = operators[i]
		f.equal("read back", row, records(history)[i])
	}
}

func TestVerifyRecordsATimeOut(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "third-hangs", "timeout: 2s", "")
	f.write("other.csv", otherToolsResults())
	f.succeeds("learn", "other.csv", "--study", "study.yaml", "--out", "study.db")
	checks := records(f.start("densify", "study.db", "-n", "3", "--study", "study.yaml", "--verify", "--format", "csv").exits(3).stdout)
	f.equal("statuses", column(checks, "status"), []string{"ok", "ok", "timeout"})
	f.equal("the run's", column(records(f.history()), "status")[13:], column(checks, "status"))
}
