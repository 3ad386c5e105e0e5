package paretogen_test

import (
	"context"
	"errors"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

func TestFewCallsFailOnceTheRegionIsLearned(t *testing.T) {
	if !*full {
		t.Skip("package operators has the quick form; this one needs -full")
	}
	const seeds, learning, budget = 11, 60, 200
	b := shifted(t, "dtlz2", 6)
	// Each region is a third of the box, and covers a part of the front.
	for name, fails := range map[string]func(x []float64) bool{
		"a slab":   func(x []float64) bool { return x[0] < 1.0/3 },
		"a corner": func(x []float64) bool { return x[0]+x[1] > 1.1835 },
	} {
		holed := moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
			if fails(x) {
				return nil, nil, errors.New("the mesh collapsed")
			}
			f, g = b.Values(x)
			return f, g, nil
		})
		total, most := 0, 0
		for seed := range uint64(seeds) {
			failed := 0
			for _, s := range optimize(t, b.Problem, holed, paretogen.Options{Budget: budget, Seed: seed + 1}).Archive.Solutions()[learning:] {
				if s.Status != moea.OK {
					failed++
				}
			}
			total, most = total+failed, max(most, failed)
		}
		share := float64(total) / seeds / (budget - learning)
		t.Logf("%s: %.1f%% of the later calls fail, and %.1f%% with the worst seed", name, 100*share, 100*float64(most)/(budget-learning))
		if share >= 0.15 {
			t.Errorf("%s: 15%% or more fail", name)
		}
	}
}
