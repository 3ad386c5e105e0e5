package paretogen_test

import (
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// loaded has four variables and two conditions. A higher load makes everything worse, and a constraint cuts off the best shape.
func loaded() (moea.Problem, func(x []float64) (f, g []float64)) {
	problem := unitProblem(4, "f1", "f2")
	problem.Variables = append(problem.Variables, moea.Condition(moea.Real("load", 1, 5)), moea.Condition(moea.Real("heat", 0, 1)))
	problem.Constraints = []moea.Constraint{moea.AtMost("g", 0)}
	return problem, func(x []float64) (f, g []float64) {
		off := (x[1]-0.2-0.12*x[4])*(x[1]-0.2-0.12*x[4]) + math.Pow(x[2]-0.5-0.2*math.Sin(4*x[5]), 2) + (x[3]-0.7)*(x[3]-0.7)
		return []float64{x[4] * (0.5 + x[0]), x[4] * (math.Exp(-2*x[0]) + off)}, []float64{x[3] - 0.6 + 0.15*math.Sin(3*x[0]+2*x[5])}
	}
}

func TestOneRunAnswersUnderNewConditions(t *testing.T) {
	t.Parallel()
	problem, values := loaded()
	result := optimize(t, problem, evaluatorOf(values), paretogen.Options{Budget: 120, Seed: 1, Algorithm: paretogen.Algorithm{Batch: 8}})
	advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var count, within, kept, promised, behind float64
	for rng, k := moea.NewRNG(7, 0), 0; k < 8; k++ {
		given := byName{"load": 1 + 4*rng.Float64(), "heat": rng.Float64()}
		local, err := advisor.Given(t.Context(), given)
		if err != nil {
			t.Fatal(err)
		}
		answers, err := local.Densify(t.Context(), 10, 0)
		if err != nil || len(answers) != 10 {
			t.Fatal(len(answers), err)
		}
		for _, a := range append(answers, query(t, result, inverse.Query{Given: given, Best: "f2", AtMost: byName{"f1": given["load"]}})) {
			f, g := values(a.X)
			if a.X[4] != given["load"] || a.X[5] != given["heat"] || a.Source != inverse.Predicted {
				t.Fatalf("%+v is not a prediction under %v", a, given)
			}
			best := math.Exp(-2*a.X[0]) + math.Pow(min(0.6-0.15*math.Sin(3*a.X[0]+2*a.X[5]), 0.7)-0.7, 2)
			if count, promised, behind = count+1, promised+a.PFeasible, behind+f[1]/a.X[4]-best; g[0] <= 0 {
				kept++
			}
			for i := range f {
				if math.Abs(f[i]-a.F[i]) <= 2*a.FSD[i] {
					within += 0.5
				}
			}
		}
	}
	t.Logf("%.3f within two deviations, %.3f feasible against %.3f promised, %.4f behind the front", within/count, kept/count, promised/count, behind/count)
	if within < 0.9*count || kept < promised-0.02*count || behind > 0.025*count {
		t.Fail()
	}

	hard := 0
	for _, s := range result.Front() {
		if s.X[4] > 4.2 {
			hard++
		}
	}
	if hard < 5 {
		t.Errorf("only %d designs under a hard load are on the front", hard)
	}
	for want, given := range map[string]byName{
		"no value is given for load, heat": nil, "no value is given for heat": {"load": 2},
		`condition "load": 6 is outside [1, 5]`: {"load": 6, "heat": 0}, `"x1" is not a condition`: {"x1": 0},
	} {
		if _, err := result.Query(t.Context(), inverse.Query{Best: "f1", Given: given}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", given, err)
		}
	}
	if _, err := advisor.Densify(t.Context(), 5, 0); err == nil {
		t.Error("a front was filled under no conditions")
	}
}

func TestAskKeepsToGivenConditions(t *testing.T) {
	t.Parallel()
	problem, values := loaded()
	problem.Rules = []moea.Rule{moea.Require("strong enough", func(x []float64) bool { return x[0] >= x[4]/10 })}
	engine, err := paretogen.NewEngine(problem, paretogen.Options{Budget: 45})
	for day := 0.0; err == nil && day < 12; day++ {
		var trials []moea.Trial
		given := byName{"load": 1.1 + day*0.3}
		if trials, err = engine.AskGiven(t.Context(), 4, given); len(trials) != min(4, 45-4*int(day)) {
			t.Fatalf("day %v: %d trials, %v", day, len(trials), err)
		}
		for _, trial := range trials {
			if trial.X[4] != given["load"] || problem.Check(trial.X) != nil || day > 5 && trial.Operator == moea.InitialOperator {
				t.Fatalf("day %v: %+v", day, trial)
			}
		}
		err = engine.Evaluate(t.Context(), evaluatorOf(values), trials, moea.RunOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := paretogen.NewEngine(problem, paretogen.Options{Algorithm: paretogen.Algorithm{NoScreen: true}}); err == nil {
		t.Error("a search without a surrogate took conditions")
	}
}
