package operators_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/nsga"
	"github.com/paretogen/paretogen/operators"
	"github.com/paretogen/paretogen/operators/screen"
)

var (
	twoGoals = []moea.Objective{moea.Minimize("f1"), moea.Minimize("f2")}
	invgp    = operators.Inverse{Name: "invgp", New: func() inverse.Model { return new(inverse.GP) }}
	mixed    = []moea.Variable{moea.Real("x", 0, 1), moea.Int("n", 1, 5), moea.Choice("kind", "a", "b", "c"), moea.Real("fixed", 3, 3)}
)

func reals(d int) (variables []moea.Variable) {
	for j := range d {
		variables = append(variables, moea.Real(fmt.Sprint("x", j), 0, 1))
	}
	return variables
}

// valley has its front where every variable but the first is 0.3.
func valley(_ context.Context, x []float64) (f, g []float64, err error) {
	off := 0.0
	for _, v := range x[1:] {
		off += (v - 0.3) * (v - 0.3)
	}
	return []float64{x[0] + off, 1 - x[0] + off}, nil, nil
}

func run(t *testing.T, variables []moea.Variable, operator moea.Operator, f moea.Func, budget int) *moea.Engine {
	t.Helper()
	return runSeeded(t, variables, operator, f, budget, 1)
}

