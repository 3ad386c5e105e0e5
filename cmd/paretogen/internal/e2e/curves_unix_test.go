//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

const decayStudy = `variables: [{name: x, size: 2, min: 0.5, max: 2}]
outputs: [flow]
objectives:
  - {name: first, goal: min, formula: "max(flow)"}
  - {name: total, goal: max, formula: "sum(flow)"}
`

func decay(x []float64, k int) float64 { return x[0] * math.Exp(-x[1]*float64(k)/10) }

func TestCurvesArePredictedAndVerified(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("sim.sh", `awk -F'[][,]' '{ printf "{\"flow\": [%.17g", $2; for (k = 1; k < 20; k++) printf ",%.17g", $2 * exp(-$3 * k / 10); print "]}" }'`+"\n")
	f.write("study.yaml", decayStudy+"evaluate: {command: [sh, sim.sh]}\nbudget: 20\nalgorithm: {batch: 10}\n")
	f.succeeds("run", "study.yaml")
	f.succeeds("fit", "study.db", "--out", "study.model")
	for _, file := range []string{"study.db", "study.model"} {
		var answers []struct {
			X, Flow []float64
			SD      []float64 `json:"flow_sd"`
		}
		must(json.Unmarshal([]byte(f.succeeds("predict", file, "--set", "x=[1.2, 0.9]", "--format", "json").stdout), &answers))
		a := answers[0]
		f.equal("the design and the sizes", fmt.Sprint(a.X, len(a.Flow), len(a.SD)), "[1.2 0.9] 20 20")
		for k, value := range a.Flow {
			if math.Abs(value-decay(a.X, k)) > 0.02 || a.SD[k] <= 0 || a.SD[k] > 0.05 {
				t.Errorf("%s gives flow[%d] as %v with the deviation %v, but it is %v", file, k, value, a.SD[k], decay(a.X, k))
			}
		}
	}
	f.contains(f.succeeds("query", "study.db", "--weights", "first=1,total=1").stdout, "flow_sd", "greatest", "of 20;")
	f.contains(f.fails("query", "study.db", "--best", "total", "--at-most", "flow=1"), "flow is an array")

	verified := f.succeeds("predict", "study.db", "--set", "x[0]=1.2,x[1]=0.9", "--study", "study.yaml", "--verify", "--format", "csv")
	row, within := records(verified.stdout)[0], 0
	for k := range 20 {
		at := func(name string) float64 { return row.number(fmt.Sprintf("%s[%d]", name, k)) }
		if want := decay([]float64{1.2, 0.9}, k); math.Abs(at("flow_actual")-want) > 1e-12 {
			t.Errorf("flow_actual[%d] is %v, want %v", k, at("flow_actual"), want)
		}
		if math.Abs(at("flow_actual")-at("flow")) <= 2*at("flow_sd") {
			within++
		}
	}
	f.contains(verified.stderr, fmt.Sprintf("%d of 20 values of flow were within two standard deviations", within))
}

func TestCurvesAreMeasuredByHand(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", decayStudy)
	f.contains(f.succeeds("suggest", "study.yaml", "-n", "2", "--format", "csv").stdout, "id,x[0],x[1],flow\n")
	f.write("told.json", `{"id": 1, "flow": [3, 2, 1]}`)
	f.succeeds("tell", "study.db", "told.json")
	sheet := f.succeeds("suggest", "study.yaml", "-n", "1", "--format", "csv").stdout
	f.contains(sheet, "id,x[0],x[1],flow[0],flow[1],flow[2]\n2,")
	f.write("short.csv", strings.Replace(sheet, ",,,", ",4,5,", 1))
	f.contains(f.fails("tell", "study.db", "short.csv"), `row 2, column "flow[2]": the length of flow is 2, but 3`)
	f.write("whole.csv", strings.Replace(sheet, ",,,", ",4,5,6", 1))
	f.succeeds("tell", "study.db", "whole.csv")
	f.equal("the totals", column(records(f.history()), "total"), []string{"6", "15"})

	f.write("old.csv", f.history())
	f.write("old.json", f.succeeds("export", "study.db", "--format", "json").stdout)
	f.succeeds("init", "drafted", "--from", "old.json", "--min", "first", "--max", "total")
	f.contains(f.read("drafted/study.yaml"), "{name: x, size: 2, ")
	f.write("next.yaml", decayStudy+"start_from: old.csv\n")
	f.succeeds("suggest", "next.yaml", "-n", "1")
	f.write("old.csv", strings.Replace(f.read("old.csv"), ",4,5,6,", ",5,4,6,", 1))
	f.contains(f.succeeds("suggest", "next.yaml", "-n", "1").stderr, "start_from has corrected 1 result (id 2)")
}
