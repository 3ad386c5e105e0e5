package paretogen_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

// onArch is variable j of the Pareto set of arch, whose front is the line f1 + f2 = 1.
func onArch(j int, at float64) float64 { return 0.5 + 0.3*math.Sin(2*at+float64(j)) }

func arch(x []float64) (f, g []float64) {
	off := 0.0
	for j := 1; j < len(x); j++ {
		off += math.Pow(x[j]-onArch(j, x[0]), 2)
	}
	return []float64{x[0] + off, 1 - x[0] + off}, nil
}

// archError returns the median IGD of an unscreened search, over the front up to f1 = last.
func archError(t *testing.T, problem moea.Problem, values func([]float64) (f, g []float64), last float64, options paretogen.Options) float64 {
	t.Helper()
	var truth [][]float64
	for at := 0.0; at <= last; at += 0.02 {
		truth = append(truth, []float64{at, 1 - at})
	}
	options.Algorithm.NoScreen = true
	return medianOver(3, func(seed uint64) float64 {
		options.Seed = seed
		result, err := paretogen.Optimize(t.Context(), problem, evaluatorOf(values), options)
		if err != nil {
			t.Fatal(err)
		}
		return indicator.IGD(lists.Map(result.Front(), func(s moea.Solution) []float64 { return s.F }), truth)
	})
}

func with(model string) paretogen.Options {
	a := paretogen.Algorithm{Operators: []string{"sbx", "de", "jump"}}
	if model != "" {
		a.Operators = append(a.Operators, model)
	}
	return paretogen.Options{Budget: 8000, Algorithm: a}
}

func TestEachModelBeatsTheControlsWithoutASurrogate(t *testing.T) {
	problem := unitProblem(30, "f1", "f2")
	control := min(archError(t, problem, arch, 1, with("")), archError(t, problem, arch, 1, with("nearest-design")))
	for _, model := range []string{"invgp", "dae", "walkpull"} {
		if got := archError(t, problem, arch, 1, with(model)); got > control/1.5 {
			t.Errorf("the IGD is %.3g with %s, and %.3g with the better control", got, model, control)
		}
	}
}

func TestModelsHelpWithConstraintsAndMixedVariablesWithoutASurrogate(t *testing.T) {
	problem := unitProblem(30, "f1", "f2")
	problem.Variables = append(problem.Variables, moea.Int("n", 0, 9), moea.Choice("kind", "a", "b", "c", "d"))
	problem.Constraints = []moea.Constraint{moea.AtMost("g", 0.6)}
	values := func(x []float64) (f, g []float64) {
		f, _ = arch(x[:30])
		wrong := 0.1*math.Abs(x[30]-7) + 0.2*min(math.Abs(x[31]-2), 1)
		return []float64{f[0] + wrong, f[1] + wrong}, f[:1]
	}
	genetic, learned := archError(t, problem, values, 0.6, with("")), archError(t, problem, values, 0.6, paretogen.Options{Budget: 8000})
	if learned > genetic/2 {
		t.Errorf("the IGD is %.3g with the models, and %.3g without", learned, genetic)
	}
}

func TestAdviceHelpsAndWrongAdviceCostsLittleWithoutASurrogate(t *testing.T) {
	problem := unitProblem(30, "f1", "f2")
	advised := func(budget int, shift float64) float64 {
		prior := paretogen.Prior{Name: "ann", Beliefs: map[string]paretogen.Belief{}}
		for j := 1; j < 30; j++ {
			prior.Beliefs[fmt.Sprint("x", j+1)] = paretogen.Belief{Mean: math.Mod(onArch(j, 0.5)+shift, 1), SD: 0.1}
		}
		return archError(t, problem, arch, 1, paretogen.Options{Budget: budget, Priors: []paretogen.Prior{prior}})
	}
	if plain, right := archError(t, problem, arch, 1, paretogen.Options{Budget: 300}), advised(300, 0); right > plain/1.5 {
		t.Errorf("the IGD is %.3g with right advice, and %.3g with none", right, plain)
	}
	if plain, wrong := archError(t, problem, arch, 1, paretogen.Options{Budget: 8000}), advised(8000, 0.5); wrong > 1.5*plain {
		t.Errorf("the IGD is %.3g with wrong advice, and %.3g with none", wrong, plain)
	}
}
