//go:build unix

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// bowlScript returns a shell simulator that first runs some commands, and adds an offset to f2.
func bowlScript(first string, offset float64) string {
	return fmt.Sprintf(`echo "$PARETOGEN_ID" >> calls.txt
%s
awk -F'[:,}]' '{ printf "{\"f1\": %%.17g, \"f2\": %%.17g}\n", $2, 1 - sqrt($2) + ($4 - 0.3)^2 + %v }'
`, first, offset)
}

const bowlProblem = "variables: [{name: a, min: 0, max: 1}, {name: b, min: 0, max: 1}]\n" + twoObjectives

// bowlStudy returns a folder with sim.sh, and a study with these keys under evaluate.
func bowlStudy(t *testing.T, first, evaluate string) folder {
	f := newFolder(t)
	f.write("sim.sh", bowlScript(first, 0))
	f.write("study.yaml", bowlProblem+"budget: 20\nevaluate: {"+evaluate+"}\n")
	return f
}

func (f folder) statuses() map[string]int {
	f.Helper()
	counts := map[string]int{}
	for _, status := range column(records(f.history()), "status") {
		counts[status]++
	}
	return counts
}

// frontIsFrom checks that every design on the front has the f2 of the simulator with an offset.
func (f folder) frontIsFrom(offset float64) {
	f.Helper()
	front := records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)
	if len(front) == 0 || slices.ContainsFunc(front, func(r record) bool { return r.number("f2") < offset || r.number("f2") > offset+2 }) {
		f.Errorf("the front is not of the simulator with the offset %v: %v", offset, front)
	}
}

func TestEditedSimulatorIsRefusedUntilTheUserDecides(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.succeeds("run", "study.yaml")
	f.write("sim.sh", bowlScript("# a comment", 0))
	f.contains(f.fails("run", "study.yaml", "--budget", "30"), "sim.sh", "20 results", "--simulator same", "--simulator changed")
	f.equal("calls", len(f.calls()), 20)
	f.succeeds("run", "study.yaml", "--budget", "25", "--simulator", "same")
	f.succeeds("run", "study.yaml", "--budget", "30")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 30})

	f.write("sim.sh", bowlScript("", 10))
	f.contains(f.fails("run", "study.yaml", "--budget", "30", "--simulator", "changed"), "larger --budget")
	f.contains(f.succeeds("run", "study.yaml", "--budget", "50", "--simulator", "changed").stdout, "simulator-")
	f.contains(f.succeeds("run", "study.yaml", "--budget", "50", "--simulator", "changed").stderr, "repeats the command")
	f.succeeds("run", "study.yaml", "--budget", "55")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 25, "superseded": 30})
	f.equal("calls", len(f.calls()), 55)
	f.frontIsFrom(10)

	f.write("sim.sh", bowlScript("# a comment", 0))
	f.succeeds("run", "study.yaml", "--budget", "55", "--simulator", "changed")
	f.frontIsFrom(0)
	f.equal("statuses", f.statuses(), map[string]int{"ok": 30, "superseded": 25})
}

func TestEveryPartOfASimulatorCounts(t *testing.T) {
	t.Parallel()
	for part, evaluate := range map[string]string{
		"table.dat":        "command: [sh, sim.sh, --table=table.dat]",
		"sim.sh":           "command: [sh, -c, 'sh sim.sh']",
		"case/input.dat":   "command: [sh, sim.sh], workdir: {copy: case, templates: [input.dat]}",
		"case/mesh/m.dat":  "command: [sh, sim.sh], workdir: {copy: case}",
		"case/new.dat":     "command: [sh, sim.sh], workdir: {copy: case}",
		"evaluate.command": "command: [sh, sim.sh, fine]",
		"evaluate.version": "command: [sh, sim.sh], version: fine",
	} {
		f := bowlStudy(t, "", evaluate)
		for _, name := range []string{"table.dat", "case/input.dat", "case/mesh/m.dat"} {
			f.write(name, "{{a}}\n")
		}
		f.succeeds("run", "study.yaml", "--budget", "3")
		if strings.HasPrefix(part, "evaluate") {
			f.write("study.yaml", strings.Replace(f.read("study.yaml"), "fine", "coarse", 1))
		} else {
			f.write(part, f.read(part)+"# more\n")
		}
		f.contains(f.fails("run", "study.yaml"), "has changed, in "+part)
	}
}

func TestWhatASimulatorWritesIsNoPartOfIt(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, `echo $PARETOGEN_ID > "$2"; echo $PARETOGEN_ID > "$3"; [ $PARETOGEN_ID -lt 4 ] || echo late >> "$4"`,
		"command: [sh, sim.sh, calls.txt, scratch.txt, new.txt, late.log], workers: 2")
	for _, name := range []string{"calls.txt", "scratch.txt", "late.log"} {
		f.write(name, "0\n")
	}
	for _, budget := range []string{"8", "12", "16"} {
		f.succeeds("run", "study.yaml", "--budget", budget)
	}
	// Nor is its place, or how it is called.
	moved := folder{t, f.dir + "-moved"}
	must(os.Rename(f.dir, moved.dir))
	moved.write("study.yaml", strings.Replace(moved.read("study.yaml"), "workers: 2", "timeout: 1h", 1))
	moved.succeeds("run", "study.yaml")
	moved.equal("statuses", moved.statuses(), map[string]int{"ok": 20})
}

