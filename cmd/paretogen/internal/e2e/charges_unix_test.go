//go:build unix

package e2e

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAFixedChargeIsNoPenalty(t *testing.T) {
	t.Parallel()
	for variable, level := range map[string]string{
		"{name: c, type: int, min: 0, max: 1}": "$6",
		"{name: c, type: int, min: 1, max: 3}": "($6 - 1) / 2",
		"{name: c, min: 0, max: 1}":            "($6 > 0.75)",
	} {
		f := awkStudy(t, "100 + 20 * $2 + 10 * $4 + 50000 * "+level, "80 - 20 * $2 - 5 * $4^2 - 40 * "+level, "budget: 30\n")
		f.write("study.yaml", strings.Replace(f.read("study.yaml"), "max: 1}]", "max: 1}, "+variable+"]", 1))
		summary := f.succeeds("run", "study.yaml").stdout
		f.equal("talk of penalties", strings.Contains(summary, "penalty"), false)
		coolest := slices.MinFunc(records(f.history()), func(a, b record) int { return cmp.Compare(a.number("f2"), b.number("f2")) })
		front := records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)
		f.equal("the front's end", front[len(front)-1]["f2"], coolest["f2"])
		f.succeeds("fit", "study.db", "--out", "study.model")
		for _, source := range []string{"study.db", "study.model"} {
			best := records(f.succeeds("query", source, "--best", "f2", "--format", "csv").stdout)[0]
			if best.number("f2") > coolest.number("f2")+0.1 || best.number("f1") < 49000 {
				t.Errorf("%s, %s: the answer is %v, though %v was evaluated", variable, source, best, coolest)
			}
		}
	}
}

// An earlier release wrote this file, and left the designs with the charge out of its models. The best temp is 15.
func TestAModelFileThatDroppedAChargeIsFittedAnew(t *testing.T) {
	t.Parallel()
	path, err := filepath.Abs(filepath.Join("testdata", "charged.model"))
	must(err)
	if best := records(newFolder(t).succeeds("query", path, "--best", "temp", "--format", "csv").stdout)[0]; best["c"] != "1" || best.number("temp") > 20 {
		t.Errorf("the answer is %v", best)
	}
}
