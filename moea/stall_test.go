package moea_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/moea/runner"
)

func TestWallTimeLetsRunningCallsFinish(t *testing.T) {
	for _, async := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			archive, stop := finish(t, textbook(8, 1000), moea.Func(func(ctx context.Context, x []float64) (f, g []float64, err error) {
				time.Sleep(time.Minute)
				return bowls(ctx, x)
			}), moea.RunOptions{Workers: 2, Async: async, Stop: moea.Stop{After: 270 * time.Second}})
			if stop != runner.TimeUp || len(archive.Points()) != 10 {
				t.Errorf("%d results; %s", len(archive.Points()), stop)
			}
		})
	}
}

var stallAfter200 = moea.RunOptions{Stop: moea.Stop{Stalled: 200}}

func TestStallComesOnlyWhenLittleIsLeftToGain(t *testing.T) {
	for name, size := range map[string]problems.Size{"zdt1": {Variables: 6}, "dtlz2": {Variables: 12, Objectives: 8}} {
		benchmark, err := problems.New(name, size)
		if err != nil {
			t.Fatal(err)
		}
		config := textbook(40, 30_000)
		config.Problem = benchmark.Problem
		archive, stop := finish(t, config, benchmark, stallAfter200)
		front, points := benchmark.Front(100), moea.Objectives(archive.Points())
		first, last := indicator.IGDPlus(points[:40], front), indicator.IGDPlus(points, front)
		recent := indicator.IGDPlus(points[:len(points)-200], front) - last
		t.Logf("%s: %d calls, IGD+ from %.4f to %.4f, by %.4f in the last 200", name, len(points), first, last, recent)
		if stop != runner.Stalled || last > first/2 || recent > 0.02*(first-last) {
			t.Errorf("%s: %s", name, stop)
		}
	}
}

func TestStallIgnoresUnitsAndRestarts(t *testing.T) {
	want, _ := finish(t, textbook(20, 10_000), moea.Func(bowls), stallAfter200)
	config := textbook(20, want.Calls()-7)
	config.Store = &memoryStore{}
	finish(t, config, moea.Func(bowls), stallAfter200)
	config.Budget = 10_000
	for range 2 {
		if got, stop := finish(t, config, moea.Func(bowls), stallAfter200); stop != runner.Stalled || !reflect.DeepEqual(history(got), history(want)) {
			t.Errorf("resumed: %d calls, want %d; %s", got.Calls(), want.Calls(), stop)
		}
	}

	// The results follow the ID alone, so that only the stall rule sees the units.
	calls := func(scale, shift float64) int {
		archive, _ := finish(t, textbook(20, 10_000), evaluatorFunc(func(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
			s, _ := want.Solution(min(trial.ID, want.Calls()))
			return moea.Outcome{F: []float64{s.F[0]*scale + shift, s.F[1] / scale}}, nil
		}), stallAfter200)
		return archive.Calls()
	}
	if got := calls(1e6, 1e9); got != want.Calls() {
		t.Errorf("in other units the run stalls after %d calls, not %d", got, want.Calls())
	}
}

func TestStallFollowsTheViolationWhileNothingIsFeasible(t *testing.T) {
	for _, async := range []bool{false, true} {
		config := textbook(10, 5000)
		config.Problem.Constraints = []moea.Constraint{moea.AtMost("load", 0)}
		archive, stop := finish(t, config, evaluatorFunc(func(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
			return moea.Outcome{F: []float64{1, 1}, G: []float64{math.Pow(0.99, float64(min(trial.ID, 300)))}}, nil
		}), moea.RunOptions{Async: async, Stop: moea.Stop{Stalled: 50}})
		if got := fmt.Sprint(archive.Calls(), " ", stop); got != "350 "+string(runner.Stalled) {
			t.Errorf("got %s", got)
		}
	}
}

func TestOnlyCompleteDesignsCountTowardsAStall(t *testing.T) {
	archive, err := moea.NewArchive(stagedProblem())
	if err != nil {
		t.Fatal(err)
	}
	call := func(x, load, size float64) {
		t.Helper()
		trial := moea.Trial{ID: archive.Len() + 1, X: []float64{x, load, size}, Operator: "sbx"}
		outcome := moea.Outcome{F: []float64{1 - x, x, 5 + x}, G: []float64{5, 5}} // a greater x is worse in every way
		if err := archive.Add(moea.Solution{Trial: trial, Status: moea.OK, Outcome: outcome}); err != nil {
			t.Fatal(err)
		}
	}
	complete := func(x float64) {
		for load := 1.0; load <= 3; load++ {
			call(x, load, 0.1)
		}
	}
	complete(0.1)
	before := archive.Quiet()
	for _, x := range []float64{0.2, 0.3, 0.4} {
		call(x, 1, 0.5)
		call(x, 1, 0.1)
	}
	if quiet := archive.Quiet() - before; quiet != 0 {
		t.Errorf("%d calls of unfinished designs count as quiet", quiet)
	}
	complete(0.5)
	if quiet := archive.Quiet() - before; quiet != 1 {
		t.Errorf("a complete design that gains nothing counts %d times", quiet)
	}
}
