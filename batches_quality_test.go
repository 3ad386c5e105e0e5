// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

func newEngine(t *testing.T, problem moea.Problem, options paretogen.Options) *moea.Engine {
	t.Helper()
	engine, err := paretogen.NewEngine(problem, options)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func ask(t *testing.T, engine *moea.Engine, n int) []moea.Trial {
	t.Helper()
	trials, err := engine.Ask(t.Context(), n)
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

func tell(t *testing.T, engine *moea.Engine, values func(x []float64) (f, g []float64), trials ...moea.Trial) {
	t.Helper()
	for _, trial := range trials {
		f, g := values(trial.X)
		if _, err := engine.Tell(trial.ID, moea.Report{Outcome: moea.Outcome{F: f, G: g}}); err != nil {
			t.Fatal(err)
		}
	}
}

func oneBowl(x []float64) (f, g []float64) {
	return []float64{offBowl(x) + (x[0]-0.6)*(x[0]-0.6)*(1+x[1])}, nil
}

func TestABatchIsVaried(t *testing.T) {
	t.Parallel()
	for _, together := range []int{8, 1} { // one at a time, the others are pending
		near, all := 0, 0
		for seed := range uint64(3) {
			engine := newEngine(t, unitProblem(4, "f"), paretogen.Options{Seed: seed, Workers: 8, Async: together == 1})
			for range 10 {
				var batch []moea.Trial
				for len(batch) < 8 {
					batch = append(batch, ask(t, engine, together)...)
				}
				for _, trial := range batch {
					all++
					if slices.ContainsFunc(batch, func(mate moea.Trial) bool { return mate.ID != trial.ID && floats.Distance(mate.X, trial.X, 2) < 0.01 }) {
						near++
					}
				}
				tell(t, engine, oneBowl, batch...)
			}
			if best := engine.Archive().Front()[0].F[0]; best > 1e-4 {
				t.Errorf("seed %d: the best is %v above the optimum", seed, best)
			}
		}
		if near > all/20 {
			t.Errorf("asking for %d: %d of %d designs lie within 0.01 of a batch mate", together, near, all)
		}
	}
}

func TestCallsThatAreAlwaysOutstandingDoAsWellAsBatches(t *testing.T) {
	t.Parallel()
	const budget, workers, seeds = 64, 8, 3
	ratio := 1.0
	for _, name := range []string{"dtlz1", "dtlz2", "zdt1"} {
		b := shifted(t, name, 6)
		for seed := range uint64(seeds) {
			engine := newEngine(t, b.Problem, paretogen.Options{Budget: budget, Seed: seed, Workers: workers, Async: true})
			for running := ask(t, engine, workers); len(running) > 0; running = append(running[1:], ask(t, engine, 1)...) {
				tell(t, engine, b.Values, running[0])
			}
			batches := optimize(t, b.Problem, b, paretogen.Options{Budget: budget, Seed: seed, Workers: workers})
			ratio *= math.Pow(igdPlus(paretogen.NewResult(engine.Archive(), seed), b)/igdPlus(batches, b), 1.0/(3*seeds))
		}
	}
	if t.Log(ratio); ratio > 1.15 {
		t.Errorf("the IGD+ is %.2f times that of batches", ratio)
	}
}

func TestANewChoiceOrAWiderRangeIsTriedSoon(t *testing.T) {
	t.Parallel()
	// The fourth choice is the best, and so is the far end of the wider range, though nothing before hints at either.
	values := func(x []float64) (f, g []float64) {
		f, _ = bowl(x[:4])
		f[1] += []float64{0.1, 0.2, 0.15, -0.3}[int(x[4])] + 0.1*x[5] - 0.5*max(x[5]-1.2, 0)
		return f, nil
	}
	problem := func(top float64, choices ...string) moea.Problem {
		p := unitProblem(4, "f1", "f2")
		p.Variables = append(p.Variables, moea.Choice("kind", choices...), moea.Real("size", 0, top))
		return p
	}
	for seed := range uint64(5) {
		var start []moea.KnownDesign
		for _, s := range optimize(t, problem(1, "a", "b", "c"), evaluatorOf(values), paretogen.Options{Budget: 30, Seed: seed}).Archive.Solutions() {
			start = append(start, moea.KnownDesign{X: s.X, F: s.F})
		}
		front := optimize(t, problem(2, "a", "b", "c", "d"), evaluatorOf(values), paretogen.Options{Budget: 15, Seed: seed, Start: start}).Front()
		if !slices.ContainsFunc(front, func(s moea.Solution) bool { return s.X[4] == 3 && s.X[5] > 1.5 }) {
			t.Errorf("seed %d: the front has not found both: %v", seed, front)
		}
	}
}
