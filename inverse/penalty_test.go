package inverse_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestOnlyPenaltiesAreSetApart(t *testing.T) {
	inside := func(x []float64) bool { return x[1] > 0.8 }
	for name, c := range map[string]struct {
		spoil   func(x, f, g []float64)
		penalty bool
	}{
		"in every output":         {func(_, f, g []float64) { f[0], f[1], g[0] = math.MaxFloat64, 1e30, 999 }, true},
		"in a constraint":         {func(_, _, g []float64) { g[0] = 1e6 }, true},
		"a plateau nearby":        {func(_, f, _ []float64) { f[0], f[1] = 10, 10 }, false},
		"large but real":          {func(x, f, _ []float64) { f[0], f[1] = 1e9*x[1], 1e9*x[1] }, false},
		"far on the good side":    {func(_, f, _ []float64) { f[1] = -1e6 }, false},
		"the price of an extreme": {func(_, f, _ []float64) { f[0], f[1] = f[0]-2, 1e6 }, false},
	} {
		points := evaluateAll(t, bowl, func(x []float64) (f, g []float64) {
			if f, g = bowlValues(x); inside(x) {
				c.spoil(x, f, g)
			}
			return f, g
		}, scattered(bowl, 40)).Points()
		want := slices.DeleteFunc(slices.Clone(points), func(p *moea.Point) bool { return !c.penalty || !inside(p.U) })
		if sound, penalized := inverse.SplitPenalized(points); !slices.Equal(penalized, want) || len(sound)+len(want) != len(points) {
			t.Errorf("%s: %d sound and %d penalised, want %d penalised", name, len(sound), len(penalized), len(want))
		}
	}
}

func TestPenaltiesDoNotSpoilAnswers(t *testing.T) {
	t.Parallel()
	archive := evaluateAll(t, bowl, func(x []float64) (f, g []float64) {
		if x[1] > 0.8 {
			return []float64{1e30, 1e30}, []float64{1e30}
		}
		return bowlValues(x)
	}, scattered(bowl, 60))
	answer := ask(t, advise(t, archive, inverse.AdvisorOptions{}), nearQuery(bowl, 0.4, 0.36))
	if f, _ := bowlValues(answer.X); math.Hypot(f[0]-0.4, f[1]-0.36) > 0.002 {
		t.Errorf("the answer %+v gives %v", answer, f)
	}
}
