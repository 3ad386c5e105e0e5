package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A cost is what one command took.
type cost struct {
	processor time.Duration
	peakBytes float64
}

func costOf(b *testing.B, dir string, args ...string) cost {
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("paretogen %q: %v\n%.2000s", args, err, out)
	}
	state := cmd.ProcessState
	return cost{state.UserTime() + state.SystemTime(), 1024 * float64(state.SysUsage().(*syscall.Rusage).Maxrss)}
}

// grownStudy returns a folder whose study has four variables, and an extra output of so many bytes.
func grownStudy(b *testing.B, extraBytes int, more string) (dir string) {
	const variables = "variables: [{name: x0, min: 0, max: 1}, {name: x1, min: 0, max: 1}, {name: x2, min: 0, max: 1}, {name: x3, min: 0, max: 1}]\n"
	program := fmt.Sprintf(`i=0; while read -r _; do i=$((i + 1)); printf '{"f1": %%d, "f2": %%d, "trace": "%%0%dd"}\n' $((i * 37 %% 1009)) $((i * i %% 997)) 0; done`, extraBytes)
	evaluate := fmt.Sprintf("evaluate: {command: [sh, -c, %q], persistent: true}\n", program)
	dir = b.TempDir()
	must(os.WriteFile(filepath.Join(dir, "study.yaml"), []byte(variables+twoObjectives+evaluate+more), 0o600))
	return dir
}

func listOf(key string, n int, item func(i int) string) string {
	var list strings.Builder
	for i := range n {
		list.WriteString("  - " + item(i) + "\n")
	}
	return key + ":\n" + list.String()
}

func eitherRules(n int, threshold float64) string {
	return listOf("require", n, func(i int) string {
		return fmt.Sprintf("x%d < %.5f or x%d > %.5f", i%4, 0.9+float64(i)/1e5, (i+1)%4, threshold+float64(i)/1e5)
	})
}

// BenchmarkGrowth runs a study with a tenth of a size and with all of it, so a ratio of 10 or less is in proportion.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		name  string
		size  int
		study func(n int) string
	}{
		{"batch", 10_000, func(n int) string { return fmt.Sprintf("algorithm: {batch: %d}\n", n) }},
		{"initial", 10_000, func(n int) string { return fmt.Sprintf("algorithm: {initial: %d}\n", n) }},
		{"population", 10_000, func(n int) string { return fmt.Sprintf("algorithm: {population: %d, effort: low}\n", n) }},
		{"formulas", 1000, func(n int) string {
			return listOf("constraints", n, func(i int) string {
				if i == 0 {
					return "{name: c0, max: 1e9, formula: f1 + x0}"
				}
				return fmt.Sprintf("{name: c%d, max: 1e9, formula: c%d + x0}", i, i-1)
			})
		}},
		{"wide-rules", 500, func(n int) string { return eitherRules(n, 0.1) }},
		{"narrow-rules", 500, func(n int) string { return eitherRules(n, 0.95) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				small := costOf(b, grownStudy(b, 1, "budget: 40\n"+c.study(c.size/10)), "run", "study.yaml")
				large := costOf(b, grownStudy(b, 1, "budget: 40\n"+c.study(c.size)), "run", "study.yaml")
				b.ReportMetric(float64(large.processor)/float64(small.processor), "time-ratio")
				b.ReportMetric(large.peakBytes/small.peakBytes, "memory-ratio")
			}
		})
	}
}

// BenchmarkGrowthOfExtras gives the memory that each further byte of the run file takes, from 100 to 1,000 outputs of 100 kB.
func BenchmarkGrowthOfExtras(b *testing.B) {
	measure := func(calls int) map[string]float64 {
		dir := grownStudy(b, 100_000, fmt.Sprintf("budget: %d\n", calls)+textbook)
		bytes := map[string]float64{"run": costOf(b, dir, "run", "study.yaml").peakBytes}
		bytes["status"] = costOf(b, dir, "status", "study.db").peakBytes
		bytes["resume"] = costOf(b, dir, "run", "study.yaml", "--budget", fmt.Sprint(calls+1)).peakBytes
		file, err := os.Stat(filepath.Join(dir, "study.db"))
		must(err)
		bytes["file"] = float64(file.Size())
		return bytes
	}
	for b.Loop() {
		small, large := measure(100), measure(1000)
		for _, command := range []string{"run", "status", "resume"} {
			b.ReportMetric((large[command]-small[command])/(large["file"]-small["file"]), command+"/file")
		}
	}
}
