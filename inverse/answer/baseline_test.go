package answer_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

func TestNoWorseThanLimitsEachObjectiveInItsOwnDirection(t *testing.T) {
	wind := moea.Real("wind", 0, 1)
	wind.Given = true
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1), wind},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Maximize("lift"), moea.Target("trim", 1)},
		Baseline:   map[string]float64{"x": 0.5, "y": 0.25},
	}
	truth := func(x []float64) []float64 { return []float64{x[0] + 2*(1-x[1]), x[0] + x[2], 2 * x[1]} }
	space := moea.NewSpace(problem)
	var solutions []moea.Solution
	for i, u := range append(space.LatinHypercube(40, moea.NewRNG(1, 1)), problem.BaselineDesign()) {
		x := space.Decode(u)
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: i + 1, X: x}, Outcome: moea.Outcome{F: truth(x)}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	advisor, err := answer.NewAdvisor(t.Context(), archive, inverse.AdvisorOptions{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.01 }
	for speed, source := range map[float64]inverse.Source{0.5: inverse.Evaluated, 0.9: inverse.Predicted} {
		q := inverse.Query{Best: "cost", NoWorseThan: problem.BaselineDesign(), AtMost: map[string]float64{"trim": 1.2}, Given: map[string]float64{"wind": speed}}
		resolved, err := advisor.Resolve(q)
		if err != nil || !maps.EqualFunc(resolved.AtLeast, map[string]float64{"lift": 0.5 + speed, "trim": 0.5}, near) || !maps.Equal(resolved.AtMost, q.AtMost) {
			t.Errorf("in a wind of %v, the limits are %v and %v (%v)", speed, resolved.AtLeast, resolved.AtMost, err)
		}
		got, err := advisor.Answer(t.Context(), q)
		if err != nil {
			t.Fatal(err)
		}
		if f := truth(got.X); f[0] > 1.4 || f[1] < 0.49+speed || f[2] > 1.21 {
			t.Errorf("in a wind of %v, the answer truly has %v", speed, f)
		}
		if got.Baseline.Source != source || !near(got.Baseline.F[1], 0.5+speed) {
			t.Errorf("in a wind of %v, the baseline is %v", speed, got.Baseline)
		}
	}
}

// tradeOff returns 30 results of a problem whose front is y = 0.3.
func tradeOff(t *testing.T) (*moea.Archive, func(x []float64) []float64) {
	t.Helper()
	truth := func(x []float64) []float64 {
		off := 4 * (x[1] - 0.3) * (x[1] - 0.3)
		return []float64{x[0] + off, math.Exp(-3*x[0]) + off}
	}
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Minimize("loss")},
	}
	var solutions []moea.Solution
	for i, x := range moea.NewSpace(problem).LatinHypercube(30, moea.NewRNG(1, 1)) {
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: i + 1, X: x}, Outcome: moea.Outcome{F: truth(x)}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return archive, truth
}

func TestADesignThatNoneBeatsIsItsOwnAnswerThoughItIsOnlyPredicted(t *testing.T) {
	archive, truth := tradeOff(t)
	advisor, err := answer.NewAdvisor(t.Context(), archive, inverse.AdvisorOptions{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, design := range [][]float64{{0.2, 0.3}, {0.5, 0.3}, {0.8, 0.3}} {
		got, err := advisor.Answer(t.Context(), inverse.Query{Best: "cost", NoWorseThan: design})
		if err != nil || truth(got.X)[0] > truth(design)[0] {
			t.Errorf("%v costs %v, and the answer %v costs %v (%v)", design, truth(design)[0], got.X, truth(got.X)[0], err)
		}
	}
}

func TestAnswersKeepTheirLimitsOnceTheyAreRounded(t *testing.T) {
	archive, truth := tradeOff(t)
	round := func(x []float64) []float64 { return []float64{math.Round(50*x[0]) / 50, math.Round(50*x[1]) / 50} }
	advisor, err := answer.NewAdvisor(t.Context(), archive, inverse.AdvisorOptions{Seed: 1, Round: round})
	if err != nil {
		t.Fatal(err)
	}
	for limit := 0.15; limit < 0.8; limit += 0.05 {
		got, err := advisor.Answer(t.Context(), inverse.Query{Best: "cost", AtMost: map[string]float64{"loss": limit}})
		if err != nil || got.Source == inverse.Predicted && !slices.Equal(got.X, round(got.X)) {
			t.Fatalf("the answer is %v (%v)", got.X, err)
		}
		least := -math.Log(limit) / 3
		if f := truth(got.X); f[1] > limit || f[0] > least+0.05 {
			t.Errorf("for a loss of %.2f the least cost is %.3f, and the answer has %v", limit, least, f)
		}
	}
}
