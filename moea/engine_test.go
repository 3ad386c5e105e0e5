package moea_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// flaky fails on about a third of its first calls, and on some designs always.
var flaky = evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	if trial.X[0] > 0.9 || trial.Retry == 0 && trial.ID%3 == 0 {
		return moea.Outcome{}, errors.New("no licence")
	}
	return moea.Func(bowls).Evaluate(ctx, trial)
})

func TestBudgetIsExact(t *testing.T) {
	for _, budget := range []int{50, 7, 20, 21, 1} {
		calls := 0
		counted := moea.Func(func(ctx context.Context, x []float64) (f, g []float64, err error) {
			calls++
			return bowls(ctx, x)
		})
		archive, stop := finish(t, textbook(20, budget), counted, moea.RunOptions{})
		if calls != budget || len(archive.Solutions()) != budget || stop != runner.BudgetSpent {
			t.Errorf("budget %d: %d calls, %d recorded, stop %q", budget, calls, len(archive.Solutions()), stop)
		}
	}
}

func TestSmallerBudgetGivesAPrefix(t *testing.T) {
	long, _ := finish(t, textbook(8, 60), moea.Func(bowls), moea.RunOptions{})
	short, _ := finish(t, textbook(8, 27), moea.Func(bowls), moea.RunOptions{})
	if !reflect.DeepEqual(history(short), history(long)[:27]) {
		t.Error("the first 27 evaluations depend on the budget")
	}
}

