package eamodel_test

import (
	"context"
	"math"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/moea"
)

func TestKnowledgeReachesEveryIsland(t *testing.T) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("f1"), moea.Minimize("f2")}}
	problem.Variables = []moea.Variable{moea.Real("x", 0, 1)}
	good, wrong := map[string]paretogen.Belief{}, map[string]paretogen.Belief{}
	for _, name := range []string{"a", "b", "c", "d"} {
		problem.Variables = append(problem.Variables, moea.Real(name, 0, 1))
		good[name], wrong[name] = paretogen.Belief{Mean: 0.27, SD: 0.06}, paretogen.Belief{Mean: 0.9, SD: 0.02}
	}
	for _, c := range []struct {
		algorithm   paretogen.Algorithm
		generations uint
	}{{paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true}, 6}, {paretogen.Algorithm{Operators: []string{"sbx"}}, 4}} {
		model, err := eamodel.New(problem, paretogen.Options{
			Seed: 1, Algorithm: c.algorithm, Priors: []paretogen.Prior{{Name: "wrong", Beliefs: wrong}, {Name: "good", Beliefs: good}},
			Start: []moea.KnownDesign{{X: []float64{-0.1, 0.3, 0.3, 0.3, 0.3}, F: []float64{-0.1, 1.1}}},
		})
		if err != nil {
			t.Fatal(err)
		}
		ga := newGA(t, 2, 10, c.generations)
		err = ga.Minimize(model.Attach(t.Context(), ga, model.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
			off := math.Abs(x[1]-0.3) + math.Abs(x[2]-0.3) + math.Abs(x[3]-0.3) + math.Abs(x[4]-0.3)
			return []float64{x[0] + off, 1 - x[0] + off}, nil, nil
		})))
		if err != nil {
			t.Fatal(err)
		}
		result, err := model.Result()
		if err != nil {
			t.Fatal(err)
		}
		got := result.Influences()
		if len(got) != 2 || got[0].Name != "good" || got[0].Peak < 0.4 || got[0].Peak > 1.001 || got[1].Peak > 0.15 || got[1].Evaluations == 0 {
			t.Errorf("%+v: %+v", c.algorithm, got)
		}
	}
}
