package moea_test

import (
	"context"
	"reflect"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
	"github.com/paretogen/paretogen/operators"
)

// pondering is SBX that takes time to prepare, and shows each generation to look.
type pondering struct {
	time time.Duration
	look func(*moea.Generation)
}

func (p pondering) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	time.Sleep(p.time)
	p.look(g)
	return operators.SBX{}.Prepare(ctx, g)
}

// tenfold takes from 1 to 10 s, whatever the design.
func tenfold(id int) time.Duration {
	return time.Second + time.Duration(moea.NewRNG(7, uint64(id)).Int64N(int64(9*time.Second)))
}

// punctualStore counts the results that reach it later than they were made.
type punctualStore struct {
	memoryStore
	late int
}

func (s *punctualStore) Record(solution moea.Solution) error {
	if solution.Log != time.Now().String() {
		s.late++
	}
	return s.memoryStore.Record(solution)
}

func TestAsyncKeepsWorkersBusyAndStoresAtOnce(t *testing.T) {
	const workers, budget = 64, 1500
	// In 2 s, the workers use up over twice the usual batch.
	for _, breeding := range []time.Duration{time.Millisecond, 100 * time.Millisecond, 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			store, mostPending := &punctualStore{}, 0
			config := textbook(20, budget)
			config.Batch, config.Store = 10, store
			config.Operator = pondering{breeding, func(g *moea.Generation) { mostPending = max(mostPending, len(g.Pending())) }}
			var running atomic.Int64
			start := time.Now()
			archive, stop := finish(t, config, evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
				if running.Add(1) > workers {
					t.Error("too many calls at once")
				}
				defer running.Add(-1)
				time.Sleep(tenfold(trial.ID))
				outcome, err := moea.Func(bowls).Evaluate(ctx, trial)
				outcome.Log = time.Now().String()
				return outcome, err
			}), moea.RunOptions{Workers: workers, Async: true})

			var busy time.Duration
			designs := map[moea.DesignKey]bool{}
			for _, s := range archive.Solutions() {
				busy, designs[moea.KeyOf(s.X)] = busy+s.Duration, true
			}
			use := float64(busy) / float64(workers*time.Since(start))
			t.Logf("breeding in %v: utilisation %.3f, at most %d pending", breeding, use, mostPending)
			if use < 0.9 || store.late > 0 || len(designs) != budget || len(store.solutions) != budget || stop != runner.BudgetSpent {
				t.Errorf("utilisation %.2f, %d stored late, %d designs, %d stored; %s", use, store.late, len(designs), len(store.solutions), stop)
			}
			// Operators see what is running, and quick breeding is not done ahead.
			if mostPending < workers-1 || breeding == time.Millisecond && mostPending > workers+2 {
				t.Errorf("at most %d designs were pending", mostPending)
			}
		})
	}
}

func TestAsyncResumesAfterACrashAtAnyWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := moea.RunOptions{Workers: 4, Async: true}
		for writes := 1; writes < 30; writes++ {
			store, config := &memoryStore{crashAfter: writes}, textbook(4, 30)
			config.Store, config.Operator = store, pondering{5 * time.Second, func(*moea.Generation) {}}
			if _, err := newEngine(t, config).Run(t.Context(), moea.Func(slow), options); err == nil {
				t.Fatal("the store's failure went unreported")
			}
			store.crashAfter = 0
			archive, _ := finish(t, config, moea.Func(slow), options)
			if all := archive.Solutions(); len(all) != 30 || all[29].ID != 30 || len(store.solutions) != 30 {
				t.Fatalf("after %d writes: %d evaluations, %d stored", writes, len(all), len(store.solutions))
			}
		}
	})
}

func TestAsyncEndsAFiniteSpaceWithItsRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := textbook(4, 100)
		config.Problem.Variables, config.Retries = []moea.Variable{moea.Int("a", 0, 11)}, 1
		archive, stop := finish(t, config, evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
			if time.Sleep(tenfold(trial.ID)); trial.X[0] < 3 && trial.Retry == 0 {
				return moea.Outcome{}, errCrash
			}
			return moea.Func(bowls).Evaluate(ctx, trial)
		}), moea.RunOptions{Workers: 8, Async: true})
		if got := []any{archive.Calls(), len(archive.Points()), stop}; !reflect.DeepEqual(got, []any{15, 12, runner.SpaceExhausted}) {
			t.Errorf("calls, results and reason: %v", got)
		}
	})
}
