//go:build unix

package paretogen_test

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

func processorTime(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkArrays sets the processor time of a run with an array against that of one with three numbers.
func BenchmarkArrays(b *testing.B) {
	for _, stations := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(stations), func(b *testing.B) {
			run := func(problem moea.Problem, solver moea.Evaluator) float64 {
				before := processorTime(b)
				if _, err := paretogen.Optimize(b.Context(), problem, solver, paretogen.Options{Budget: 200, Seed: 1}); err != nil {
					b.Fatal(err)
				}
				return processorTime(b) - before
			}
			for b.Loop() {
				b.ReportMetric(run(strip{stations}.curve(b))/run(strip{stations}.numbers()), "times")
			}
		})
	}
}
