package answer_test

import (
	"maps"
	"math"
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
