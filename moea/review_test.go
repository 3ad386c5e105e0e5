package moea_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// counting fails the calls for which fault returns an error, and counts them all.
func counting(calls *atomic.Int64, fault func(call int, x []float64) error) moea.Func {
	return func(ctx context.Context, x []float64) (f, g []float64, err error) {
		if err := fault(int(calls.Add(1)), x); err != nil {
			return nil, nil, err
		}
		return bowls(ctx, x)
	}
}

// wantWhole checks that a run spent its budget on successes alone, under IDs without gaps.
func wantWhole(t *testing.T, archive *moea.Archive, budget int) {
	t.Helper()
	all := archive.Solutions()
	if len(all) != budget || len(archive.Points()) != budget || all[len(all)-1].ID != budget {
		t.Errorf("%d evaluations, %d successful, the last with ID %d; want %d of each", len(all), len(archive.Points()), all[len(all)-1].ID, budget)
	}
}

var everyWay = []moea.RunOptions{{}, {Workers: 4}, {Async: true}, {Workers: 4, Async: true}}

func TestSetUpThatBreaksStopsTheRunAndCostsNothing(t *testing.T) {
	for _, options := range everyWay {
		for _, budget := range []int{38, 200} {
			config := textbook(10, budget)
			config.Store = &memoryStore{}
			var calls atomic.Int64
			_, err := newEngine(t, config).Run(t.Context(), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
				if calls.Add(1); trial.ID > 30 {
					return moea.Outcome{}, fmt.Errorf("licence checkout failed at %d", trial.ID)
				}
				return moea.Func(bowls).Evaluate(ctx, trial)
			}), options)
			if _, stopped := errors.AsType[*moea.AllFailedError](err); !stopped || !strings.Contains(err.Error(), "licence") || calls.Load() > 100 {
				t.Fatalf("%+v, budget %d: %v after %d calls", options, budget, err, calls.Load())
			}
			archive, _ := finish(t, config, moea.Func(bowls), options)
			wantWhole(t, archive, budget)
		}
	}
}

func TestSetUpThatMendsItselfCostsNothing(t *testing.T) {
	for _, last := range []int{37, 40} { // within a batch, and up to its end
		var calls atomic.Int64
		archive, _ := finish(t, textbook(10, 80), counting(&calls, func(call int, _ []float64) error {
			if call > 30 && call <= last {
				return errors.New("no licence")
			}
			return nil
		}), moea.RunOptions{})
		wantWhole(t, archive, 80)
	}
}

func TestBrokenSetUpIsFoundAmongFailuresThatReadTheSame(t *testing.T) {
	config := textbook(10, 300)
	config.Store = &memoryStore{}
	var calls atomic.Int64
	fault := func(from int) func(int, []float64) error {
		return func(call int, x []float64) error {
			if call > from || x[0] > 0.8 {
				return errors.New("exit status 1")
			}
			return nil
		}
	}
	if _, err := newEngine(t, config).Run(t.Context(), counting(&calls, fault(40)), moea.RunOptions{}); err == nil || calls.Load() > 70 {
		t.Fatalf("%v after %d calls", err, calls.Load())
	}
	archive, _ := finish(t, config, counting(&calls, fault(1000)), moea.RunOptions{})
	for _, s := range archive.Solutions() {
		if (s.Status != moea.OK) != (s.X[0] > 0.8) {
			t.Errorf("evaluation %d at %v is %s", s.ID, s.X, s.Status)
		}
	}
}

// blind proposes designs in the failing region in some batches, as a search does that has not learned of it yet.
var blind = moea.OperatorFunc(func(g *moea.Generation, _ []moea.Member, n int) (children []moea.Candidate, _ error) {
	for _, u := range g.Space.LatinHypercube(n, g.RNG) {
		if u[0] *= 0.9; g.Archive.Len() >= 30 && g.Archive.Len() < 60 {
			u[0] = 0.95 + u[0]/20
		}
		children = append(children, moea.Candidate{U: u, Operator: "blind"})
	}
	return children, nil
})

func holed(_ int, x []float64) error {
	if x[0] > 0.95 {
		return errors.New("no mesh")
	}
	return nil
}

func TestFailingRegionNeverStopsTheRunAndEveryCallCounts(t *testing.T) {
	// Calls take time on a simulated clock. Otherwise some workers may not be scheduled until the run is nearly over.
	slowlyHoled := func(call int, x []float64) error {
		time.Sleep(time.Second)
		return holed(call, x)
	}
	for _, options := range everyWay {
		synctest.Test(t, func(t *testing.T) {
			config := textbook(10, 100)
			config.Operator = blind
			var calls atomic.Int64
			archive, stop := finish(t, config, counting(&calls, slowlyHoled), options)
			tests := slices.DeleteFunc(archive.Solutions(), func(s moea.Solution) bool { return s.Operator == "blind" || s.Operator == moea.InitialOperator })
			if stop != runner.BudgetSpent || calls.Load() != 100 || archive.Calls() != 100 || len(tests) == 0 || len(tests) > 6 {
				t.Errorf("%+v: stop %q after %d calls, %d charged, %d of them tests", options, stop, calls.Load(), archive.Calls(), len(tests))
			}
		})
	}
}

