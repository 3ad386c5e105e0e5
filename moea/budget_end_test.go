package moea_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

// lured proposes only designs that fail once its third batch is due, as a focus on a failing region does.
var lured = moea.OperatorFunc(func(g *moea.Generation, _ []moea.Member, n int) (children []moea.Candidate, _ error) {
	for _, u := range g.Space.LatinHypercube(n, g.RNG) {
		if u[0] *= 0.9; g.Archive.Len() >= 30 {
			u[0] = 1.5 - u[0]/2
		}
		children = append(children, moea.Candidate{U: u, Operator: "lured"})
	}
	return children, nil
})

func atTheBound(_ int, x []float64) error {
	if x[0] == 1 {
		return errors.New("no mesh")
	}
	return nil
}

func TestAStreakAtTheBudgetsEndIsTestedOnce(t *testing.T) {
	for _, options := range append(everyWay, moea.RunOptions{Workers: 8}) {
		for budget := 33; budget <= 48; budget++ {
			config := textbook(10, budget)
			config.Operator, config.Store = lured, &memoryStore{}
			var calls atomic.Int64
			archive, stop := finish(t, config, counting(&calls, atTheBound), options)
			first := int(calls.Load())
			finish(t, config, counting(&calls, atTheBound), options)
			if stop != runner.BudgetSpent || first > budget+2 || first != archive.Calls() || int(calls.Load()) != first {
				t.Errorf("%+v, budget %d: stop %q after %d calls, %d of them recorded; %d after a rerun", options, budget, stop, first, archive.Calls(), calls.Load())
			}
		}
	}
}

func TestACrashAtTheBudgetsEndCostsOneCall(t *testing.T) {
	for writes := 38; writes < 50; writes++ {
		store := &memoryStore{crashAfter: writes}
		config := textbook(10, 38)
		config.Operator, config.Store = lured, store
		var calls atomic.Int64
		_, _ = newEngine(t, config).Run(t.Context(), counting(&calls, atTheBound), moea.RunOptions{})
		store.crashAfter = 0
		if archive, _ := finish(t, config, counting(&calls, atTheBound), moea.RunOptions{}); archive.Calls() != 40 || calls.Load() > 41 {
			t.Errorf("after a crash at write %d: %d calls, %d of them recorded", writes, calls.Load(), archive.Calls())
		}
	}
}

func TestAnOutageThatEndsWithTheBudgetCostsNothing(t *testing.T) {
	var calls atomic.Int64
	archive, _ := finish(t, textbook(10, 38), counting(&calls, func(call int, _ []float64) error {
		if call > 30 && call <= 38 {
			return errors.New("no licence")
		}
		return nil
	}), moea.RunOptions{})
	if len(archive.Points()) != 38 || archive.Len() != 38 {
		t.Errorf("%d results among %d evaluations, want 38 of each", len(archive.Points()), archive.Len())
	}
}
