// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A model has no quota, so its label says that it won its place.
func TestOnlyAUsefulModelGetsCalls(t *testing.T) {
	t.Parallel()
	made := func(model string) int {
		algorithm := paretogen.Algorithm{Operators: []string{"sbx", model}, Models: inverse.Catalog{"useless": func() inverse.Model { return corner{} }}}
		result := optimize(t, unitProblem(4, "f1", "f2"), evaluatorOf(bowl), paretogen.Options{Budget: 100, Algorithm: algorithm})
		t.Log(model, result.Contributions())
		return contribution(result, model).Evaluations
	}
	useless := made("useless")
	for _, model := range []string{"invgp", "dae", "walkpull"} {
		if got := made(model); got < 10 || got < 2*useless {
			t.Errorf("%s made %d designs, and a useless model %d", model, got, useless)
		}
	}
}

// corner is a model that knows nothing.
type corner struct{}

func (corner) Fit(context.Context, inverse.Dataset) error { return nil }

func (corner) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	return lists.Map(w, func([]float64) []float64 { return []float64{1, 1, 1, 1} }), nil
}

func TestBatchesStartAtTheWorkersAndGrow(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ workers, ask, first, last int }{{1, 0, 1, 3}, {4, 0, 4, 4}, {0, 8, 8, 8}} {
		engine, err := paretogen.NewEngine(unitProblem(4, "f1", "f2"), paretogen.Options{Workers: c.workers, Algorithm: paretogen.Algorithm{Operators: []string{"de"}}})
		var sizes []int
		for err == nil && engine.Archive().Len() < 105 {
			var trials []moea.Trial
			if c.ask > 0 {
				trials, err = engine.Ask(t.Context(), c.ask)
			} else {
				trials, err = engine.AskBatch(t.Context())
			}
			if err == nil {
				sizes, err = append(sizes, len(trials)), engine.Evaluate(t.Context(), evaluatorOf(bowl), trials, moea.RunOptions{})
			}
		}
		if err != nil || sizes[1] != c.first || sizes[len(sizes)-1] != c.last {
			t.Errorf("%d workers, asking for %d: batches of %v, %v", c.workers, c.ask, sizes, err)
		}
	}
}

func TestLowEffortStillLearns(t *testing.T) {
	t.Parallel()
	b := shifted(t, "zdt1", 8)
	low := igdPlus(optimize(t, b.Problem, b, paretogen.Options{Budget: 400, Algorithm: paretogen.Algorithm{Effort: paretogen.LowEffort}}), b)
	if plain := igdPlus(optimize(t, b.Problem, b, paretogen.Options{Budget: 400, Algorithm: textbook}), b); low > plain/2 {
		t.Errorf("IGD+ %.4f, against the textbook's %.4f", low, plain)
	}
}

// BenchmarkHundredVariables gives the cost of an evaluation in a long run. Give -cpu 1 for processor time.
func BenchmarkHundredVariables(b *testing.B) {
	const budget = 10_000
	c := coupledBowls(100, budget, figures{})
	for b.Loop() {
		if _, err := paretogen.Optimize(b.Context(), c.problem, evaluatorOf(c.values), paretogen.Options{Budget: budget, Seed: 1}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*budget), "ms/evaluation")
}
