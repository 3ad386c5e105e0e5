package paretogen_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

type beliefs = map[string]paretogen.Belief

var everyType = moea.Problem{
	Variables: []moea.Variable{
		moea.Real("length", 100, 300), moea.LogReal("rate", 1e-6, 1), moea.LogReal("dose", 1e-3, 1e3), moea.Int("ribs", 0, 40),
		moea.Choice("alloy", "steel", "titanium", "brass"), moea.Real("free", 0, 1), moea.Real("fixed", 2, 2),
	},
	Objectives: []moea.Objective{moea.Minimize("a"), moea.Minimize("b")},
}

var lastFree = moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
	return []float64{x[5], 1 - x[5]}, nil, nil
})

func contribution(result *paretogen.Result, operator string) paretogen.Contribution {
	all := append(result.Contributions(), paretogen.Contribution{Operator: operator})
	return all[slices.IndexFunc(all, func(c paretogen.Contribution) bool { return c.Operator == operator })]
}

func TestPriorsAreDrawnInTheirOwnUnits(t *testing.T) {
	options := textbookRun("nsga2", 1000, 3000)
	options.Priors = []paretogen.Prior{{Name: "ana", Beliefs: beliefs{
		"length": {Mean: 180, SD: 10}, "rate": {Mean: 1e-3, Factor: 3}, "dose": {Mean: 5, SD: 0.5}, "ribs": {Mean: 12, SD: 3},
		"alloy": {Choice: "titanium", Confidence: 0.7}, "fixed": {Mean: 2, SD: 1},
	}}}
	columns := make([][]float64, 6)
	for _, s := range optimize(t, everyType, lastFree, options).Archive.Solutions() {
		if s.Operator == "prior:ana" {
			if s.ID <= 2000 {
				t.Fatalf("evaluation %d is from the prior, before the second generation", s.ID)
			}
			for j, x := range []float64{s.X[0], math.Log(s.X[1]), s.X[2], s.X[3], 1 - math.Abs(s.X[4]-1), s.X[5]} {
				columns[j] = append(columns[j], x)
			}
		}
	}
	if len(columns[0]) != 500 {
		t.Fatalf("the prior made %d designs, want half a generation", len(columns[0]))
	}
	for j, want := range [][2]float64{{180, 10}, {math.Log(1e-3), math.Log(3)}, {5, 0.5}, {12, 3}, {0.7, math.Sqrt(0.21)}, {0.5, math.Sqrt(1.0 / 12)}} {
		if mean, sd := stat.MeanStdDev(columns[j], nil); math.Abs(mean-want[0]) > 0.2*want[1] || math.Abs(sd/want[1]-1) > 0.12 {
			t.Errorf("%s has the mean %v and deviation %v, want %v", everyType.Variables[j].Name, mean, sd, want)
		}
	}
}

