package e2e

import (
	"math"
	"testing"
)

func TestADraftHasTheTablesMixtureAndNoise(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("past.csv", `a,b,c,heat,f1,f2
0.33,0.33,0.33,40,1.5,1.5
0.5,0.25,0.25,60,3.5,4.5
0.5,0.25,0.25,60,3.6,4.4
0.2,0.6,0.2,50,4.5,3.5
0.1,0.2,0.7,70,5.5,2.5
0.61,0.29,0.1,45,2.5,6.5
0.15,0.45,0.4,65,6.5,5.5
`)
	f.contains(f.succeeds("init", "--from", "past.csv", "--min", "f1,f2").stdout, "scaled to add up: row 2")
	f.contains(f.read("study.yaml"), "noisy: true", "{of: [a, b, c], total: 1}", "step: 0.01")
	designs := records(f.succeeds("suggest", "study.yaml", "-n", "4", "--format", "csv").stdout)
	f.equal("suggestions", len(designs), 4)
	f.contains(f.succeeds("learn", "past.csv", "--min", "f1,f2").stdout, "add up to 1", "taken for noisy")
	designs = append(designs, records(f.succeeds("query", "past.db", "--near", "f1=3,f2=3", "--format", "csv").stdout)...)
	for _, r := range designs {
		if sum := r.number("a") + r.number("b") + r.number("c"); math.Abs(sum-1) > 1e-9 {
			t.Errorf("%v adds up to %v", r, sum)
		}
	}
	f.succeeds("init", "exact", "--from", "past.csv", "--min", "f1,f2", "--noisy=false")
	f.contains(f.read("exact/study.yaml"), "noisy: false")
	f.succeeds("suggest", "exact/study.yaml", "-n", "1")
	f.equal("the front", f.frontColumn("exact/study.db", "heat"), []string{"40"})
}

func TestMeasurementsThatAgreeEachCountOnce(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("past.csv", "x,f1,f2\n0.5,3,1\n0.5,3,1\n0.5,4,1\n0.7,2,2\n")
	f.write("study.yaml", "variables: [{name: x, min: 0, max: 1}]\n"+twoObjectives+"noisy: true\nstart_from: past.csv\n")
	for range 2 {
		f.succeeds("suggest", "study.yaml", "-n", "1")
		f.equal("results", column(records(f.history()), "f1"), []string{"3", "3", "4", "2"})
	}
}

func TestLabelsOfStartingDesignsAreKept(t *testing.T) {
	t.Parallel()
	const study = "variables: [{name: x, min: 0, max: 1}]\n" + twoObjectives + "start_from: known.csv\n"
	for _, known := range []string{"x,label,notes\n0.25,baseline,old\n", "x,f1,f2,label,notes\n0.25,,,baseline,old\n"} {
		f := newFolder(t)
		f.write("known.csv", known)
		f.write("study.yaml", study)
		f.succeeds("suggest", "study.yaml", "-n", "2")
		f.succeeds("suggest", "study.yaml", "-n", "3")
		f.write("week.csv", "id,f1,f2,T,notes\n1,2,3,21.5,new\n")
		f.succeeds("tell", "study.db", "week.csv")
		told := records(f.history())[0]
		f.equal("a told result", []string{told["x"], told["label"], told["T"], told["notes"], told["start_notes"]}, []string{"0.25", "baseline", "21.5", "new", "old"})

		needPython(t)
		f.write("sim.py", `print('{"f1": 1, "f2": 2}')`)
		f.write("run.yaml", study+"evaluate: {command: [python3, sim.py]}\nbudget: 2\n")
		f.succeeds("run", "run.yaml")
		f.equal("a run's labels", column(records(f.succeeds("export", "run.db", "--format", "csv").stdout), "label"), []string{"baseline", ""})
	}
}
