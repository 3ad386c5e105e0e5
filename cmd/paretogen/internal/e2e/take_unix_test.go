//go:build unix

package e2e

import (
	"math"
	"strings"
	"testing"
)

// cornerStudy returns a study whose solver prints f2 for four corners, as 1 - a plus 3, 1, 4 and 2.
func cornerStudy(t *testing.T, take, evaluate string) folder {
	f := newFolder(t)
	f.write("sim.sh", `awk -F'[:,}]' '{ split("3 1 4 2", c, " "); for (k = 1; k <= 4; k++) printf "f1 = %.17g\nf2 = %.17g\n", $2, 1 - $2 + c[k] }'`)
	f.write("study.yaml", bowlProblem+"budget: 6\nevaluate:\n  command: [sh, sim.sh]\n  "+evaluate+"\n  outputs:\n    f1: 'f1 = (\\S+)'\n    f2: {pattern: 'f2 = (\\S+)', "+take+"}\n")
	return f
}

const differingMatches = "the pattern for f2 matches 4 times"

func TestTakeChoosesAmongMatches(t *testing.T) {
	t.Parallel()
	for take, corner := range map[string]float64{"": 2, "take: first": 3, "take: last": 2, "take: min": 1, "take: max": 4} {
		f := cornerStudy(t, take, "workers: 3")
		stderr := f.succeeds("run", "study.yaml").stderr
		f.equal(take+": warned once", strings.Count(stderr, "Warning") == 1, take == "")
		f.equal(take+": of f2", strings.Contains(stderr, differingMatches), take == "")
		for _, row := range records(f.history()) {
			f.equal(take, math.Round(row.number("f2")+row.number("a")-1), corner)
		}
	}
	f := cornerStudy(t, "take: mni", "")
	f.contains(f.fails("run", "study.yaml"), "study.yaml:9", "take", "min")
}

func TestVerifyAndWorkersWarnOfDifferingMatches(t *testing.T) {
	t.Parallel()
	f := cornerStudy(t, "", "")
	address, _ := f.startServer("-1")
	worker := f.start("worker", "study.yaml", "--nats", address.String())
	t.Cleanup(func() { _ = worker.cmd.Wait() })
	f.succeeds("run", "study.yaml", "--nats", address.String())
	f.equal("the worker's warnings", strings.Count(f.read(worker.stderrFile), differingMatches), 1)
	verified := f.succeeds("predict", "study.db", "--set", "a=0.5,b=0.5", "--study", "study.yaml", "--verify")
	f.contains(verified.stderr, differingMatches, "3.5, 1.5, 4.5, 2.5", `f2: {pattern: 'f2 = (\S+)', take: min}`)
}

func TestTakeIsPartOfTheSimulator(t *testing.T) {
	t.Parallel()
	for _, evaluate := range []string{"", "version: v1"} {
		f := cornerStudy(t, "", evaluate)
		f.succeeds("run", "study.yaml")
		f.write("study.yaml", cornerStudy(t, "take: last", evaluate).read("study.yaml"))
		f.succeeds("run", "study.yaml", "--budget", "7")
		f.write("study.yaml", cornerStudy(t, "take: min", evaluate).read("study.yaml"))
		f.contains(f.fails("run", "study.yaml", "--budget", "8"), "f2", "--simulator changed")
	}
}

func TestAnswersThatDifferAreWarnedOf(t *testing.T) {
	t.Parallel()
	for first, warnings := range map[string]int{`echo '{"f1": 7, "f2": 7}'`: 1, `echo '{"f1": 7}'`: 0} {
		f := bowlStudy(t, first, "command: [sh, sim.sh]")
		f.equal(first, strings.Count(f.succeeds("run", "study.yaml", "--budget", "4").stderr, "answers that differ"), warnings)
		f.frontIsFrom(0)
	}
}