func TestTestsOfAStreakAreTheSameAfterACrash(t *testing.T) {
	config := textbook(10, 80)
	config.Operator = blind
	evaluator := counting(new(atomic.Int64), holed)
	want, _ := finish(t, config, evaluator, moea.RunOptions{})
	for writes := 1; writes < 95; writes++ {
		store := &memoryStore{crashAfter: writes}
		config.Store = store
		_, _ = newEngine(t, config).Run(t.Context(), evaluator, moea.RunOptions{Workers: 3})
		store.crashAfter = 0
		if got, _ := finish(t, config, evaluator, moea.RunOptions{}); !reflect.DeepEqual(history(got), history(want)) {
			t.Errorf("a crash after %d writes changed the run", writes)
		}
	}
}

func TestInterruptedCallIsRepeatedUnlessItsDesignAlwaysIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := map[int]int{}
		archive, _ := finish(t, textbook(10, 20), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
			if tries[trial.ID]++; trial.ID == 4 && tries[4] == 1 || trial.ID == 7 {
				return moea.Outcome{}, fmt.Errorf("%w: killed", moea.ErrInterrupted)
			}
			return moea.Func(bowls).Evaluate(ctx, trial)
		}), moea.RunOptions{})
		if hungry, _ := archive.Solution(7); len(archive.Points()) != 19 || hungry.Status != moea.Failed || tries[4] != 2 || tries[7] != 3 {
			t.Errorf("%d results; evaluation 7 is %s; tries %v", len(archive.Points()), hungry.Status, tries)
		}
	})
}

func TestFailuresAroundASignalAreRepeated(t *testing.T) {
	for _, lead := range []time.Duration{-time.Millisecond, time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			config := textbook(8, 24)
			config.Store = &memoryStore{}
			drain, signalled := make(chan struct{}), time.Now().Add(90*time.Second)
			time.AfterFunc(time.Until(signalled)+lead, func() { close(drain) })
			finish(t, config, moea.Func(func(ctx context.Context, x []float64) (f, g []float64, err error) {
				if wait := time.Until(signalled); wait > 0 && wait < time.Minute {
					time.Sleep(wait)
					return nil, nil, errors.New("exit status 1")
				}
				time.Sleep(time.Minute)
				return bowls(ctx, x)
			}), moea.RunOptions{Workers: 4, Drain: drain})
			archive, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
			wantWhole(t, archive, 24)
		})
	}
}

func TestResultInDoubtIsEvaluatedAgain(t *testing.T) {
	config := textbook(4, 12)
	config.Store = &memoryStore{}
	engine := newEngine(t, config)
	_, err := engine.Run(t.Context(), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
		switch trial.ID {
		case 6:
			return moea.Outcome{F: []float64{-1, -1}}, nil
		case 7:
			return moea.Outcome{}, &runner.DoubtError{ID: 6, Reason: "two answers"}
		}
		return moea.Func(bowls).Evaluate(ctx, trial)
	}), moea.RunOptions{})
	if !errors.Is(err, moea.ErrAbort) || engine.Archive().Calls() != 5 {
		t.Fatalf("%v with %d calls charged", err, engine.Archive().Calls())
	}
	got, _ := finish(t, config, moea.Func(bowls), moea.RunOptions{})
	if want, _ := finish(t, textbook(4, 12), moea.Func(bowls), moea.RunOptions{}); !reflect.DeepEqual(history(got), history(want)) {
		t.Error("the doubt changed the run")
	}
}

func TestCallersCannotWriteToTheArchive(t *testing.T) {
	scribble := func(solutions ...moea.Solution) {
		for _, s := range solutions {
			clear(s.X)
			clear(s.F)
			clear(s.Extra)
		}
	}
	run := func(scribble func(...moea.Solution)) []moea.Solution {
		config := textbook(4, 16)
		config.Observer = func(e moea.Event) { scribble(e.Solution) }
		engine := newEngine(t, config)
		for range 2 {
			trials, _ := engine.Ask(t.Context(), 4)
			for _, trial := range trials {
				outcome, _ := moea.Func(bowls).Evaluate(t.Context(), trial)
				outcome.Extra = map[string]json.RawMessage{"n": []byte("1")}
				scribble(moea.Solution{Trial: trial}, moea.Solution{Trial: engine.Pending()[0]})
				told, _ := engine.Tell(trial.ID, moea.Report{Outcome: outcome})
				scribble(told, moea.Solution{Trial: trial, Outcome: outcome})
			}
			first, _ := engine.Archive().Solution(1)
			scribble(slices.Concat(engine.Archive().Front(), engine.Archive().Solutions(), engine.Archive().LeastViolating(3), []moea.Solution{first})...)
		}
		if _, err := engine.Run(t.Context(), evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
			defer scribble(moea.Solution{Trial: trial})
			return moea.Func(bowls).Evaluate(ctx, trial)
		}), moea.RunOptions{}); err != nil {
			t.Fatal(err)
		}
		return history(engine.Archive())
	}
	if !reflect.DeepEqual(run(scribble), run(func(...moea.Solution) {})) {
		t.Error("writing to what the engine gave changed the run")
	}
}
