//go:build unix

package explorer

import (
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// cpuTime is that of every thread, the client's and the garbage collector's included.
// Unlike the time on the clock, it leaves out any wait for a busy machine.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkSlider times the request that a slider sends, over the loopback interface.
func BenchmarkSlider(b *testing.B) {
	for _, size := range []struct{ objectives, variables, evaluations int }{
		{2, 10, 1000}, {2, 30, 1000}, {3, 12, 1000}, {8, 17, 1000}, {2, 10, 100_000}, {3, 12, 100_000}, {8, 17, 100_000},
	} {
		b.Run(fmt.Sprintf("objectives=%d/variables=%d/evaluations=%d", size.objectives, size.variables, size.evaluations), func(b *testing.B) {
			dtlz2 := must(problems.New("dtlz2", problems.Size{Objectives: size.objectives, Variables: size.variables}))
			result := must(paretogen.Optimize(b.Context(), dtlz2.Problem, dtlz2, paretogen.Options{
				Budget: size.evaluations, Seed: 1, Algorithm: paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true},
			}))
			wishes := sliderRequests(result.Front())
			started := cpuTime()
			c := serve(b, func() (Run, error) { return runOf(result.Archive), nil })
			_, page := c.send("/api/run", "")
			opened := cpuTime()
			c.send("/api/answer", wishes[0])
			fitted := cpuTime()
			var costs []time.Duration
			for b.Loop() {
				before := cpuTime()
				if status, text := c.send("/api/answer", wishes[len(costs)%len(wishes)]); status != http.StatusOK {
					b.Fatal(text)
				}
				costs = append(costs, cpuTime()-before)
			}
			slices.Sort(costs)
			b.ReportMetric(1000*costs[len(costs)/2].Seconds(), "cpu-ms-median")
			b.ReportMetric(1000*costs[len(costs)*95/100].Seconds(), "cpu-ms-p95")
			b.ReportMetric((opened - started).Seconds(), "cpu-s-view")
			b.ReportMetric((fitted - opened).Seconds(), "cpu-s-fit")
			b.ReportMetric(float64(len(page))/1e6, "MB-view")
		})
	}
}

// BenchmarkSliderUnderConditions moves a condition with every request, so that each answer needs a learned set of its own.
func BenchmarkSliderUnderConditions(b *testing.B) {
	dtlz2 := must(problems.New("dtlz2", problems.Size{Objectives: 2, Variables: 12}))
	problem := dtlz2.Problem
	problem.Variables[10].Given, problem.Variables[11].Given = true, true
	result := must(paretogen.Optimize(b.Context(), problem, dtlz2, paretogen.Options{Budget: 1000, Seed: 1}))
	c, rng := serve(b, func() (Run, error) { return runOf(result.Archive), nil }), moea.NewRNG(1, 0)
	var costs, waits []time.Duration
	for b.Loop() {
		request := fmt.Sprintf(`{"near": {"f1": %v}, "given": {"x11": %v, "x12": %v}}`, rng.Float64(), rng.Float64(), rng.Float64())
		before, started := cpuTime(), time.Now()
		if status, text := c.send("/api/answer", request); status != http.StatusOK {
			b.Fatal(text)
		}
		costs, waits = append(costs, cpuTime()-before), append(waits, time.Since(started))
	}
	slices.Sort(costs)
	slices.Sort(waits)
	b.ReportMetric(1000*costs[len(costs)/2].Seconds(), "cpu-ms-median")
	b.ReportMetric(1000*waits[len(waits)/2].Seconds(), "ms-median")
}

// sliderRequests moves the first objective off designs all along the front.
func sliderRequests(front []moea.Solution) (requests []string) {
	for _, s := range evenly(front, 50) {
		near := fmt.Sprintf(`"f1": %v`, 0.9*s.F[0])
		for i := 1; i < len(s.F) && len(s.F) > 2; i++ {
			near += fmt.Sprintf(`, "f%d": %v`, i+1, s.F[i])
		}
		requests = append(requests, `{"near": {`+near+`}}`)
	}
	return requests
}
