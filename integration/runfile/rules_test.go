package runfile_test

import (
	"context"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// storedResult makes a run, and returns it as a reader of its file has it.
func storedResult(t *testing.T, problem moea.Problem, evaluate moea.Func, options paretogen.Options) *paretogen.Result {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.db")
	file, err := runfile.Open(path, problem, options.Seed)
	if err != nil {
		t.Fatal(err)
	}
	options.Store = file
	if _, err = paretogen.Optimize(t.Context(), problem, evaluate, options); err != nil {
		t.Fatal(err)
	}
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	run, err := runfile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := moea.NewArchive(run.Problem, run.Solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return paretogen.NewResult(archive, run.Seed)
}

// The objectives and the prior both pull across the rule, whose limit, like the step and the total, is drawn for each algorithm.
func TestNoDesignBreaksARuleAMixtureOrAStep(t *testing.T) {
	for seed, algorithm := range []paretogen.Algorithm{
		{}, {Operators: []string{"sbx", "de", "invgp"}, NoScreen: true, Population: 10}, {Core: "immoea", Population: 12},
	} {
		rng := moea.NewRNG(uint64(seed), 1)
		total, step, limit := []float64{1, 100, 0.7}[seed], []float64{0.05, 2.5, 0.01}[seed], 0.2+0.2*rng.Float64()
		problem := moea.Problem{
			Variables:  []moea.Variable{moea.Real("a", 0, total), moea.Real("b", total/10, total), {Name: "c", Max: total, Step: step}, moea.Int("n", 1, 4)},
			Objectives: []moea.Objective{moea.Maximize("f"), moea.Maximize("g")},
			Mixtures:   []moea.Mixture{{Of: []string{"a", "b", "c"}, Total: total}},
		}
		problem.Variables = append(problem.Variables, moea.Real("limit", limit*total, limit*total))
		rule, err := formula.Parse("a * n <= limit", problem.Variables)
		if err != nil {
			t.Fatal(err)
		}
		problem.Rules = []moea.Rule{rule}
		check := func(x []float64) {
			if x[0]*x[3] > limit*total*(1+1e-14) || math.Abs(x[0]+x[1]+x[2]-total) > 1e-15*total || math.Abs(math.Remainder(x[2], step)) > 1e-13 ||
				x[3] != math.Trunc(x[3]) || x[0] < 0 || x[1] < total/10 || x[2] < 0 {
				t.Errorf("algorithm %d: %v is not allowed", seed, x)
			}
		}
		calls := 0
		result := storedResult(t, problem, func(_ context.Context, x []float64) (f, g []float64, err error) {
			check(x)
			calls++
			return []float64{x[0] * x[3] / total, (x[1] + x[2]/2) / total}, nil, nil
		}, paretogen.Options{
			Budget: 40, Seed: uint64(seed), Algorithm: algorithm,
			Priors: []paretogen.Prior{{Name: "bold", Beliefs: map[string]paretogen.Belief{"a": {Mean: 0.4 * total, SD: 0.2 * total}}}},
		})
		if calls != 40 || !reflect.DeepEqual(result.Archive.Problem(), problem) {
			t.Fatalf("%d calls, and the problem came back as %v", calls, result.Archive.Problem())
		}
		advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{Model: []string{"", "invgp", "linear"}[seed]})
		if err != nil {
			t.Fatal(err)
		}
		answers, err := advisor.Densify(t.Context(), 10, 0)
		if err != nil || len(answers) == 0 {
			t.Fatalf("densify gave %d designs: %v", len(answers), err)
		}
		for _, q := range []inverse.Query{{Best: "f"}, {Best: "g"}, {Near: map[string]float64{"f": 2 * rng.Float64(), "g": rng.Float64()}}} {
			answer, err := advisor.Answer(t.Context(), q)
			if err != nil {
				t.Fatal(err)
			}
			answers = append(answers, answer)
		}
		for _, answer := range answers {
			check(answer.X)
		}
	}
}

func TestARunWhoseRuleWasAFunctionOffersOnlyWhatThatAllowed(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1)},
		Objectives: []moea.Objective{moea.Maximize("f"), moea.Minimize("g")},
		Rules:      []moea.Rule{moea.Require("small", func(x []float64) bool { return x[0] < 0.5 })},
	}
	result := storedResult(t, problem, func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{x[0], x[0]}, nil, nil
	}, paretogen.Options{Budget: 10, Start: []moea.KnownDesign{{X: []float64{0.9}, F: []float64{0.9, 0.9}}}})
	answer, err := result.Query(t.Context(), inverse.Query{Best: "f"})
	if err != nil || answer.Source != inverse.Evaluated || answer.X[0] >= 0.5 || !strings.Contains(answer.Note, `"small"`) {
		t.Errorf("got %+v, %v", answer, err)
	}
	if front := result.Front(); len(front) != 10 || slices.ContainsFunc(front, func(s moea.Solution) bool { return s.X[0] >= 0.5 }) {
		t.Errorf("the front is %v", front)
	}
}