func TestVersionStandsInForTheFiles(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh], version: 2")
	f.succeeds("run", "study.yaml", "--budget", "3")
	f.write("sim.sh", bowlScript("# a comment", 0))
	f.succeeds("run", "study.yaml", "--budget", "6")
}

func TestEditDuringARunStopsItAndLosesNothing(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, `[ $PARETOGEN_ID != 8 ] || { cp next.sh new.sh; mv new.sh sim.sh; }`, "command: [sh, sim.sh]")
	f.write("next.sh", bowlScript("", 0))
	f.contains(f.fails("run", "study.yaml"), "changed during the run, in sim.sh")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 7, "other simulator": 1})
	f.fails("run", "study.yaml")
	f.succeeds("run", "study.yaml", "--simulator", "same")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 20})
	f.equal("calls", len(f.calls()), 20)
}

func TestVerifyingWithAnotherSimulatorCallsItAndKeepsItApart(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.succeeds("run", "study.yaml", "--budget", "3")
	f.write("sim.sh", bowlScript("", -10))
	for range 2 { // the second time it is paid for already
		out := f.succeeds("query", "study.db", "--best", "f2", "--study", "study.yaml", "--verify", "--format", "csv")
		f.contains(out.stderr, "kept apart")
		if answer := records(out.stdout)[0]; answer.number("f2_actual") > -8 {
			t.Errorf("the actual value is the old simulator's: %v", answer)
		}
		f.equal("calls", len(f.calls()), 4)
	}
	f.frontIsFrom(0)
	f.write("sim.sh", bowlScript("", 0))
	f.succeeds("run", "study.yaml")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 20, "other simulator": 1})
}

func TestComparisonNeverMixesSimulators(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.write("compare.yaml", "problems: [{study: study.yaml}]\nalgorithms: [{name: default}, {name: small, algorithm: {batch: 2}}]\nbudgets: [4]\nseeds: 2\n")
	f.succeeds("compare", "compare.yaml")
	f.write("sim.sh", bowlScript("", 10))
	f.contains(f.succeeds("compare", "compare.yaml").stderr, "needs new runs", "sim.sh")
	f.equal("calls", len(f.calls()), 32)
	for _, offset := range []float64{10, 0} {
		f.write("sim.sh", bowlScript("", offset))
		f.succeeds("compare", "compare.yaml")
	}
	f.equal("calls", len(f.calls()), 32)
}

func TestWorkerWithAnotherSimulatorGivesNoResult(t *testing.T) {
	t.Parallel()
	for _, differing := range []string{"sim.sh", "offset.txt"} {
		study := func() folder {
			f := bowlStudy(t, "", "command: [sh, sim.sh, offset.txt, calls.txt], workers: 2")
			f.write("offset.txt", "0")
			return f
		}
		f, stale := study(), study()
		stale.write(differing, bowlScript("", 10))
		address, _ := f.startServer("-1")
		leftOver := stale.start("worker", "study.yaml", "--nats", address.String())
		run := f.start("run", "study.yaml", "--nats", address.String())
		f.contains(leftOver.exits(1).stderr, "differs", differing)
		if differing == "sim.sh" {
			f.equal("its calls", len(stale.calls()), 0)
		}
		worker := f.start("worker", "study.yaml", "--nats", address.String())
		t.Cleanup(func() { _ = worker.cmd.Wait() })
		run.exits(0)
		f.equal("calls of the right simulator", len(f.calls()), 20)
		f.succeeds("run", "study.yaml", "--budget", "22") // the workers' simulator is this machine's
	}
}

func TestMachineWithoutTheSimulatorTakesTheFirstWorkers(t *testing.T) {
	t.Parallel()
	first, second, head := bowlStudy(t, "", "command: [sh, sim.sh]"), bowlStudy(t, "# other", "command: [sh, sim.sh]"), newFolder(t)
	head.write("study.yaml", first.read("study.yaml"))
	address, _ := head.startServer("-1")
	worker := first.start("worker", "study.yaml", "--nats", address.String())
	head.succeeds("run", "study.yaml", "--nats", address.String(), "--budget", "3")
	must(worker.cmd.Process.Signal(os.Interrupt))
	worker.exits(0)

	run := head.start("run", "study.yaml", "--nats", address.String(), "--budget", "6")
	head.contains(second.fails("worker", "study.yaml", "--nats", address.String()), "differs", "sim.sh")
	worker = first.start("worker", "study.yaml", "--nats", address.String())
	t.Cleanup(func() { _ = worker.cmd.Wait() })
	run.exits(0)
	head.equal("calls of the first simulator", len(first.calls()), 6)
}

func TestRoundedAnswerIsVerified(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh], workdir: {templates: [input.dat]}")
	f.write("input.dat", "{{a:.4e}} {{b:.4e}}\n")
	f.succeeds("run", "study.yaml")
	answer := records(f.succeeds("query", "study.db", "--near", "f1=0.41234567,f2=0.35", "--study", "study.yaml", "--verify", "--format", "csv").stdout)[0]
	f.equal("source and status", []string{answer["source"], answer["status"], answer["id"]}, []string{"predicted", "ok", "21"})
}