func TestBadKnowledgeIsRefusedByName(t *testing.T) {
	ana := func(b beliefs) paretogen.Options {
		return paretogen.Options{Priors: []paretogen.Prior{{Name: "ana", Beliefs: b}}}
	}
	other := everyType
	other.Variables = []moea.Variable{moea.Real("other", 0, 1)}
	unrelated, err := moea.NewArchive(other, moea.Solution{Trial: moea.Trial{ID: 1, X: []float64{0}}, Status: moea.OK, Outcome: moea.Outcome{F: []float64{0, 0}}})
	if err != nil {
		t.Fatal(err)
	}
	start := func(x ...float64) paretogen.Options {
		return paretogen.Options{Start: []moea.KnownDesign{{X: x, F: []float64{0, 0}}}}
	}
	for want, options := range map[string]paretogen.Options{
		`prior "ana": there is no variable "lenght"; did you mean "length"`: ana(beliefs{"lenght": {Mean: 150, SD: 1}}),
		`prior "ana": variable "length": mean 15 is outside [100, 300]`:     ana(beliefs{"length": {Mean: 15, SD: 1}}),
		`variable "alloy": there is no choice "gold"`:                       ana(beliefs{"alloy": {Choice: "gold"}}),
		`variable "alloy": confidence is 80`:                                ana(beliefs{"alloy": {Choice: "steel", Confidence: 80}}),
		`variable "ribs": sd is NaN`:                                        ana(beliefs{"ribs": {Mean: 1, SD: math.NaN()}}),
		`variable "ribs": factor needs a log scale`:                         ana(beliefs{"ribs": {Mean: 1, Factor: 2}}),
		`have the name "ana"`:                                               {Priors: slices.Repeat(ana(beliefs{"ribs": {SD: 1}}).Priors, 2)},
		"from old: it shares no free variable":                              {TransferFrom: []paretogen.PastRun{{Name: "old", Archive: unrelated}}},
		`variable "rate": -1 is outside [1e-06, 1], too far`:                start(150, -1, 1, 1, 0, 0, 2),
	} {
		if _, err := paretogen.NewEngine(everyType, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGoodKnowledgeGainsWeightAndBadLosesIt(t *testing.T) {
	b := shifted(t, "zdt1", 8)
	wrongRun := pastRun(t, b, 1000, func() float64 { return 0.5 })
	goodRun := pastRun(t, b, 1000, func() float64 { return 0.02 })
	wrongRun.Name, goodRun.Name = "wrong", "good"
	for name, know := range map[string]paretogen.Options{
		"priors":    {Priors: []paretogen.Prior{guess("wrong", b, 0.02, halfARangeOff), guess("good", b, 0.08, func(x float64) float64 { return x + 0.04 })}},
		"past runs": {TransferFrom: []paretogen.PastRun{wrongRun, goodRun}},
	} {
		for _, options := range []paretogen.Options{
			textbookRun("nsga2", 30, 300), {Budget: 300, Algorithm: paretogen.Algorithm{Core: "immoea", Population: 30}}, {Budget: 50, Initial: 40},
		} {
			options.Priors, options.TransferFrom = know.Priors, know.TransferFrom
			result := optimize(t, b.Problem, b, options)
			got := result.Influences()
			if len(got) != 2 || got[0].Name != "good" || got[0].Peak < 0.4 || got[1].Peak > 0.15 || got[0].Evaluations <= got[1].Evaluations || len(result.Notes) > 0 {
				t.Errorf("%s with %+v: %+v, and the notes %v", name, options.Algorithm, got, result.Notes)
			}
			var evaluations, front int
			for _, c := range result.Contributions() {
				evaluations, front = evaluations+c.Evaluations, front+c.Front
			}
			if evaluations != options.Budget || front != len(result.Front()) {
				t.Errorf("the contributions %v do not add up", result.Contributions())
			}
		}
	}
}

// A spy stands in for a model that can transfer.
type spy struct {
	inverse.GP
	sources *[]inverse.SourceTask
}

func (s *spy) SetSources(_ context.Context, sources []inverse.SourceTask) error {
	*s.sources = sources
	return nil
}

func TestPastRunsReachInvtgp(t *testing.T) {
	b := shifted(t, "zdt1", 3)
	var sources []inverse.SourceTask
	optimize(t, b.Problem, b, paretogen.Options{
		Budget: 25, Initial: 10, TransferFrom: []paretogen.PastRun{pastRun(t, b, 200, func() float64 { return 0 })},
		Algorithm: paretogen.Algorithm{Models: inverse.Catalog{"invtgp": func() inverse.Model { return &spy{sources: &sources} }}},
	})
	if len(sources) != 1 || sources[0].Name != "past" || !slices.Equal(sources[0].Columns, []int{0, 1, 2}) {
		t.Errorf("the model was given %v", sources)
	}
}

func TestImportedResultsSteerTheSearchAtNoCall(t *testing.T) {
	b := shifted(t, "zdt1", 10)
	var start []moea.KnownDesign
	for _, x := range b.ParetoSet(20, 1) {
		f, _ := b.Values(x)
		start = append(start, moea.KnownDesign{X: x, F: f})
	}
	for _, algorithm := range []paretogen.Algorithm{
		{Operators: []string{"sbx"}, NoScreen: true},    // only as parents can they help
		{Operators: []string{"linear"}, NoScreen: true}, // as training data
	} {
		algorithm.Population = 20
		calls := 0
		counting := moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
			calls++
			f, g = b.Values(x)
			return f, g, nil
		})
		result := optimize(t, b.Problem, counting, paretogen.Options{Budget: 20, Initial: 20, Start: start, Algorithm: algorithm})
		if got := contribution(result, moea.ImportedOperator); calls != 20 || got.Evaluations != 20 || got.Front != 20 {
			t.Errorf("%d calls, and the imports are reported as %+v", calls, got)
		}
		// A random design is about 2 above the front.
		for _, s := range result.Archive.Solutions()[20:] {
			if gap := s.F[1] - (1 - math.Sqrt(s.F[0])); gap > 0.5 || s.Operator != algorithm.Operators[0] {
				t.Errorf("evaluation %d, from %s, is %v above the front", s.ID, s.Operator, gap)
			}
		}
	}
}

func TestResultsOutsideTheBoundsOnlyTrain(t *testing.T) {
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)}, Objectives: everyType.Objectives}
	plane := func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{x[0] + x[1], 1 - x[0] + x[1]}, nil, nil
	}
	var start []moea.KnownDesign
	for _, x := range [][]float64{{0, -0.5}, {0.5, -0.3}, {1, -0.5}, {-0.2, 0.6}, {1.3, 0.4}, {0.3, 1.4}, {1.1, 1.2}, {-0.4, 1.1}} {
		f, _, _ := plane(t.Context(), x) // those with a negative y beat every valid design
		start = append(start, moea.KnownDesign{X: x, F: f})
	}
	engine, err := paretogen.NewEngine(problem, paretogen.Options{Start: start})
	if err != nil {
		t.Fatal(err)
	}
	if answer, err := paretogen.NewResult(engine.Archive(), 1).Query(t.Context(), inverse.Query{Best: "a"}); err == nil {
		t.Errorf("with no valid design, the answer is %v", answer)
	}

	first := optimize(t, problem, moea.Func(plane), paretogen.Options{Budget: 1, Start: start}).Archive
	forward, err := surrogate.Fit(t.Context(), first, surrogate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := forward.Predict([][]float64{{0.9, 0.1}})[0].F[1].At(0); math.Abs(got-0.2) > 0.05 {
		t.Errorf("from the outside results and one other the model predicts %v, want 0.2", got)
	}

	result := optimize(t, problem, moea.Func(plane), paretogen.Options{Budget: 25, Start: start})
	answer, err := result.Query(t.Context(), inverse.Query{Best: "a", AtMost: map[string]float64{"b": -0.1}, AtLeast: map[string]float64{"a": 0.4}})
	if !errors.Is(err, inverse.ErrUnmet) || problem.Check(answer.X) != nil {
		t.Errorf("the answer is %v, with the error %v", answer, err)
	}
	for _, s := range slices.Concat(result.Front(), result.Archive.LeastViolating(99)) {
		if s.Operator == moea.ImportedOperator {
			t.Errorf("%v is offered", s.X)
		}
	}
	if result.Archive.Feasible(result.Archive.Solutions()[0]) || len(result.Front()) == 0 {
		t.Error("an outside result counts as feasible, or hides the front")
	}
}

func TestRepeatedStartingDesignsKeepEveryResult(t *testing.T) {
	x := []float64{150, 1, 1, 1, 0, 0, 2}
	options := textbookRun("nsga2", 4, 4)
	options.Start = []moea.KnownDesign{{X: x, F: []float64{1, 2}}, {X: x, F: []float64{1, 3}}, {X: x, F: []float64{1, 2}}}
	result := optimize(t, everyType, lastFree, options)
	var got [][]float64
	for _, s := range result.Archive.Solutions() {
		if s.Operator == moea.ImportedOperator {
			got = append(got, s.F)
		}
	}
	if !reflect.DeepEqual(got, [][]float64{{1, 2}, {1, 3}}) || len(result.Notes) != 1 {
		t.Errorf("kept %v, with the notes %v", got, result.Notes)
	}
}
