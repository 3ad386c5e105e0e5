package surrogate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// sample returns n evaluations of a bowl with a constraint, whose outputs a function may change.
func sample(t *testing.T, n int, change func(x, f, g []float64)) *moea.Archive {
	t.Helper()
	archive, err := moea.NewArchive(moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)},
		Objectives:  []moea.Objective{moea.Minimize("a"), moea.Minimize("b")},
		Constraints: []moea.Constraint{moea.AtMost("load", 5)},
	})
	for h, x := range archive.Space().LatinHypercube(n, moea.NewRNG(1, 1)) {
		f, g := []float64{x[0], (1-x[0])*(1-x[0]) + 2*(x[1]-0.3)*(x[1]-0.3)}, []float64{1 + x[1]}
		if change(x, f, g); err == nil {
			err = archive.Add(moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: moea.Outcome{F: f, G: g}, Status: moea.OK})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestOnlyPenaltiesAreSetApart(t *testing.T) {
	inside := func(x []float64) bool { return x[1] > 0.8 }
	for name, c := range map[string]struct {
		spoil   func(x, f, g []float64)
		penalty bool
	}{
		"in every output":        {func(_, f, g []float64) { f[0], f[1], g[0] = math.MaxFloat64, 1e30, 999 }, true},
		"in a constraint":        {func(_, _, g []float64) { g[0] = 1e6 }, true},
		"a huge one that varies": {func(x, f, _ []float64) { f[1] = 1e30 * x[1] }, true},
		"a charge that varies":   {func(x, f, _ []float64) { f[1] = 1e9 * x[1] }, false},
		"a cap on a leader":      {func(_, f, _ []float64) { f[0], f[1] = f[0]-2, 3600 }, true},
		"a plateau nearby":       {func(_, f, _ []float64) { f[0], f[1] = 5, 5 }, false},
		"a jump":                 {func(_, f, _ []float64) { f[1] += 10 }, false},
		"far on the good side":   {func(_, f, _ []float64) { f[1] = -1e6 }, false},
		"far within a limit":     {func(_, _, g []float64) { g[0] = -1e9 }, false},
	} {
		archive := sample(t, 40, func(x, f, g []float64) {
			if inside(x) {
				c.spoil(x, f, g)
			}
		})
		want := slices.DeleteFunc(slices.Clone(archive.Points()), func(p *moea.Point) bool { return !c.penalty || !inside(p.U) })
		if got := surrogate.Screen(archive); !slices.Equal(got.Penalties, want) || len(got.Sound)+len(want) != archive.Len() {
			t.Errorf("%s: %d sound and %d penalties, want %d penalties", name, len(got.Sound), len(got.Penalties), len(want))
		}
	}
}

func TestModelsAreSparedOutliersThatBuyNothing(t *testing.T) {
	for gain, spared := range map[float64]int{0: 8, 5: 0} {
		archive := sample(t, 40, func(x, f, _ []float64) {
			if x[1] > 0.8 {
				f[0], f[1] = 2-gain, 1e9*x[1]
			}
		})
		s, err := surrogate.Fit(t.Context(), archive, surrogate.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if learned, shown := len(s.Training()), len(surrogate.Screen(archive).Sound); learned != 40-spared || shown != 40 {
			t.Errorf("with a gain of %v, %d results are learned from and %d shown; want %d and 40", gain, learned, shown, 40-spared)
		}
	}
}

func TestValuesOverManyDecadesAreNoPenaltiesAndKeepTheirSign(t *testing.T) {
	rate := func(x []float64) float64 { return math.Pow(10, -12*x[0]-x[1]) }
	archive := sample(t, 30, func(x, f, _ []float64) { f[1] = rate(x) })
	s, err := surrogate.Fit(t.Context(), archive, surrogate.Options{})
	if err != nil || len(s.Screened().Penalties) > 0 {
		t.Fatal(err, s.Screened().Penalties)
	}
	places := archive.Space().LatinHypercube(50, moea.NewRNG(2, 0))
	for q, p := range s.Predict(places) {
		if ratio := p.F[1].At(0) / rate(places[q]); !(ratio > 0.9 && ratio < 1.1) || p.F[1].At(-6) <= 0 {
			t.Errorf("at %v the estimate is %v, at least %v, and the truth %v", places[q], p.F[1].At(0), p.F[1].At(-6), rate(places[q]))
		}
	}
}
