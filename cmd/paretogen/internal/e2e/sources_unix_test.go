//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pythonBowl = `import json, sys
from helper import offset
x = json.loads(sys.stdin.readline())
print(json.dumps({"f1": x["a"], "f2": 1 - x["a"] ** 0.5 + offset}))
`

func (f folder) writeProgram(name, content string) {
	f.write(name, content)
	must(os.Chmod(filepath.Join(f.dir, name), 0o700))
}

func TestSourceThatTheCommandDoesNotNameCounts(t *testing.T) {
	needPython(t)
	t.Parallel()
	for edited, command := range map[string]string{
		"helper.py":            "[python3, sim.py]",
		"pkg/__main__.py":      "[python3, -m, pkg]",
		"sim.py":               "[./run.sh]",
		"bin/solve":            "[sh, -c, 'cd bin && ./solve']",
		"../outside/helper.py": "[python3, ../outside/sim.py]",
	} {
		f := folder{t, filepath.Join(t.TempDir(), "study")}
		for _, name := range []string{"sim.py", "pkg/__main__.py", "../outside/sim.py"} {
			f.write(name, pythonBowl)
		}
		f.write("helper.py", "offset = 0\n")
		f.write("../outside/helper.py", "offset = 0\n")
		f.writeProgram("run.sh", "#!/bin/sh\nexec python3 sim.py\n")
		f.writeProgram("bin/solve", "#!/bin/sh\nexec python3 ../sim.py\n")
		f.write("study.yaml", bowlProblem+"budget: 4\nevaluate: {command: "+command+"}\n")
		f.succeeds("run", "study.yaml", "--budget", "2")
		f.write(edited, f.read(edited)+"# more\n")
		f.contains(f.fails("run", "study.yaml"), "has changed, in "+edited+",")
	}
}

func TestWhatElseLiesInTheFolderDoesNotCount(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, `echo "# $PARETOGEN_ID" > job.sh; echo $PARETOGEN_ID > out/last.csv; [ -e built ] || cp sim.sh built`, "command: [sh, sim.sh]")
	others := []string{"notes.md", "front.png", "results.csv", "out/last.csv", ".git/hook.sh", "env/lib/site.py", "old.calls/000001/run.sh"}
	f.write("env/pyvenv.cfg", "")
	for round, budget := range []string{"3", "4", "5", "8"} {
		for _, name := range others {
			f.write(name, budget)
		}
		f.write("plot"+budget+".py", "")
		if round > 0 {
			must(os.Remove(filepath.Join(f.dir, "plot"+[]string{"3", "4", "5"}[round-1]+".py")))
		}
		f.succeeds("run", "study.yaml", "--budget", budget)
	}
	f.equal("statuses", f.statuses(), map[string]int{"ok": 8})
}

func TestGeneratedSourceIsToldFromAnEdit(t *testing.T) {
	t.Parallel()
	for _, workers := range []string{"1", "3"} {
		f := bowlStudy(t, `echo "# $PARETOGEN_ID" > job.sh`, "command: [sh, sim.sh], workers: "+workers)
		f.write("job.sh", "# from a trial by hand\n")
		f.succeeds("run", "study.yaml", "--budget", "9")
		f.succeeds("run", "study.yaml", "--budget", "12")
	}
	for _, call := range []string{"1", "5"} {
		f := bowlStudy(t, `[ $PARETOGEN_ID != `+call+` ] || echo "# edited" >> helper.sh`, "command: [sh, sim.sh]")
		f.write("helper.sh", "")
		f.contains(f.fails("run", "study.yaml"), "changed during the run, in helper.sh")
		f.contains(f.fails("run", "study.yaml"), "has changed, in helper.sh")
	}
}

func TestDataThatHasGrownIsStillWatched(t *testing.T) {
	t.Parallel()
	const script = `[ $PARETOGEN_ID != 3 ] || echo 20 >> loads.csv; [ $PARETOGEN_ID != 8 ] || printf '10\n25\n' > loads.csv`
	study := func() folder {
		f := bowlStudy(t, script, "command: [sh, sim.sh, loads.csv]")
		f.write("loads.csv", "10\n")
		return f
	}
	f := study()
	f.contains(f.fails("run", "study.yaml"), "loads.csv has grown", "changed during the run, in loads.csv")
	f.equal("statuses", f.statuses(), map[string]int{"ok": 7, "other simulator": 1})
	f.contains(f.fails("run", "study.yaml"), "has changed, in loads.csv")

	f = study()
	f.succeeds("run", "study.yaml", "--budget", "4")
	f.succeeds("run", "study.yaml", "--budget", "5")
	f.write("loads.csv", "11\n20\n")
	f.contains(f.fails("run", "study.yaml"), "has changed, in loads.csv")

	// The first call of a resumed run is no excuse.
	f = study()
	f.succeeds("run", "study.yaml", "--budget", "7")
	f.contains(f.fails("run", "study.yaml"), "changed during the run, in loads.csv")
}

func TestAChangeThatNoFileShowsIsTakenOnTheUsersWord(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("sim.sh", strings.Replace(bowlScript("", 77), "77", `'"$(cat offset.txt)"'`, 1))
	f.write("study.yaml", bowlProblem+"budget: 6\nevaluate: {command: [sh, sim.sh]}\n")
	f.write("offset.txt", "0")
	f.succeeds("run", "study.yaml")
	for round, offset := range []string{"10", "20"} {
		f.write("offset.txt", offset)
		for range 2 { // the same command again only resumes
			f.succeeds("run", "study.yaml", "--budget", []string{"12", "18"}[round], "--simulator", "changed")
			f.equal("statuses", f.statuses(), map[string]int{"ok": 6, "superseded": 6 * (round + 1)})
		}
		f.frontIsFrom(10 * float64(round+1))
	}
	f.equal("calls", len(f.calls()), 18)
}

func TestAResultBelongsToItsSimulatorWhateverWayItCame(t *testing.T) {
	t.Parallel()
	f := bowlStudy(t, "", "command: [sh, sim.sh]")
	f.write("study.yaml", f.read("study.yaml")+"start_from: known.csv\n")
	f.write("known.csv", "a,b,f1,f2\n0.25,0.3,0.25,0.5\n")
	f.succeeds("run", "study.yaml", "--budget", "4")
	id := records(f.succeeds("suggest", "study.yaml", "-n", "1", "--format", "csv").stdout)[0]["id"]
	f.write("told.csv", "id,a,b,f1,f2\n"+id+",0.64,0.3,0.64,0.2\n,0.81,0.3,0.81,0.1\n")
	f.succeeds("tell", "study.db", "told.csv")
	f.succeeds("retract", "study.db", "2")

	f.write("sim.sh", bowlScript("", 10))
	f.contains(f.fails("suggest", "study.yaml"), "has changed, in sim.sh")
	f.succeeds("run", "study.yaml", "--budget", "8", "--simulator", "changed")
	for _, id := range []string{"1", "2", "3", id} {
		f.contains(f.fails("retract", "--undo", "study.db", id), "another simulator")
	}
	f.succeeds("tell", "study.db", "told.csv")
	f.succeeds("run", "study.yaml", "--budget", "8")
	f.frontIsFrom(10)
	f.equal("statuses", f.statuses(), map[string]int{"ok": 4, "superseded": 6, "retracted": 1})
	f.equal("calls", len(f.calls()), 8)

	f.write("sim.sh", bowlScript("", 0))
	f.succeeds("run", "study.yaml", "--budget", "8", "--simulator", "changed")
	f.succeeds("retract", "--undo", "study.db", "2")
	f.frontIsFrom(0)
	f.equal("statuses", f.statuses(), map[string]int{"ok": 7, "superseded": 4})
}

func TestAResultMadeWithAVariableThatIsNowAbsentLeavesTheFront(t *testing.T) {
	needPython(t)
	t.Parallel()
	f := newFolder(t)
	f.write("sim.py", `import json, sys
