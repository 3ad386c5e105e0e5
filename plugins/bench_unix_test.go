//go:build unix

package plugins_test

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/plugins"
)

// cpuTime returns the processor time of this process and of the children that have ended.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		must(syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkOverhead makes the same default run of 300 evaluations, which cost nothing,
// with a model in process and as a plugin, start and exit included. The two take turns
// to go first, and the figures are medians of the pairs' ratios.
func BenchmarkOverhead(b *testing.B) {
	problem, err := problems.New("zdt1", problems.Size{})
	must(err)
	for _, name := range []string{"invgp", "dae", "walkpull"} {
		b.Run(name, func(b *testing.B) {
			var cpuRatios, wallRatios, cpuAlone []float64
			for b.Loop() {
				var cpu, wall [2]float64
				var histories [2]string
				for turn := range 2 {
					served := (turn + len(cpuRatios)) % 2
					used, began := cpuTime(), time.Now()
					options, finish := paretogen.Options{Budget: 300, Seed: 1}, func() {}
					if served == 1 {
						p := start(b, plugins.Config{Command: command("builtin", name)})
						options.Algorithm.Models, finish = inverse.Catalog{name: p.NewModel}, p.Close
					}
					result, err := paretogen.Optimize(b.Context(), problem.Problem, problem, options)
					must(err)
					finish()
					cpu[served], wall[served], histories[served] = (cpuTime() - used).Seconds(), time.Since(began).Seconds(), history(result)
				}
				if histories[0] != histories[1] {
					b.Fatal("the runs differ")
				}
				cpuRatios, wallRatios, cpuAlone = append(cpuRatios, cpu[1]/cpu[0]), append(wallRatios, wall[1]/wall[0]), append(cpuAlone, cpu[0])
			}
			median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(cpuAlone), "cpu-s-in-process")
			b.ReportMetric(100*(median(cpuRatios)-1), "%cpu-added")
			b.ReportMetric(100*(median(wallRatios)-1), "%wall-added")
		})
	}
}
