package paretogen_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea/problems"
)

// Run it with -cpu 1, so that the times are processor times.
func BenchmarkUnscreened(b *testing.B) {
	for _, c := range []struct {
		problem               string
		variables, objectives int
	}{{"zdt1", 10, 2}, {"zdt1", 30, 2}, {"zdt1", 100, 2}, {"dtlz2", 50, 3}} {
		b.Run(fmt.Sprintf("%s-%d", c.problem, c.variables), func(b *testing.B) {
			problem, err := problems.New(c.problem, problems.Size{Variables: c.variables, Objectives: c.objectives})
			if err != nil {
				b.Fatal(err)
			}
			timeOf := func(operators ...string) time.Duration {
				start := time.Now()
				options := paretogen.Options{Budget: 10_000, Seed: 1, Algorithm: paretogen.Algorithm{NoScreen: true, Operators: operators}}
				if _, err := paretogen.Optimize(b.Context(), problem.Problem, problem, options); err != nil {
					b.Fatal(err)
				}
				return time.Since(start)
			}
			var learned, genetic time.Duration
			for b.Loop() {
				learned += timeOf()
				genetic += timeOf("sbx", "de", "jump")
			}
			b.ReportMetric(float64(learned)/float64(genetic), "x-genetic")
			b.ReportMetric(learned.Seconds()*1e3/float64(b.N), "ms-learned")
		})
	}
}
