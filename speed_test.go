package paretogen_test

import (
	"context"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// mirror takes a design's own first values as its results, and so allocates nothing.
type mirror struct{ objectives int }

func (m mirror) Evaluate(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
	return moea.Outcome{F: trial.X[:m.objectives]}, nil
}

func TestGenerationsAllocateNothingPerIndividual(t *testing.T) {
	const generations, small, large = 4, 200, 1200
	variables := []moea.Variable{
		moea.Real("a", -1, 1), moea.LogReal("b", 1, 9), moea.Real("c", 0, 5), moea.Int("d", 0, 99), moea.Choice("e", "x", "y"), {Name: "f", Max: 1, Step: 0.01},
	}
	goals := []moea.Objective{moea.Minimize("f1"), moea.Maximize("f2"), moea.Minimize("f3")}
	for _, c := range []struct {
		operators           []string
		objectives, workers int
	}{{[]string{"sbx"}, 2, 1}, {[]string{"sbx", "de", "mutation", "jump"}, 3, 4}} {
		allocations := func(population int) float64 {
			options := paretogen.Options{
				Budget: generations * population, Workers: c.workers,
				Algorithm: paretogen.Algorithm{Population: population, Operators: c.operators, NoScreen: true},
			}
			return testing.AllocsPerRun(1, func() {
				if _, err := paretogen.Optimize(t.Context(), moea.Problem{Variables: variables, Objectives: goals[:c.objectives]}, mirror{c.objectives}, options); err != nil {
					t.Fatal(err)
				}
			})
		}
		// Lists that double, and those of each front, still add a few.
		if each := (allocations(large) - allocations(small)) / (generations * (large - small)); each > 0.2 {
			t.Errorf("%v with %d workers: %.2f allocations for each further individual", c.operators, c.workers, each)
		}
	}
}

// These are rows of bench/README.md without their peers, for profiling.
func BenchmarkRuns(b *testing.B) {
	textbook := func(population int) paretogen.Algorithm {
		return paretogen.Algorithm{Population: population, Operators: []string{"sbx"}, NoScreen: true}
	}
	for _, c := range []struct {
		name, problem      string
		objectives, budget int
		algorithm          paretogen.Algorithm
	}{
		{"nsga2-100", "zdt1", 2, 25_000, textbook(100)},
		{"nsga2-1000", "zdt1", 2, 50_000, textbook(1000)},
		{"nsga3", "dtlz2", 10, 27_600, textbook(276)},
		{"default", "zdt1", 2, 300, paretogen.Algorithm{}},
		{"long", "zdt1", 2, 100_000, paretogen.Algorithm{Effort: paretogen.LowEffort}},
	} {
		b.Run(c.name, func(b *testing.B) {
			problem, err := problems.New(c.problem, problems.Size{Objectives: c.objectives})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := paretogen.Optimize(b.Context(), problem.Problem, problem, paretogen.Options{Budget: c.budget, Seed: 1, Algorithm: c.algorithm}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
