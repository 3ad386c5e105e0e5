package paretogen_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

func roundTrip[T any](t *testing.T, value *T) *T {
	t.Helper()
	text, err := json.Marshal(value)
	back := new(T)
	if err = errors.Join(err, json.Unmarshal(text, back)); err != nil {
		t.Fatal(err)
	}
	return back
}

func TestProblemsAndResultsSurviveJSON(t *testing.T) {
	t.Parallel()
	problem := unitProblem(4, "f1", "f2")
	problem.Variables = append(problem.Variables, paretogen.Choice("coat", "none", "paint"), moea.Catalogue("depth", 1, 2, 5))
	problem.Variables[5].When, _ = moea.Among(problem.Variables, "coat", "paint")
	problem.Constraints = []paretogen.Constraint{paretogen.AtMost("g", 5), paretogen.Between("h", 0, 9), moea.Output("i")}
	if back := roundTrip(t, &problem); !reflect.DeepEqual(*back, problem) {
		t.Errorf("got %+v", back)
	}
	evaluator := evaluatorOf(func(x []float64) (f, g []float64) {
		f, _ = bowl(x[:4])
		return f, []float64{x[1], x[5], 1}
	})
	result, q := optimize(t, problem, evaluator, paretogen.Options{Budget: 25, Seed: 1<<63 + 1}), paretogen.Query{Best: "f2", AtMost: byName{"f1": 0.4}}
	back, answer := roundTrip(t, result), query(t, result, q)
	if !reflect.DeepEqual(back.Archive.Solutions(), result.Archive.Solutions()) || !reflect.DeepEqual(query(t, back, q), *roundTrip(t, &answer)) || back.Stop != result.Stop {
		t.Error("the result that was read back differs")
	}

	rule, _ := formula.Parse("x1 + x2 <= 1", problem.Variables)
	output, _ := formula.ScopeOf(problem).Output("i", "2 * f1")
	problem.Rules, problem.Formulas = []moea.Rule{rule}, []moea.Formula{output}
	if err := formula.SetWhen(problem.Variables, map[string]string{"x4": "x1 > 0.5"}); err != nil {
		t.Fatal(err)
	}
	lost := roundTrip(t, &problem)
	if _, err := paretogen.Optimize(t.Context(), *lost, evaluator, paretogen.Options{Budget: 5}); err == nil || !strings.Contains(err.Error(), "formula.Revive") {
		t.Errorf("a problem without its rules was searched: %v", err)
	}
	if revived, err := formula.Revive(*lost); err != nil || !slices.Equal(revived.Clauses(), problem.Clauses()) || revived.Check([]float64{0.6, 0.6, 0, 0, 0, 1}) == nil {
		t.Errorf("revived as %v, %v", revived.Clauses(), err)
	}
}

func TestMistakesCannotPassInSilence(t *testing.T) {
	t.Parallel()
	problem := unitProblem(4, "f1", "f2")
	result := optimize(t, problem, evaluatorOf(bowl), paretogen.Options{Budget: 16})
	if closest, err := result.Query(t.Context(), paretogen.Query{Best: "f1", AtMost: byName{"f2": -1}}); !errors.Is(err, paretogen.ErrUnmet) || closest.X == nil {
		t.Errorf("an impossible limit gave %+v, %v", closest, err)
	}
	cause := errors.New("no licence")
	broken := paretogen.Func(func(context.Context, []float64) (f, g []float64, _ error) { return nil, nil, cause })
	if _, err := paretogen.Optimize(t.Context(), problem, broken, paretogen.Options{Budget: 30}); !errors.Is(err, cause) {
		t.Errorf("the cause is lost from %v", err)
	}
	for _, c := range []paretogen.Constraint{{Name: "g", Max: 5}, {Name: "g", Min: -5}, {Name: "g", Min: 5}, {Name: "g"}} {
		if problem.Constraints = []paretogen.Constraint{c}; problem.Validate() == nil {
			t.Errorf("%+v was taken", c)
		}
	}
}
