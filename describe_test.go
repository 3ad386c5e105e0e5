package paretogen_test

import (
	"context"
	"math"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

func optimized(t *testing.T, problem moea.Problem, budget int, f func(x []float64) (f, g []float64)) *paretogen.Result {
	t.Helper()
	result, err := paretogen.Optimize(t.Context(), problem, moea.Func(func(_ context.Context, x []float64) ([]float64, []float64, error) {
		objectives, constraints := f(x)
		return objectives, constraints, nil
	}), paretogen.Options{Budget: budget, Seed: 1})
	if err != nil || len(result.Notes) > 0 {
		t.Fatal(err, result)
	}
	return result
}

func TestOneObjectiveEndsOnItsConstraint(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("a", 0.1, 3), moea.Real("b", 0.1, 3)},
		Objectives: []moea.Objective{moea.Minimize("sum")}, Constraints: []moea.Constraint{moea.AtLeast("product", 1)},
	}
	result := optimized(t, problem, 35, func(x []float64) (f, g []float64) { return []float64{x[0] + 2*x[1]}, []float64{x[0] * x[1]} })
	if best := result.Front()[0].F[0]; best > 1.01*math.Sqrt(8) {
		t.Errorf("the best is %v, and could be %v", best, math.Sqrt(8))
	}
	a, err := result.Query(t.Context(), inverse.Query{AtMost: map[string]float64{"a": 1.2}})
	if want := 1.2 + 2/1.2; err != nil || a.X[0] > 1.2 || a.F[0] > 1.04*want || a.X[0]*a.X[1] < 0.999 {
		t.Errorf("within a limit on a variable, got %+v and %v, want %v", a, err, want)
	}
}

func TestTargetsFormulasCataloguesAndConditions(t *testing.T) {
	variables := []moea.Variable{moea.Catalogue("pipe", 40, 15, 25, 20), moea.Real("dose", 0, 1), moea.Choice("coat", "none", "paint"), moea.Real("depth", 0.5, 2)}
	var err error
	if variables[3].When, err = moea.Among(variables, "coat", "paint"); err != nil {
		t.Fatal(err)
	}
	cost := func(x, outputs []float64) float64 { return x[0] + 10*outputs[0] + x[2]*x[3] }
	problem := moea.Problem{
		Variables: variables, Objectives: []moea.Objective{moea.Target("ph", 7), moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.Output("power")}, Formulas: []moea.Formula{moea.Derive("cost", cost, "power")},
	}
	truth := func(x []float64) (f, g []float64) {
		return []float64{4 + 4*x[1] + x[0]/40, math.NaN()}, []float64{x[1] * x[1]}
	}
	result := optimized(t, problem, 40, truth)
	nearest := math.Inf(1)
	for _, s := range result.Archive.Solutions() {
		if s.Status != moea.OK || variables[0].Check(s.X[0]) != nil || s.X[2] == 0 && s.X[3] != 0.5 || s.F[1] != cost(s.X, s.G) {
			t.Fatalf("%+v", s)
		}
		nearest = min(nearest, math.Abs(s.F[0]-7))
	}
	if front := result.Front(); nearest > 0.02 || math.Abs(front[0].F[0]-7) != nearest {
		t.Errorf("the nearest is %v from the target, and the front starts with %v", nearest, front[0].F)
	}
	x := []float64{20, 0.3, 1, 1.25}
	a, err := result.Predict(t.Context(), x, inverse.Query{AtMost: map[string]float64{"ph": 6.5}})
	if f, _ := truth(x); err != nil || math.Abs(a.F[0]-f[0]) > 0.05 || math.Abs(a.F[1]-cost(x, a.G)) > 1e-9 || len(a.G) != 1 || a.PFeasible < 0.9 {
		t.Errorf("got %+v and %v, want ph %v", a, err, f[0])
	}
}

// The rows that are whole all lie at one end, so only the others show the wave.
func TestRowsThatLackAnOutputOrAreExcludedStillTeach(t *testing.T) {
	wave := func(x []float64) float64 { return math.Sin(6*x[0]) + x[1] }
	for name, row := range map[string]func(x []float64) moea.KnownDesign{
		"lacking": func(x []float64) moea.KnownDesign { return moea.KnownDesign{X: x, F: []float64{wave(x), math.NaN()}} },
		"fixed since": func(x []float64) moea.KnownDesign {
			x[1] = math.Mod(37*x[0], 2)
			return moea.KnownDesign{X: x, F: []float64{wave(x), x[0]}}
		},
	} {
		problem := moea.Problem{Variables: []moea.Variable{moea.Real("a", 0, 1), moea.Real("b", 1, 1)}, Objectives: []moea.Objective{moea.Minimize("wave"), moea.Minimize("other")}}
		var start []moea.KnownDesign
		for h := range 40 {
			x := []float64{float64(h) / 39, 1}
			if start = append(start, moea.KnownDesign{X: x, F: []float64{wave(x), x[0]}}); h > 4 {
				start[h] = row(x)
			}
		}
		engine, err := paretogen.NewEngine(problem, paretogen.Options{Start: start})
		if err != nil {
			t.Fatal(err)
		}
		x := []float64{0.77, 1}
		if a, err := paretogen.NewResult(engine.Archive(), 1).Predict(t.Context(), x, inverse.Query{}); err != nil || math.Abs(a.F[0]-wave(x)) > 0.05 {
			t.Errorf("%s: got %v and %v, want %v", name, a.F, err, wave(x))
		}
	}
}

// With a within 0.1 of its design, the share of parts with a + b under a limit is known exactly.
func TestToleranceGivesTheYieldAndAsksForAMargin(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("a", 0, 2), moea.Real("b", 0, 1)},
		Objectives: []moea.Objective{moea.Maximize("gain")}, Constraints: []moea.Constraint{moea.AtMost("load", 1.5)},
	}
	result := optimized(t, problem, 25, func(x []float64) (f, g []float64) {
		return []float64{x[0] + math.Sqrt(x[1]+0.1)}, []float64{x[0] + x[1]}
	})
	if penalties := surrogate.Screen(result.Archive).Penalties; len(penalties) > 0 {
		t.Errorf("%d results beyond the limit that the search ended on are taken for penalties", len(penalties))
	}
	yield := func(x []float64) float64 { return min(max((1.5-x[0]-x[1]+0.1)/0.2, 0), 1) }
	q := inverse.Query{Tolerance: map[string]inverse.Tolerance{"a": {Size: 0.1}}}
	for _, x := range [][]float64{{1.3, 0.15}, {1.3, 0.26}, {0.5, 0.5}} {
		if a, err := result.Predict(t.Context(), x, q); err != nil || math.Abs(a.PWithin-yield(x)) > 0.03 {
			t.Errorf("%v: got %v and %v, want %v", x, a.PWithin, err, yield(x))
		}
	}
	if a, err := result.Query(t.Context(), q); err != nil || a.PWithin < 0.9 || yield(a.X) < 0.88 || a.X[0]+a.X[1] < 1.38 {
		t.Errorf("got %+v and %v, with a yield of %v", a, err, yield(a.X))
	}
}
