//go:build unix

package e2e

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

// Release 14fae71 wrote the files in testdata/format2, and its export the tables. None may ever change. The runs
// have had an earlier simulator and an edit that was the same, and hold failed, told, imported and retracted results.
func format2(t *testing.T) folder {
	f := newFolder(t)
	must(os.CopyFS(f.dir, os.DirFS(filepath.Join("testdata", "format2"))))
	return f
}

func TestRunsOfFormat2OpenWholeAndResume(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"finished", "killed"} {
		f := format2(t)
		f.write("study.db", f.read(name+".db"))
		want := records(f.read(name + ".csv"))
		f.keeps(want, len(want))
		f.equal("untouched by reading", f.read("study.db") == f.read(name+".db"), true)

		const total = 48 // the budget of 44, the retracted result, and three that cost no call
		f.succeeds("run", "study.yaml")
		f.keeps(want, total)
		f.equal("calls", len(f.calls()), total-len(want))
		f.succeeds("retract", "--undo", "study.db", "8")
		f.contains(f.fails("retract", "--undo", "study.db", "3"), "another simulator")
		f.write("sim.sh", f.read("sim.sh")+"# edited\n")
		f.contains(f.fails("run", "study.yaml"), "has changed, in sim.sh")
	}
}

func TestAModelOfFormat2Answers(t *testing.T) {
	t.Parallel()
	answer := records(format2(t).succeeds("predict", "finished.model", "--set", "a=0.4,ribs=2,coat=none", "--format", "csv").stdout)[0]
	for name, truth := range map[string]float64{"sag": 1/1.4/1.25 + 0.25, "mass": 0.5, "cost": 1.2} {
		if math.Abs(answer.number(name)-truth) > 0.02 {
			t.Errorf("%s is %v, but the model gives %v", name, truth, answer)
		}
	}
}
