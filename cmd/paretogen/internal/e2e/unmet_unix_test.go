//go:build unix

package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestAQueryThatNoDesignMeetsExitsWith3(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.succeeds("run", "study.yaml")
	f.succeeds("fit", "study.db", "--out", "study.model")
	f.write("wishes.csv", "f1,f2\n0.2,0.5\n0.6,0.2\n")
	for args, rows := range map[string]int{
		"study.db --best f1 --at-most f2=-5":                                 1,
		"study.model --best f1 --at-most f2=-5":                              1,
		"study.db --weights f1=1,f2=1 --at-least f1=2":                       1,
		"study.db --near-file wishes.csv --at-most f2=-5":                    2,
		"study.db --best f1 --at-most f1=0.5,f2=0.4 --tolerance a=0.4":       1,
		"study.db --best f1 --at-most f2=-5 --study study.yaml --verify":     1,
		"study.db --near-file wishes.csv --at-most f2=-5 --confidence 0.001": 2,
	} {
		out := f.start(strings.Fields("query --format csv " + args)...).exits(3)
		f.contains(out.stderr, "comes closest")
		f.equal(args+": rows, and advice to ask again", []any{len(records(out.stdout)), strings.Contains(out.stderr, "ask again")}, []any{rows, false})
	}
	f.succeeds("query", "study.db", "--near", "f1=-1,f2=-1") // a wish is no limit
	f.succeeds("predict", "study.db", "--like", "1", "--at-most", "f2=-5")
}

func TestDensifyWithoutAFrontExitsWith3(t *testing.T) {
	t.Parallel()
	f := awkStudy(t, "$2", "1 - $2 + $4", "budget: 12\nconstraints: [{name: f2, max: -1}]\n")
	f.succeeds("run", "study.yaml")
	f.contains(f.start("densify", "study.db").exits(3).stderr, "has no feasible design")
	verified := f.start("densify", "study.db", "-n", "2", "--study", "study.yaml", "--verify").exits(3).stderr
	f.equal("talk of evaluated answers", strings.Contains(verified, "evaluated already"), false)
	f.start("query", "study.db", "--best", "f1").exits(3)
}

func TestALimitThatAnotherSimulatorBreaksIsSaidToBeKeptApart(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.succeeds("run", "study.yaml")
	f.write("sim.sh", bowlScript("", 10))
	for range 2 {
		stderr := f.start("query", "study.db", "--best", "f1", "--at-most", "f2=0.5", "--study", "study.yaml", "--verify").exits(3).stderr
		f.contains(stderr, "should be at most 0.5", "kept apart and changes no answer")
		f.equal("advice to ask again, and calls", []any{strings.Contains(stderr, "ask again"), len(f.calls())}, "[false 21]")
		f.equal("the way forward", pasted(stderr), "[run study.yaml --out study.db --simulator changed]")
	}
}

func TestVerifiedDesignsThatFailAreCounted(t *testing.T) {
	t.Parallel()
	rows := "a,b,f1,f2\n"
	for k := range 21 {
		a := float64(k) / 20
		rows += fmt.Sprintf("%v,0.3,%v,%v\n", a, a, 1-math.Sqrt(a))
	}
	for _, c := range []struct{ failure, top, says string }{
		{`echo '{"error": "no mesh"}'`, "", "no mesh"},
		{`echo '{"f1": 1e30, "f2": 1e30}'`, "", "taken for a penalty"},
		{`echo '{"error": "no mesh"}'`, "noisy: true\n", "no mesh"},
	} {
		f := bowlStudy(t, "case $PARETOGEN_ID in 23|25) "+c.failure+"; exit; esac", "command: [sh, sim.sh]")
		f.write("study.yaml", f.read("study.yaml")+c.top)
		f.write("other.csv", rows)
		f.succeeds("learn", "other.csv", "--study", "study.yaml", "--out", "study.db")
		out := f.start("densify", "study.db", "-n", "6", "--study", "study.yaml", "--verify", "--format", "csv").exits(3)
		f.contains(out.stderr, "2 of 6 verified designs gave no result", "evaluation 23 failed", "evaluation 25 failed", c.says)
		f.equal("statuses", column(records(out.stdout), "status"), "[ok failed ok failed ok ok]")
		if c.top == "" {
			f.contains(out.stderr, "of 8 predicted objective values were within two standard deviations, not counting 2 designs")
		}
	}
}