func TestOrderOfResultsDoesNotMatter(t *testing.T) {
	config := textbook(9, 70)
	config.Retries = 1
	want, _ := finish(t, config, flaky, moea.RunOptions{})
	engine, rng := newEngine(t, config), rand.New(rand.NewPCG(1, 2))
	for {
		trials, err := engine.AskBatch(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if len(trials) == 0 {
			break
		}
		for _, at := range rng.Perm(len(trials)) {
			outcome, failure := flaky(t.Context(), trials[at])
			if _, err := engine.Tell(trials[at].ID, moea.Report{Outcome: outcome, Err: failure}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if !reflect.DeepEqual(history(engine.Archive()), history(want)) {
		t.Error("shuffled results gave another run")
	}
}

func TestCrashAtEveryWriteResumesExactly(t *testing.T) {
	config := textbook(6, 40)
	config.Retries = 1
	want, _ := finish(t, config, flaky, moea.RunOptions{})
	for writes := 1; writes < 46; writes++ {
		store := &memoryStore{crashAfter: writes}
		config.Store = store
		if _, err := newEngine(t, config).Run(t.Context(), flaky, moea.RunOptions{Workers: 3}); !errors.Is(err, errCrash) {
			t.Fatalf("after %d writes: got %v, want the store's error", writes, err)
		}
		store.crashAfter = 0
		if got, _ := finish(t, config, flaky, moea.RunOptions{Workers: 2}); !reflect.DeepEqual(history(got), history(want)) {
			t.Fatalf("a crash after %d writes changed the run", writes)
		}
	}
}

func TestRunGoesOnWithoutUsableState(t *testing.T) {
	for name, spoil := range map[string]func(*moea.Config, *memoryStore){
		"damaged":        func(_ *moea.Config, s *memoryStore) { s.checkpoint.State = s.checkpoint.State[:40] },
		"missing":        func(_ *moea.Config, s *memoryStore) { s.checkpoint = moea.Checkpoint{} },
		"other settings": func(c *moea.Config, _ *memoryStore) { c.Population = 12 },
		"wider bounds":   func(c *moea.Config, _ *memoryStore) { c.Problem.Variables[0].Max = 2 },
	} {
		config, store := textbook(8, 30), &memoryStore{}
		config.Store = store
		before, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
		config.Budget = 60
		spoil(&config, store)
		after, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
		if len(after.Solutions()) != 60 || !reflect.DeepEqual(history(after)[:30], history(before)) {
			t.Errorf("%s state: the first 30 of %d evaluations changed", name, len(after.Solutions()))
		}
		if got := after.Solutions()[30].Operator; got != "sbx" {
			t.Errorf("%s state: went on with %q, not from the stored results", name, got)
		}
	}
}

func TestRetriesCountAndAreBounded(t *testing.T) {
	config := textbook(10, 120)
	config.Retries = 2
	archive, _ := finish(t, config, flaky, moea.RunOptions{})
	calls := map[string][]moea.Solution{}
	for _, s := range archive.Solutions() {
		calls[fmt.Sprint(s.X)] = append(calls[fmt.Sprint(s.X)], s)
	}
	most := 0
	for design, tries := range calls {
		most = max(most, len(tries))
		for k, s := range tries {
			if s.Retry != k || k < len(tries)-1 && s.Status == moea.OK {
				t.Errorf("design %s: call %d has retry %d and status %s", design, k, s.Retry, s.Status)
			}
		}
	}
	if most != 3 || len(archive.Solutions()) != 120 {
		t.Errorf("at most %d calls a design and %d in all, want 3 and 120", most, len(archive.Solutions()))
	}
}

func TestNonFiniteResultsAreFailures(t *testing.T) {
	engine := newEngine(t, textbook(5, 5))
	trials, _ := engine.Ask(t.Context(), 5)
	for i, f := range [][]float64{{1, 2}, {math.NaN(), 0}, {0, math.Inf(1)}, {2, 1}, {0}} {
		if _, err := engine.Tell(trials[i].ID, moea.Report{Outcome: moea.Outcome{F: f}}); err != nil {
			t.Fatal(err)
		}
	}
	archive := engine.Archive()
	if front := archive.Front(); len(front) != 2 || !slices.Equal(front[0].F, []float64{1, 2}) || !slices.Equal(front[1].F, []float64{2, 1}) {
		t.Errorf("front = %v", front)
	}
	if len(archive.Points()) != 2 {
		t.Errorf("%d points are open to training, want 2", len(archive.Points()))
	}
	for id, want := range map[int]string{2: `"f1" is NaN`, 3: `"f2" is +Inf`, 5: "got 1 objective"} {
		if s, _ := archive.Solution(id); s.Status != moea.Failed || s.F != nil || !strings.Contains(s.Error, want) {
			t.Errorf("evaluation %d = %+v, want a failure saying %q", id, s, want)
		}
	}
	if _, err := engine.Tell(1, moea.Report{}); err == nil {
		t.Error("a second result for one trial was accepted")
	}
}

func TestFiniteSpaceIsEvaluatedOnceThenEnds(t *testing.T) {
	config := textbook(6, 1000)
	config.Problem.Variables = []moea.Variable{
		moea.Int("n", 1, 5), moea.Choice("kind", "a", "b", "c"), moea.Real("fixed", 2, 2),
		{Name: "gap", Min: 0.1, Max: 0.4, Step: 0.1}, {Name: "size", Kind: moea.Integer, Min: 1, Max: 4, Log: true},
	}
	archive, stop := finish(t, config, moea.Func(bowls), moea.RunOptions{})
	distinct := map[string]bool{}
	for _, s := range archive.Solutions() {
		distinct[fmt.Sprint(s.X)] = true
	}
	if want := 5 * 3 * 4 * 4; len(distinct) != want || len(archive.Solutions()) != want || stop != runner.SpaceExhausted {
		t.Errorf("%d evaluations of %d designs, stop %q; want %d", len(archive.Solutions()), len(distinct), stop, want)
	}
}

func TestCopiesAndNonsenseFromAnOperatorAreNeverEvaluated(t *testing.T) {
	config := textbook(6, 30)
	config.Problem.Variables = []moea.Variable{moea.LogReal("rate", 1e-7, 3), moea.Real("far", 1e6, 1e6+1), moea.Real("c", -0.3, 0.9)}
	config.Operator = moea.OperatorFunc(func(_ *moea.Generation, parents []moea.Member, _ int) ([]moea.Candidate, error) {
		candidates := []moea.Candidate{{U: []float64{math.NaN(), 0, 0}, Operator: "nan"}, {U: []float64{0.5}, Operator: "short"}}
		for _, p := range parents {
			candidates = append(candidates, moea.Candidate{U: p.U, Operator: "copy"})
		}
		return candidates, nil
	})
	archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
	for _, s := range archive.Solutions()[6:] {
		if s.Operator != moea.RandomOperator {
			t.Errorf("evaluation %d came from %q", s.ID, s.Operator)
		}
	}
}

func TestBadStartingDesignsAreRefusedByName(t *testing.T) {
	for _, value := range []float64{1.5, math.NaN()} {
		config := textbook(4, 10)
		config.Start = []moea.KnownDesign{{X: []float64{0, 0, 0}}, {X: []float64{0.5, value, 0.5}}}
		_, err := moea.NewEngine(config)
		if want := fmt.Sprintf(`starting design 2: variable "b": %v is outside [0, 1]`, value); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStartingDesignsComeFirstAndResultsAreFree(t *testing.T) {
	config := textbook(4, 10)
	config.Store = &memoryStore{}
	config.Start = []moea.KnownDesign{{X: []float64{0.1, 0.2, 0.3}}, {X: []float64{0.3, 0.3, 0.3}, F: []float64{0.03, 0.48}}}
	finish(t, config, moea.Func(bowls), moea.RunOptions{})
	archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
	all := archive.Solutions()
	if len(all) != 11 || archive.Calls() != 10 {
		t.Fatalf("%d evaluations and %d calls, want 11 and 10", len(all), archive.Calls())
	}
	if all[0].Operator != moea.ImportedOperator || all[1].Operator != moea.StartOperator || !slices.Equal(all[1].X, config.Start[0].X) {
		t.Errorf("the run starts with %+v", all[:2])
	}
}

func TestOddPopulationKeepsItsSize(t *testing.T) {
	config := textbook(7, 28)
	breeding := config.Operator
	var sizes []int
	config.Operator = moea.OperatorFunc(func(g *moea.Generation, parents []moea.Member, n int) ([]moea.Candidate, error) {
		if len(sizes) < g.Index {
			sizes = append(sizes, len(parents))
		}
		breeder, _ := breeding.Prepare(t.Context(), g)
		return breeder(t.Context(), parents, n)
	})
	finish(t, config, moea.Func(bowls), moea.RunOptions{})
	if !slices.Equal(sizes, []int{7, 7, 7}) {
		t.Errorf("survivors per generation = %v", sizes)
	}
}
