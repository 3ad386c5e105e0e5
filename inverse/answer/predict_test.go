package answer_test

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// fewCalls returns an archive with a call at each x. With levels, all of them are coarse.
func fewCalls(t *testing.T, levels bool, xs ...float64) *moea.Archive {
	t.Helper()
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1)},
		Objectives: []moea.Objective{moea.Minimize("a"), moea.Minimize("b")},
	}
	var context []float64
	if levels {
		problem.Variables = append(problem.Variables, moea.Fidelity("mesh", moea.Level{Value: 10, Cost: 1}, moea.Level{Value: 40, Cost: 8}))
		context = []float64{10}
	}
	var calls []moea.Solution
	for i, x := range xs {
		trial := moea.Trial{ID: i + 1, X: append([]float64{x}, context...)}
		calls = append(calls, moea.Solution{Trial: trial, Status: moea.OK, Outcome: moea.Outcome{F: []float64{x * x, 1 - x}}})
	}
	archive, err := moea.NewArchive(problem, calls...)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestASingleResultPredictsNoOther(t *testing.T) {
	advisor, err := answer.NewAdvisor(t.Context(), fewCalls(t, false, 0.5), inverse.AdvisorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if own, err := advisor.Predict([]float64{0.5}, inverse.Query{}); err != nil || own.Source != inverse.Evaluated || own.F[0] != 0.25 {
		t.Errorf("its own design gets %+v, %v", own, err)
	}
	if other, err := advisor.Predict([]float64{0.9}, inverse.Query{}); err == nil || !strings.Contains(err.Error(), "a single result") {
		t.Errorf("another design gets %+v, %v", other, err)
	}
	if _, err := answer.NewAdvisor(t.Context(), fewCalls(t, true, 0.5), inverse.AdvisorOptions{}); err == nil || !strings.Contains(err.Error(), "a single result") {
		t.Errorf("one coarse call gives %v", err)
	}
}

func TestAPredictionFromCoarseCallsAloneSaysSo(t *testing.T) {
	advisor, err := answer.NewAdvisor(t.Context(), fewCalls(t, true, 0.2, 0.4, 0.6, 0.8), inverse.AdvisorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := advisor.Predict([]float64{0.4}, inverse.Query{})
	if err != nil || got.X[0] != 0.4 || got.Source != inverse.Predicted || got.FSD[0] <= 0 || !strings.Contains(got.Note, "coarser ones alone") {
		t.Errorf("a design that was called coarsely gets %+v, %v", got, err)
	}
}