func runSeeded(t *testing.T, variables []moea.Variable, operator moea.Operator, f moea.Func, budget int, seed uint64) *moea.Engine {
	t.Helper()
	engine, err := moea.NewEngine(moea.Config{
		Problem: moea.Problem{Variables: variables, Objectives: twoGoals}, Selection: nsga.II{}, Operator: operator,
		Population: 20, Initial: 20, Batch: 10, Budget: budget, Seed: seed,
	})
	if err == nil {
		_, err = engine.Run(t.Context(), f, moea.RunOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func madeBy(engine *moea.Engine) map[string]int {
	counts := map[string]int{}
	for _, s := range engine.Archive().Solutions() {
		counts[s.Operator]++
	}
	return counts
}

// offspring breeds n children of two parents.
func offspring(t *testing.T, operator moea.Operator, variables []moea.Variable, a, b []float64, n int) [][]float64 {
	t.Helper()
	space := moea.NewSpace(moea.Problem{Variables: variables})
	parents := []moea.Member{{Point: &moea.Point{U: space.Encode(a)}}, {Point: &moea.Point{U: space.Encode(b)}}}
	breeder, err := operator.Prepare(t.Context(), &moea.Generation{Space: space, Selection: nsga.III{}, RNG: moea.NewRNG(1, 0)})
	if err != nil {
		t.Fatal(err)
	}
	candidates, err := breeder(t.Context(), parents, n)
	if err != nil || len(candidates) != n {
		t.Fatalf("got %d children and %v", len(candidates), err)
	}
	var children [][]float64
	for _, c := range candidates {
		children = append(children, space.Decode(c.U))
	}
	return children
}

func TestEveryOperatorKeepsIntegersAndChoicesValid(t *testing.T) {
	for name, operator := range map[string]moea.Operator{
		"sbx": operators.SBX{}, "de": operators.DE{}, "mutation": operators.Mutation{}, "jump": operators.Jump{}, "invgp": invgp,
	} {
		for _, wrapped := range []moea.Operator{operator, screened(operator)} {
			engine := run(t, mixed, wrapped, valley, 40)
			for _, s := range engine.Archive().Solutions() {
				if !slices.Contains([]float64{1, 2, 3, 4, 5}, s.X[1]) || !slices.Contains([]float64{0, 1, 2}, s.X[2]) || s.X[3] != 3 {
					t.Fatalf("%s bred %v", name, s.X)
				}
			}
			if counts := madeBy(engine); counts[name]+counts["source"] < 10 || len(engine.Notes()) > 0 {
				t.Errorf("%T of %s: offspring %v, notes %v", wrapped, name, counts, engine.Notes())
			}
		}
	}
}

// Deb and Agrawal: the spread factor is below β with probability β^(index+1) / 2, for β ≤ 1.
func TestSBXSpreadFollowsItsDistribution(t *testing.T) {
	const d = 200
	var spreads []float64
	for _, child := range offspring(t, operators.SBX{Index: 2}, reals(d), slices.Repeat([]float64{0.499}, d), slices.Repeat([]float64{0.501}, d), 600) {
		for _, x := range child {
			if spread := math.Abs(x-0.5) / 0.001; math.Abs(spread-1) > 1e-6 {
				spreads = append(spreads, spread)
			}
		}
	}
	slices.Sort(spreads)
	for beta, want := range map[float64]float64{0.5: 0.0625, 0.8: 0.256, 1: 0.5, 2: 0.9375} {
		if got := stat.CDF(beta, stat.Empirical, spreads, nil); math.Abs(got-want) > 0.02 {
			t.Errorf("P(spread < %v) = %.3f, want %.3f", beta, got, want)
		}
	}
}

// Far from the bounds, a polynomial step with index 20 has a mean size of 1/22.
func TestMutationStepSize(t *testing.T) {
	var sizes []float64
	for _, child := range offspring(t, operators.Mutation{}, reals(1), []float64{0.5}, []float64{0.5}, 5000) {
		sizes = append(sizes, math.Abs(child[0]-0.5))
	}
	if mean := stat.Mean(sizes, nil); math.Abs(mean*22-1) > 0.05 {
		t.Errorf("mean step %.4f, want %.4f", mean, 1.0/22)
	}
}

func TestMutationAlwaysMovesDiscreteValues(t *testing.T) {
	for _, v := range []moea.Variable{moea.Int("n", 0, 2), moea.Choice("kind", "a", "b", "c")} {
		for _, from := range []float64{0, 1, 2} {
			reached := map[float64]bool{}
			for _, child := range offspring(t, operators.Mutation{}, []moea.Variable{v}, []float64{from}, []float64{from}, 100) {
				reached[child[0]] = true
			}
			if reached[from] || v.Kind == moea.Categorical && len(reached) != 2 {
				t.Errorf("%s from %v reached %v", v.Name, from, reached)
			}
		}
	}
}

func TestCrossingInventsNoChoiceBetweenTheParents(t *testing.T) {
	variables := append(reals(99), moea.Choice("kind", "a", "b", "c"))
	a, b := make([]float64, 100), slices.Repeat([]float64{1}, 100)
	b[99] = 2
	for _, operator := range []moea.Operator{operators.SBX{}, operators.DE{}} {
		between := 0
		for _, child := range offspring(t, operator, variables, a, b, 1000) {
			if child[99] == 1 {
				between++
			}
		}
		if between > 10 { // mutation alone gives about 3
			t.Errorf("%T made the middle choice %d times in 1000", operator, between)
		}
	}
}

// brokenModel fails in the way that its fields say.
type brokenModel struct {
	fit     error
	predict []float64
}

func (m brokenModel) Fit(context.Context, inverse.Dataset) error { return m.fit }

func (m brokenModel) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	return slices.Repeat([][]float64{m.predict}, len(w)), nil
}

func TestBrokenModelFallsBackToGeneticVariation(t *testing.T) {
	for want, model := range map[string]brokenModel{
		"could not be fitted: out of memory": {fit: errors.New("out of memory")},
		"got the value NaN":                  {predict: []float64{0, math.NaN(), 0}},
		"1 values instead of 3":              {predict: []float64{0}},
	} {
		engine := run(t, reals(3), operators.Mix{{Name: "mine", Operator: operators.Inverse{New: func() inverse.Model { return model }}}}, valley, 50)
		notes := engine.Notes()
		if madeBy(engine)["sbx"] != 30 || len(notes) != 1 || notes[0].Count != 3 || !strings.Contains(notes[0].Message, "operator mine") || !strings.Contains(notes[0].Message, want) {
			t.Errorf("offspring %v, notes %v; want 30 of SBX and three times %q", madeBy(engine), notes, want)
		}
	}
}

func TestRunSurvivesObjectivesThatBarelyDiffer(t *testing.T) {
	flat := func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{1 + 1e-13*x[0], 1 - 1e-13*x[0]}, nil, nil
	}
	engine := run(t, reals(3), screened(invgp), flat, 70)
	if got := len(engine.Archive().Points()); got != 70 {
		t.Errorf("%d results, want 70", got)
	}
}

func TestScreeningChoosesBetterOffspring(t *testing.T) {
	excess := func(operator moea.Operator) (sum float64) {
		for _, p := range run(t, reals(6), operator, valley, 80).Archive().Points()[60:] {
			sum += p.F[0] + p.F[1] - 1
		}
		return sum
	}
	if plain, screened := excess(operators.DE{}), excess(screened(operators.DE{})); screened > plain/4 {
		t.Errorf("offspring lie %.3f from the front with screening and %.3f without", screened, plain)
	}
}

func ExampleMix() {
	engine, _ := moea.NewEngine(moea.Config{
		Problem:    moea.Problem{Variables: reals(4), Objectives: twoGoals},
		Selection:  nsga.II{},
		Operator:   operators.Mix{{Name: "sbx", Operator: operators.SBX{}}, {Name: "de", Operator: operators.DE{}}},
		Population: 20, Initial: 20, Batch: 10, Budget: 40,
	})
	stop, err := engine.Run(context.Background(), moea.Func(valley), moea.RunOptions{})
	fmt.Println(engine.Archive().Calls(), "evaluations;", stop, err)
	// Output: 40 evaluations; the budget is spent <nil>
}

func screened(operator moea.Operator) screen.Screen {
	if model, learns := operator.(operators.Inverse); learns {
		return screen.Screen{Learned: []operators.Inverse{model}}
	}
	return screen.Screen{Genetic: operators.Mix{{Name: "source", Operator: operator}}}
}

func TestFailingRegionIsAvoided(t *testing.T) {
	holed := func(ctx context.Context, x []float64) (f, g []float64, err error) {
		if x[0] < 1.0/3 {
			return nil, nil, errors.New("the mesh collapsed")
		}
		return valley(ctx, x)
	}
	engine, failed := run(t, reals(3), screened(operators.DE{}), holed, 100), 0
	for _, s := range engine.Archive().Solutions()[60:] {
		if s.Status != moea.OK {
			failed++
		}
	}
	// The front runs into the failing third, so the search must also come near its edge.
	if nearest := engine.Archive().Front()[0].X[0]; failed >= 6 || nearest > 0.37 {
		t.Errorf("%d of the last 40 calls failed, and the front ends at %.3f", failed, nearest)
	}
}

func TestPenaltiesDoNotBlindTheSearch(t *testing.T) {
	penalizing := func(ctx context.Context, x []float64) (f, g []float64, err error) {
		if x[1] > 0.7 {
			return []float64{1e30, 1e30}, nil, nil
		}
		return valley(ctx, x)
	}
	near := 0
	for _, s := range run(t, reals(3), screened(operators.DE{}), penalizing, 50).Archive().Solutions()[20:] {
		if s.F[0]+s.F[1] < 1.005 {
			near++
		}
	}
	if near < 20 {
		t.Errorf("only %d of 30 offspring are near the front", near)
	}
}

// stray breeds designs far from the valley's front.
var stray = moea.OperatorFunc(func(g *moea.Generation, _ []moea.Member, n int) (children []moea.Candidate, err error) {
	for range n {
		children = append(children, moea.Candidate{U: []float64{g.RNG.Float64(), 1, 1}})
	}
	return children, nil
})

func TestMixFavoursWhatReachesTheFront(t *testing.T) {
	counts := madeBy(run(t, reals(3), operators.Mix{{Name: "stray", Operator: stray}, {Name: "de", Operator: operators.DE{}}}, valley, 320))
	if counts["stray"] < 20 || counts["stray"] > 90 || counts["stray"]+counts["de"] < 295 {
		t.Errorf("offspring %v; the useless operator should keep a small share", counts)
	}
}

func TestPanickingOperatorIsNoted(t *testing.T) {
	broken := moea.OperatorFunc(func(*moea.Generation, []moea.Member, int) ([]moea.Candidate, error) { panic("nil map") })
	engine := run(t, reals(3), operators.Mix{{Name: "mine", Operator: broken}}, valley, 40)
	if notes := engine.Notes(); madeBy(engine)["sbx"] != 20 || len(notes) != 1 || !strings.Contains(notes[0].Message, "mine panicked: nil map") {
		t.Errorf("offspring %v, notes %v", madeBy(engine), notes)
	}
}
