// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

func TestInverseModelsMakeAThirdOfTheFront(t *testing.T) {
	t.Parallel()
	b := shifted(t, "dtlz2", 12)
	chain, planner, _ := supplyChain(t, 1)
	budget := 120
	if *full {
		budget = 300
	}
	for name, result := range map[string]*paretogen.Result{
		"dtlz2":        optimize(t, b.Problem, b, paretogen.Options{Budget: budget, Seed: 1}),
		"supply chain": optimize(t, chain, planner, paretogen.Options{Budget: budget, Seed: 1}),
	} {
		made := contribution(result, "invgp").Front + contribution(result, "dae").Front + contribution(result, "walkpull").Front
		if t.Logf("%s: %d of %d", name, made, len(result.Front())); 3*made < len(result.Front()) {
			t.Fail()
		}
	}
}

func TestANamedModelMakesAFifthOfTheDesigns(t *testing.T) {
	t.Parallel()
	const budget = 60
	for _, model := range []string{"invgp", "dae", "walkpull"} {
		algorithm := paretogen.Algorithm{Operators: []string{"sbx", model}}
		made := contribution(optimize(t, unitProblem(4, "f1", "f2"), evaluatorOf(bowl), paretogen.Options{Budget: budget, Algorithm: algorithm}), model).Evaluations
		if t.Logf("%s: %d of %d", model, made, budget); 5*made < budget {
			t.Fail()
		}
	}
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
