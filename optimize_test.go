package paretogen_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/moea/runner"
)

// shifted returns a test problem whose optimum is neither at the centre nor at an edge.
func shifted(t *testing.T, name string, variables int) problems.Benchmark {
	t.Helper()
	b, err := problems.New(name, problems.Size{Variables: variables})
	if err == nil {
		b, err = b.Shifted(7)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func optimize(t *testing.T, problem moea.Problem, evaluator moea.Evaluator, options paretogen.Options) *paretogen.Result {
	t.Helper()
	result, err := paretogen.Optimize(t.Context(), problem, evaluator, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func igdPlus(result *paretogen.Result, b problems.Benchmark) float64 {
	return indicator.IGDPlus(moea.Objectives(moea.Best(result.Archive.Points())), b.Front(200))
}

func designs(result *paretogen.Result) (x [][]float64) {
	for _, s := range result.Archive.Solutions() {
		x = append(x, s.X)
	}
	return x
}

var textbook = paretogen.Algorithm{Population: 40, Operators: []string{"sbx"}, NoScreen: true}

func TestDefaultBeatsTheTextbookWithAFifthOfTheBudget(t *testing.T) {
	for _, name := range []string{"zdt1", "dtlz2"} {
		b := shifted(t, name, 8)
		learned := igdPlus(optimize(t, b.Problem, b, paretogen.Options{Budget: 100, Seed: 1}), b)
		plain := igdPlus(optimize(t, b.Problem, b, paretogen.Options{Budget: 500, Seed: 1, Algorithm: textbook}), b)
		if learned > plain {
			t.Errorf("%s: IGD+ %.4f after 100 evaluations, against %.4f after 500", name, learned, plain)
		}
	}
}

func TestRunDoesNotDependOnTheThreadCount(t *testing.T) {
	b := shifted(t, "dtlz2", 5)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := optimize(t, b.Problem, b, paretogen.Options{Budget: 45, Seed: 2})
	runtime.GOMAXPROCS(4)
	if four := optimize(t, b.Problem, b, paretogen.Options{Budget: 45, Seed: 2}); !reflect.DeepEqual(designs(one), designs(four)) {
		t.Error("one thread and four gave different designs")
	}
}

// pipe has every kind of variable. Its front uses the middle alloy, 3 ribs and a rate of 0.01.
var pipe = moea.Problem{
	Variables: []moea.Variable{
		moea.Real("size", 1, 3), moea.LogReal("rate", 1e-5, 1), moea.Int("ribs", 1, 5), moea.Choice("alloy", "a", "b", "c"),
	},
	Objectives:  []moea.Objective{moea.Minimize("cost"), moea.Maximize("flow")},
	Constraints: []moea.Constraint{{Name: "load", Min: 1.5, Max: 6}},
}

func pipeFunc(_ context.Context, x []float64) (f, g []float64, err error) {
	waste := math.Pow(math.Log10(x[1])+2, 2)/10 + math.Abs(x[2]-3)/4 + []float64{0.5, 0, 0.8}[int(x[3])]
	return []float64{x[0]*x[0] + waste, 100 * (x[0] - waste)}, []float64{x[0] * x[0]}, nil
}

func TestMixedProblemIsSolvedAndQueried(t *testing.T) {
	result := optimize(t, pipe, moea.Func(pipeFunc), paretogen.Options{Budget: 80, Seed: 3})
	for _, c := range []struct {
		query inverse.Query
		size  float64
	}{
		{inverse.Query{Near: map[string]float64{"cost": 4, "flow": 200}}, 2},
		{inverse.Query{Best: "cost", AtLeast: map[string]float64{"flow": 180}}, 1.8},
		{inverse.Query{Best: "flow"}, math.Sqrt(6)},
		{inverse.Query{Weights: map[string]float64{"cost": 1}}, math.Sqrt(1.5)},
		{inverse.Query{Weights: map[string]float64{"cost": 1, "flow": 1}}, 1.888},
	} {
		answer, err := result.Query(t.Context(), c.query)
		if err != nil {
			t.Fatal(err)
		}
		if x := answer.X; math.Abs(x[0]-c.size) > 0.04 || x[2] != 3 || x[3] != 1 || answer.PFeasible < 0.9 || answer.Note != "" {
			t.Errorf("%+v: got %+v, want size %.2f with 3 ribs of alloy b", c.query, answer, c.size)
		}
		if f, _, _ := pipeFunc(t.Context(), answer.X); math.Abs(f[1]-answer.F[1]) > 1+4*answer.FSD[1] {
			t.Errorf("%+v: promised a flow of %v ± %v, but it is %v", c.query, answer.F[1], answer.FSD[1], f[1])
		}
	}
}

func TestCancelledRunStillHasAResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := paretogen.Optimize(ctx, pipe, moea.Func(pipeFunc), paretogen.Options{Budget: 100, Observer: func(e moea.Event) {
		if e.Solution.ID == 25 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || result.Stop != runner.Interrupted || result.Archive.Calls() != 25 {
		t.Errorf("got %v after %d calls", err, result.Archive.Calls())
	}
}

func TestCustomOperatorBreeds(t *testing.T) {
	smaller := moea.OperatorFunc(func(g *moea.Generation, parents []moea.Member, n int) (children []moea.Candidate, err error) {
		for range n {
			u := slices.Clone(g.Selection.Mate(parents, g.RNG).U)
			u[0] *= g.RNG.Float64()
			children = append(children, moea.Candidate{U: u, Operator: "smaller"})
		}
		return children, nil
	})
	result := optimize(t, pipe, moea.Func(pipeFunc), paretogen.Options{Budget: 20, Algorithm: paretogen.Algorithm{
		Population: 10, NoScreen: true, Operators: []string{"smaller"}, Custom: map[string]moea.Operator{"smaller": smaller},
	}})
	for _, s := range result.Archive.Solutions()[10:] {
		if s.Operator != "smaller" {
			t.Errorf("evaluation %d came from %q", s.ID, s.Operator)
		}
	}
}

func TestBadOptionsAreRefusedBeforeAnyCall(t *testing.T) {
	never := moea.Func(func(context.Context, []float64) (f, g []float64, err error) {
		t.Error("the evaluator was called")
		return nil, nil, nil
	})
	for want, options := range map[string]paretogen.Options{
		"budget: 0 allows no evaluation":            {},
		"workers: -1 is too small":                  {Budget: 9, Workers: -1},
		"population: 1 is too small":                {Budget: 9, Algorithm: paretogen.Algorithm{Population: 1}},
		`"nsga-2" is unknown; did you mean "nsga2"`: {Budget: 9, Algorithm: paretogen.Algorithm{Core: "nsga-2"}},
		`"sbx" is listed twice`:                     {Budget: 9, Algorithm: paretogen.Algorithm{Operators: []string{"sbx", "sbx"}}},
		`variable "size": NaN is outside`:           {Budget: 9, Start: []moea.KnownDesign{{X: []float64{math.NaN(), 1, 1, 1}}}},
	} {
		if _, err := paretogen.Optimize(t.Context(), pipe, never, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
