package answer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea/problems"
)

// BenchmarkDensify reports the time of 20,000 designs as a multiple of that of 2,000.
func BenchmarkDensify(b *testing.B) {
	for _, objectives := range []int{2, 3} {
		b.Run(fmt.Sprint("objectives=", objectives), func(b *testing.B) {
			dtlz2, err := problems.New("dtlz2", problems.Size{Objectives: objectives, Variables: 6})
			if err != nil {
				b.Fatal(err)
			}
			designs := append(dtlz2.ParetoSet(50, 1), scattered(dtlz2.Problem, 100)...)
			advisor := advise(b, evaluateAll(b, dtlz2.Problem, dtlz2.Values, designs), inverse.AdvisorOptions{})
			seconds := func(n int) float64 {
				start := time.Now()
				if answers, err := advisor.Densify(b.Context(), n, 0); err != nil || len(answers) != n {
					b.Fatalf("got %d designs of %d, %v", len(answers), n, err)
				}
				return time.Since(start).Seconds()
			}
			var few, many float64
			for b.Loop() {
				few += (seconds(2000) + seconds(2000)) / 2
				many += seconds(20_000)
			}
			b.ReportMetric(many/few, "20000/2000")
		})
	}
}
