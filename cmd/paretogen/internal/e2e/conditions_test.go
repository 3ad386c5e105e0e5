package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// conditionedStudy is ZDT1 with x5 given.
func conditionedStudy(t *testing.T, top string) folder {
	f := zdtStudy(t, "plain", "persistent: true, workers: 4", "budget: 48\n"+top)
	f.write("study.yaml", strings.Replace(f.read("study.yaml"), "  - {name: x5", "conditions:\n  - {name: x5", 1))
	return f
}

func TestConditionsResumeAndWorkWithAPluginAndOnACluster(t *testing.T) {
	t.Parallel()
	const operators = "algorithm: {operators: [sbx, invgp]}"
	whole, parts, cluster := conditionedStudy(t, operators), conditionedStudy(t, operators), conditionedStudy(t, operators)
	served := conditionedStudy(t, fmt.Sprintf("algorithm: {operators: [sbx, mine]}\nplugins: [{name: mine, command: [%q, plugin, serve, invgp]}]", binary))
	whole.succeeds("run", "study.yaml")
	for _, budget := range []string{"19", "34", "48"} {
		parts.succeeds("run", "study.yaml", "--budget", budget)
	}
	parts.equal("resumed", parts.history(), whole.history())

	served.succeeds("run", "study.yaml")
	served.contains(served.history(), ",mine")
	served.equal("with a plugin", strings.ReplaceAll(served.history(), ",mine", ",invgp"), whole.history())
	ask := []string{"query", "study.db", "--weights", "f1=1,f2=2", "--given", "x5=0.3", "--format", "csv"}
	served.equal("its answer", served.succeeds(append(ask, "--study", "study.yaml", "--model", "mine")...).stdout, whole.succeeds(append(ask, "--model", "invgp")...).stdout)

	address, _ := cluster.startServer("-1")
	worker := cluster.start("worker", "study.yaml", "--nats", address.String())
	t.Cleanup(func() { _ = worker.cmd.Wait() }) // the test's context kills it
	cluster.succeeds("run", "study.yaml", "--nats", address.String())
	cluster.equal("on a cluster", cluster.history(), whole.history())
}

func TestAnswersUnderGivenConditions(t *testing.T) {
	t.Parallel()
	f := conditionedStudy(t, "require: ['x1 >= x5 / 10']")
	f.contains(f.succeeds("run", "study.yaml").stdout, "under like conditions", "--given x5=0.5")
	f.succeeds("fit", "study.db")
	for _, ask := range [][]string{{"query", "--best", "f1"}, {"densify", "-n", "4"}, {"predict", "--set", "x1=0.5,x2=0,x3=0,x4=0"}} {
		f.contains(f.fails(append(ask, "study.db")...), "no value is given for x5", "--given x5=0.5")
		f.contains(f.fails(append(ask, "study.db", "--given", "x5=1.5")...), `condition "x5": 1.5 is outside [0, 1]`)
		ask = slices.Clip(append(ask, "--given", "x5=0.7", "--format", "csv"))
		out := f.succeeds(append(ask, "study.db")...).stdout
		f.equal("from the model file", f.succeeds(append(ask, "study.model")...).stdout, out)
		for _, row := range records(out) {
			_, f2 := zdt1(row.number)
			f.equal("a true answer that keeps the rule", row["x5"] == "0.7" && row.number("x1") >= 0.07 && math.Abs(row.number("f2")-f2) < 0.15, true)
		}
	}
	f.write("designs.csv", "x1,x2,x3,x4\n0.5,0,0,0\n")
	f.equal("x5 of a table", records(f.succeeds("predict", "study.model", "--file", "designs.csv", "--given", "x5=0.2", "--format", "csv").stdout)[0]["x5"], "0.2")
	f.contains(f.fails("export", "study.model"), "is a model file")
	f.contains(f.fails("fit", "study.db", "--out", "study.db"), "left alone")
	for _, row := range records(f.succeeds("export", "study.db", "--front", "--given", "x5=0.97", "--format", "csv").stdout) {
		f.equal("like conditions", row.number("x5") >= 0.9, true)
	}
	f.contains(f.succeeds("explain", "study.db").stdout, "move with x5")

	verify := []string{"query", "study.db", "--weights", "f1=1,f2=1", "--given", "x5=0.123", "--study", "study.yaml", "--verify"}
	f.succeeds(verify...)
	f.contains(f.calls()[48], `"x5":0.123}`)

	f.write("table.csv", f.history())
	f.contains(f.succeeds("learn", "table.csv", "--min", "f1,f2", "--conditions", "x5", "--ignore", "load,remark").stdout, "condition", "--given x5=")
	f.succeeds("query", "table.db", "--best", "f2", "--given", "x5=0.4")
}

func TestSuggestUnderTodaysConditions(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: a, min: 0, max: 1}]\nconditions: [{name: sky, choices: [sun, rain]}, {name: heat, min: 5, max: 30}]\n"+twoObjectives)
	suggest := func(given string) []record {
		return records(f.succeeds("suggest", "study.yaml", "-n", "3", "--given", given, "--format", "csv").stdout)
	}
	rainy, sunny := suggest("sky=rain,heat=12.3"), suggest("sky=sun")
	f.equal("heat", column(rainy, "heat"), []string{"12.3", "12.3", "12.3"})
	f.equal("sky", column(append(rainy, sunny...), "sky"), []string{"rain", "rain", "rain", "sun", "sun", "sun"})
	f.equal("asked again", suggest("sky=rain,heat=12.3"), rainy)
	f.contains(f.fails("suggest", "study.yaml", "--given", "sky=snow"), `sky is "snow"`, "sun, rain")
}
