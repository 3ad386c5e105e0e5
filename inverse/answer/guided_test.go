package answer_test

import (
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// The evaluated front of scattered designs lies off the set, so a model that has learned only that cannot pass.
func TestModelsOwnDesignsBeatTheEvaluatedFront(t *testing.T) {
	t.Parallel()
	// The set winds along y = 0.5 + 0.3 sin(5x), and a constraint holds z below its best value.
	problem := bowl
	problem.Variables = []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1), moea.Real("z", 0, 1)}
	problem.Constraints = []moea.Constraint{moea.AtMost("load", 0.6)}
	values := func(x []float64) (f, g []float64) {
		return []float64{x[0], (1-x[0])*(1-x[0]) + math.Pow(x[1]-0.5-0.3*math.Sin(5*x[0]), 2) + 0.3*(0.6-x[2])}, []float64{x[2]}
	}
	archive := evaluateAll(t, problem, values, scattered(problem, 100))
	for _, model := range []string{inverse.Auto, "invgp", "dae", "walkpull"} {
		advisor := advise(t, archive, inverse.AdvisorOptions{Model: model})
		var own, nearest float64
		for a := 0.1; a < 0.9; a += 0.037 {
			wish := []float64{a, (1 - a) * (1 - a)}
			x, err := advisor.Design(t.Context(), nearQuery(problem, wish...).Near, nil)
			if err != nil {
				t.Fatal(err)
			}
			f, g := values(x)
			if g[0] > 0.6 {
				t.Errorf("%s: %v breaks the constraint", model, x)
			}
			own += linalg.SqDist(f, wish)
			nearest += linalg.LeastSqDist(moea.Objectives(moea.Best(archive.Points())), wish)
		}
		if gain := math.Sqrt(nearest / own); gain < 10 {
			t.Errorf("%s: its designs are %.1f times as close as the evaluated ones", model, gain)
		}
	}
}

func TestDesignKeepsToTheFront(t *testing.T) {
	t.Parallel()
	advisor := advise(t, ridgeArchives(t)["run"], inverse.AdvisorOptions{})
	for name, c := range map[string]struct{ a, b, least, most float64 }{
		"before its start": {-3, 4, 0, 0.02},
		"past its end":     {1e300, -1e300, 0.98, 1},
		"dominated":        {0.8 + 0.2, 0.2 + 0.2, 0.78, 0.82},
		"in a break":       {0.4, 0.66, 0.3, 0.36},
	} {
		x, err := advisor.Design(t.Context(), byName{"a": c.a, "b": c.b}, nil)
		if err != nil || x[0] < c.least || x[0] > c.most || math.Abs(x[1]-0.3) > 0.05 {
			t.Errorf("%s: got %v, %v", name, x, err)
		}
	}
	for _, near := range []byName{nil, {"a": 0.5}, {"a": 0.5, "c": 0.5}, {"a": 0.5, "b": 0.5, "c": 0.5}, {"a": 0.5, "b": math.NaN()}} {
		if _, err := advisor.Design(t.Context(), near, nil); err == nil || !strings.Contains(err.Error(), `each of the objectives ["a" "b"]`) {
			t.Errorf("%v: %v", near, err)
		}
	}
}

func TestDesignFollowsTheConditions(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1), moea.Condition(moea.Real("load", 1, 2)), moea.Condition(moea.Choice("climate", "dry", "wet"))},
		Objectives: []moea.Objective{moea.Minimize("a"), moea.Maximize("b")},
	}
	best := func(load, climate float64) float64 { return 0.3*load + 0.2*climate }
	objectives := func(x []float64) []float64 {
		return []float64{x[0] * x[2], math.Sqrt(x[0]+0.2) - math.Pow(x[1]-best(x[2], x[3]), 2)}
	}
	single := problem
	single.Objectives = problem.Objectives[1:]
	designs := scattered(problem, 100)
	both := advise(t, evaluateAll(t, problem, func(x []float64) (f, g []float64) { return objectives(x), nil }, designs), inverse.AdvisorOptions{})
	alone := advise(t, evaluateAll(t, single, func(x []float64) (f, g []float64) { return objectives(x)[1:], nil }, designs), inverse.AdvisorOptions{})
	for _, want := range [][]float64{{0.2, best(1.13, 0), 1.13, 0}, {0.5, best(1.5, 1), 1.5, 1}, {0.8, best(1.87, 0), 1.87, 0}} {
		f := objectives(want)
		given := byName{"load": want[2], "climate": want[3]}
		if got, err := both.Design(t.Context(), nearQuery(problem, f...).Near, given); err != nil || linalg.Dist(got, want) > 0.02 || got[2] != want[2] {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
		want[0] = 1
		if got, err := alone.Design(t.Context(), nil, given); err != nil || linalg.Dist(got, want) > 0.02 {
			t.Errorf("with one objective, got %v, %v; want %v", got, err, want)
		}
	}
	if _, err := alone.Design(t.Context(), nil, byName{"load": 1}); err == nil || !strings.Contains(err.Error(), "no value is given for climate") {
		t.Errorf("got %v", err)
	}
}
