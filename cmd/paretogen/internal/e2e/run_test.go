package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestResumedRunEqualsUnbrokenRun(t *testing.T) {
	t.Parallel()
	const settings = "budget: 80\nalgorithm: {population: 8, operators: [sbx, invgp]}\n"
	straight, resumed := zdtStudy(t, "plain", "persistent: true", settings), zdtStudy(t, "plain", "persistent: true", settings)
	straight.succeeds("run", "study.yaml")
	want := straight.history()
	straight.contains(want, ",invgp,")

	resumed.succeeds("run", "study.yaml", "--budget", "40")
	resumed.contains(resumed.succeeds("run", "study.yaml").stderr, "found 40 evaluations in study.db, 40 to go")
	resumed.equal("history", resumed.history(), want)
	resumed.contains(resumed.succeeds("run", "study.yaml").stderr, "Found 80 evaluations", "larger budget")
	resumed.equal("calls", resumed.calls(), straight.calls())

	resumed.succeeds("run", "study.yaml", "--seed", "2")
	if resumed.succeeds("export", "study-seed2.db", "--format", "csv").stdout == want {
		t.Error("another seed gave the same run")
	}
	resumed.contains(resumed.succeeds("run", "study.yaml", "--seed", "2", "--out", "study.db").stderr, "holds a run with seed 1")
}

func TestRunIsRepeatableWhateverTheOrderAndDespiteKills(t *testing.T) {
	t.Parallel()
	const workers = 4
	study := func() folder {
		return zdtStudy(t, "uneven", fmt.Sprint("persistent: true, workers: ", workers), "budget: 90\n")
	}
	first, second, killed := study(), study(), study()
	first.succeeds("run", "study.yaml")
	second.succeeds("run", "study.yaml")
	want := first.history()
	second.equal("history", second.history(), want)
	if slices.Equal(first.calls(), second.calls()) {
		t.Error("the workers kept the same order, so the test shows nothing")
	}

	for _, moment := range []int{1, 14, 20, 33, 47, 60} {
		p := killed.start("run", "study.yaml")
		killed.await("calls", func() bool { return len(killed.calls()) >= moment })
		must(p.cmd.Process.Kill())
		_ = p.cmd.Wait() // it was killed
	}
	killed.contains(killed.succeeds("run", "study.yaml").stderr, "Resuming")
	killed.equal("history after kills", killed.history(), want)
	distinct := func(f folder) []string { return slices.Compact(slices.Sorted(slices.Values(f.calls()))) }
	killed.equal("designs tried", distinct(killed), distinct(first))
}

func TestBudgetIsExact(t *testing.T) {
	t.Parallel()
	for budget, evaluate := range map[int]string{50: "persistent: true, workers: 3", 7: "persistent: false"} {
		for _, algorithm := range []string{"population: 20", "population: 20, core: nsga2, operators: [sbx], screen: false"} {
			f := zdtStudy(t, "plain", evaluate, fmt.Sprintf("budget: %d\nalgorithm: {%s}\n", budget, algorithm))
			f.succeeds("run", "study.yaml")
			f.equal("calls", len(f.calls()), budget)
			f.equal("rows", len(records(f.history())), budget)
		}
	}
}

func TestResultsThatAreNotFiniteAreFailures(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: case, type: int, min: 0, max: 3}]\nbudget: 20\n"+twoObjectives+evaluateKey("not-finite", ""))
	f.contains(f.succeeds("run", "study.yaml").stdout, "every possible design", "2 evaluations gave no result", "NaN")
	f.equal("calls", len(f.calls()), 4)
	for _, row := range records(f.history()) {
		failed := row["case"] == "1" || row["case"] == "2"
		f.equal("failed", row["status"] == "failed" && row["error"] != "" && (row["f1"] == "" || row["f2"] == ""), failed)
	}
	front := records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)
	f.equal("front", [][]string{column(front, "f1"), column(front, "f2")}, "[[1 2] [2 1]]")
	answer := records(f.succeeds("query", "study.db", "--best", "f1", "--format", "csv").stdout)[0]
	f.equal("answer", []string{answer["case"], answer["f1"], answer["source"]}, "[0 1 evaluated]")
}

func TestBrokenSimulatorStopsTheRunUntilMended(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "broken", "persistent: true", "budget: 30\n")
	f.contains(f.fails("run", "study.yaml"), "all 10 evaluations failed", "| solver 1.0", "checking out a licence", `\x1b[31mno licence for the solver`, "no cost to the budget")
	f.equal("calls", len(f.calls()), 10)
	f.contains(f.fails("query", "study.db", "--best", "f1"), "no successful evaluation")

	f.write(mendedFile, "")
	f.contains(f.succeeds("run", "study.yaml").stdout, "The front has")
	f.equal("statuses", column(records(f.history()), "status"), slices.Repeat([]string{"ok"}, 30))
	f.equal("calls", len(f.calls()), 40)
}

func TestNothingFeasible(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "persistent: true", "budget: 30\nconstraints: [{name: load, max: 0.5}]\n")
	f.contains(f.succeeds("run", "study.yaml").stdout, "No design is feasible", "least-violating")
	var loads []float64
	for _, row := range records(f.history()) {
		loads = append(loads, row.number("load"))
	}
	slices.Sort(loads)

	front := f.succeeds("export", "study.db", "--front", "--format", "csv")
	f.contains(front.stderr, "least-violating")
	f.equal("rows", len(records(front.stdout)), 10)
	for i, row := range records(front.stdout) {
		f.equal("load and label", []any{row.number("load"), row["feasible"]}, []any{loads[i], false})
	}
	query := f.start("query", "study.db", "--best", "f1", "--format", "csv").exits(3)
	f.contains(query.stderr, "no design meets", "comes closest")
	answer := records(query.stdout)[0]
	f.equal("load and p_feasible", []float64{answer.number("load"), answer.number("p_feasible")}, []float64{loads[0], 0})
}

func TestWrongStudyCostsNothing(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "timeout: 30", "bugdet: 10\n")
	f.contains(f.fails("run", "study.yaml"), "study.yaml:8: evaluate: timeout", `study.yaml:9: unknown key "bugdet"; did you mean "budget"?`)
	f.write("absent.yaml", strings.NewReplacer("bugdet", "budget", "timeout: 30", "", filepath.Base(self), "absent").Replace(f.read("study.yaml")))
	f.contains(f.fails("run", "absent.yaml"), "absent.yaml:8: evaluate: command")
	entries, err := os.ReadDir(f.dir)
	must(err)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, ".yaml") && !strings.HasPrefix(name, "stderr") {
			t.Errorf("%s was created", name)
		}
	}
}