d = json.loads(sys.stdin.readline())
print(json.dumps({"life": d["x"] + 5 * d.get("depth", 0), "cost": d["x"] + (d["coat"] == "paint"), "depth": d.get("depth", 0)}))
`)
	const study = `variables: [{name: x, min: 0, max: 1}, {name: coat, choices: [none, paint]}, {name: depth, min: 0, max: 1}]
objectives: [{name: life, goal: max}, {name: cost, goal: min}]
evaluate: {command: [python3, sim.py]}
start_from: known.csv
budget: 8
`
	f.write("known.csv", "x,coat,depth,life,cost\n0.1,none,1,5.1,0.1\n")
	f.write("study.yaml", study)
	f.succeeds("run", "study.yaml")
	before := f.history()

	conditional := strings.Replace(study, "depth, min", `depth, when: 'coat == "paint"', min`, 1)
	for _, edit := range []string{conditional, conditional + "constraints: [{name: cost, max: 9}]\n"} {
		f.write("study.yaml", edit)
		f.succeeds("run", "study.yaml", "--budget", "18")
		bare := 0
		for _, r := range records(f.history()) {
			if r["coat"] == "none" && r["status"] == "ok" {
				bare++
				f.equal("the life without a coat", r["life"], r["x"])
			}
		}
		f.equal("new designs without a coat", bare > 0, true)
	}
	answer := records(f.succeeds("query", "study.db", "--best", "life", "--at-most", "cost=0.9", "--study", "study.yaml", "--verify", "--format", "csv").stdout)[0]
	f.equal("the verified life", answer["life_actual"], answer["x"])

	f.write("study.yaml", study)
	f.succeeds("run", "study.yaml")
	for i, r := range records(before) {
		after := records(f.history())[i]
		f.equal("a result after undoing the edit", []string{after["status"], after["depth"], after["life"]}, []string{"ok", r["depth"], r["life"]})
	}
}
