package answer_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

type valuesFunc func(x []float64) (f, g []float64)

// evaluateAll records a design for which values returns nothing as a failure.
func evaluateAll(t testing.TB, problem moea.Problem, values valuesFunc, designs [][]float64) *moea.Archive {
	t.Helper()
	solutions := make([]moea.Solution, len(designs))
	for h, x := range designs {
		s := moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Status: moea.OK}
		if s.F, s.G = values(x); s.F == nil {
			s.Status = moea.Failed
		}
		solutions[h] = s
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func scattered(problem moea.Problem, n int) [][]float64 {
	space := moea.NewSpace(problem)
	designs := space.LatinHypercube(n, moea.NewRNG(1, 1))
	for h, u := range designs {
		designs[h] = space.Decode(u)
	}
	return designs
}

func advise(t testing.TB, archive *moea.Archive, options inverse.AdvisorOptions) *answer.Advisor {
	t.Helper()
	advisor, err := answer.NewAdvisor(t.Context(), archive, options)
	if err != nil {
		t.Fatal(err)
	}
	return advisor
}

func ask(t testing.TB, advisor *answer.Advisor, q inverse.Query) inverse.Answer {
	t.Helper()
	answer, err := advisor.Answer(t.Context(), q)
	if unmet := strings.Contains(answer.Note, "comes closest"); unmet != errors.Is(err, inverse.ErrUnmet) || !unmet && err != nil {
		t.Fatal(answer, err)
	}
	return answer
}

func nearQuery(problem moea.Problem, wish ...float64) inverse.Query {
	q := inverse.Query{Near: map[string]float64{}}
	for i, v := range wish {
		q.Near[problem.Objectives[i].Name] = v
	}
	return q
}

type byName = map[string]float64

// bowl's Pareto set is y = 0.3, with the front b = (1 - a)².
var bowl = moea.Problem{
	Variables:   []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)},
	Objectives:  []moea.Objective{moea.Minimize("a"), moea.Minimize("b")},
	Constraints: []moea.Constraint{moea.AtMost("load", 5)},
}

func bowlValues(x []float64) (f, g []float64) {
	return []float64{x[0], (1-x[0])*(1-x[0]) + 2*(x[1]-0.3)*(x[1]-0.3)}, []float64{1 + x[1]}
}

// bowlArchive holds both ends of the front, so that its range is 1.
func bowlArchive(t *testing.T) *moea.Archive {
	t.Helper()
	return evaluateAll(t, bowl, bowlValues, append(scattered(bowl, 60), []float64{0, 0.3}, []float64{1, 0.3}))
}

func TestAnswersMatchTheKnownOptimum(t *testing.T) {
	t.Parallel()
	advisor := advise(t, bowlArchive(t), inverse.AdvisorOptions{})
	for name, c := range map[string]struct {
		query inverse.Query
		x, y  float64
		note  string
	}{
		"on the front": {nearQuery(bowl, 0.4, 0.36), 0.4, 0.3, ""},
		// These two lie on the front's normal at x = 0.3, which is (1.4, 1).
		"dominated":          {nearQuery(bowl, 0.3+0.14, 0.49+0.1), 0.3, 0.3, ""},
		"out of reach":       {nearQuery(bowl, 0.3-0.28, 0.49-0.2), 0.3, 0.3, "beyond reach"},
		"one objective":      {inverse.Query{Near: byName{"a": 0.85}}, 0.85, 0.3, ""},
		"equal weights":      {inverse.Query{Weights: byName{"a": 1, "b": 1}}, (3 - math.Sqrt(5)) / 2, 0.3, ""},
		"unequal weights":    {inverse.Query{Weights: byName{"a": 1, "b": 2}}, 0.5, 0.3, ""},
		"best within limits": {inverse.Query{Best: "a", AtMost: byName{"b": 0.16}}, 0.6, 0.3, ""},
		"forced off the set": {inverse.Query{Best: "b", AtMost: byName{"a": 0.5}, AtLeast: byName{"load": 1.7}}, 0.5, 0.7, ""},
		"limited wish":       {inverse.Query{Near: byName{"a": 0.2, "b": 0.64}, AtLeast: byName{"a": 0.5}}, 0.5, 0.3, "within the limits"},
	} {
		answer := ask(t, advisor, c.query)
		if math.Abs(answer.X[0]-c.x) > 0.01 || math.Abs(answer.X[1]-c.y) > 0.04 || answer.PFeasible < 0.9 ||
			!strings.Contains(answer.Note, c.note) || c.note == "" && answer.Note != "" {
			t.Errorf("%s: got %+v, want (%.3f, %v) and the note %q", name, answer, c.x, c.y, c.note)
		}
		f, _ := bowlValues(answer.X)
		for i := range f {
			if math.Abs(f[i]-answer.F[i]) > 4*answer.FSD[i] {
				t.Errorf("%s: promised %v ± %v, but it is %v", name, answer.F[i], answer.FSD[i], f[i])
			}
		}
	}
	if answer := ask(t, advisor, nearQuery(bowl, 1, 0)); answer.Source != inverse.Evaluated || answer.ID != 62 {
		t.Errorf("a wish that was evaluated got %+v", answer)
	}
	if answer := ask(t, advisor, inverse.Query{Best: "a", AtMost: byName{"b": -1}}); answer.ID != 62 || answer.PFeasible != 0 || !strings.Contains(answer.Note, "no design meets") {
		t.Errorf("an impossible limit got %+v", answer)
	}
}

func TestMoreConfidenceKeepsFurtherFromALimit(t *testing.T) {
	t.Parallel()
	advisor := advise(t, evaluateAll(t, bowl, bowlValues, scattered(bowl, 20)), inverse.AdvisorOptions{})
	last := 0.0
	for _, confidence := range []float64{0.6, 0.9, 0.9999} {
		answer := ask(t, advisor, inverse.Query{Best: "a", AtMost: byName{"b": 0.2}, Confidence: confidence})
		if answer.PFeasible < confidence || answer.F[0] <= last {
			t.Errorf("at %v, after a = %v: %+v", confidence, last, answer)
		}
		last = answer.F[0]
	}
}

func TestAnswersDependOnNoOtherQuery(t *testing.T) {
	t.Parallel()
	archive := bowlArchive(t)
	inTurn, atOnce := advise(t, archive, inverse.AdvisorOptions{Seed: 4}), advise(t, archive, inverse.AdvisorOptions{Seed: 4})
	var group sync.WaitGroup
	var want []inverse.Answer
	for k := range 6 {
		want = append(want, ask(t, inTurn, nearQuery(bowl, float64(k)/6, 0.3)))
	}
	for k := range slices.Backward(want) {
		group.Go(func() {
			if got, err := atOnce.Answer(t.Context(), nearQuery(bowl, float64(k)/6, 0.3)); err != nil || !reflect.DeepEqual(got, want[k]) {
				t.Errorf("got %+v, %v; want %+v", got, err, want[k])
			}
		})
	}
	group.Wait()
}

// ridgeValues has a ridge around x = 0.5, which breaks the front from about x = 0.33 to 0.6.
func ridgeValues(x []float64) (f, g []float64) {
	return []float64{x[0], 1 - x[0] + 0.6*math.Exp(-100*(x[0]-0.5)*(x[0]-0.5)) + (x[1]-0.3)*(x[1]-0.3)}, []float64{1}
}

// ridgeArchives returns the same front with and without dominated designs.
func ridgeArchives(t *testing.T) map[string]*moea.Archive {
	t.Helper()
	var front [][]float64
	for k := range 61 {
		if x := float64(k) / 60; x < 0.33 || x > 0.6 {
			front = append(front, []float64{x, 0.3})
		}
	}
	return map[string]*moea.Archive{
		"run":        evaluateAll(t, bowl, ridgeValues, append(scattered(bowl, 30), front...)),
		"front only": evaluateAll(t, bowl, ridgeValues, front),
	}
}

func TestBrokenFrontIsNotBridged(t *testing.T) {
	t.Parallel()
	inBreak := func(a inverse.Answer) bool { return a.X[0] > 0.35 && a.X[0] < 0.57 }
	for name, archive := range ridgeArchives(t) {
		advisor := advise(t, archive, inverse.AdvisorOptions{})
		if answer := ask(t, advisor, nearQuery(bowl, 0.45, 0.62)); inBreak(answer) || !strings.Contains(answer.Note, "gap") {
			t.Errorf("%s: %+v", name, answer)
		}
		answers, err := advisor.Densify(t.Context(), 40, 0)
		if err != nil || len(answers) != 40 || slices.ContainsFunc(answers, inBreak) {
			t.Errorf("%s: %v, %d designs: %+v", name, err, len(answers), answers)
		}
	}
}

func TestBranchesAreNotAveraged(t *testing.T) {
	t.Parallel()
	// Both y = 0.1 + 0.2 x² and its mirror image are on the front; between them is a hill.
	values := func(x []float64) (f, g []float64) {
		return []float64{x[0], 1 - x[0] + 5*math.Pow(math.Abs(x[1]-0.5)-0.4+0.2*x[0]*x[0], 2)}, []float64{1}
	}
	var front [][]float64
	for k := range 30 {
		x := float64(k) / 29
		front = append(front, []float64{x, 0.5 + float64(k%2*2-1)*(0.4-0.2*x*x)})
	}
	for _, designs := range [][][]float64{front, append(scattered(bowl, 30), front...)} {
		advisor := advise(t, evaluateAll(t, bowl, values, designs), inverse.AdvisorOptions{})
		for _, k := range []float64{4.5, 11.5, 20.5} {
			answer := ask(t, advisor, nearQuery(bowl, k/29, 1-k/29))
			// The nearest evaluated design is 0.024 away.
			if f, _ := values(answer.X); math.Hypot(f[0]-k/29, f[1]-1+k/29) > 0.01 {
				t.Errorf("%d designs: %+v gives %v", len(designs), answer, f)
			}
		}
	}
}

func TestDiscreteAnswersMatchBruteForce(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Int("n", 1, 30), moea.Int("ribs", 0, 6), moea.Choice("alloy", "p", "q", "r")},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Maximize("flow")},
	}
	values := func(x []float64) (f, g []float64) {
		return []float64{x[0] + (x[1]-2)*(x[1]-2) + []float64{3, 0, 5}[int(x[2])], 10 * math.Sqrt(x[0])}, nil
	}
	advisor := advise(t, evaluateAll(t, problem, values, scattered(problem, 60)), inverse.AdvisorOptions{})
	for _, flow := range []float64{25, 38, 47} {
		want := []float64{math.Ceil(flow * flow / 100), 2, 1}
		if answer := ask(t, advisor, inverse.Query{Best: "cost", AtLeast: byName{"flow": flow}}); !slices.Equal(answer.X, want) {
			t.Errorf("flow %v: got %+v, want %v", flow, answer, want)
		}
	}
	// The front has 30 designs, so the space runs out.
	answers, err := advisor.Densify(t.Context(), 100, 0)
	if err != nil || len(answers) == 0 || len(answers) > 30 {
		t.Errorf("got %d designs, %v", len(answers), err)
	}
	for _, answer := range answers {
		if err := problem.Check(answer.X); err != nil {
			t.Error(err)
		}
	}
}

func TestDensifyFillsEvenly(t *testing.T) {
	t.Parallel()
	archive := bowlArchive(t)
	answers, err := advise(t, archive, inverse.AdvisorOptions{}).Densify(t.Context(), 50, 0)
	if err != nil || len(answers) != 50 {
		t.Fatalf("got %d designs, %v", len(answers), err)
	}
	var front [][]float64
	for _, answer := range answers {
		f, _ := bowlValues(answer.X)
		if front = append(front, f); answer.Source != inverse.Predicted || f[1]-(1-f[0])*(1-f[0]) > 0.01 {
			t.Errorf("%+v is not a new design on the front", answer)
		}
	}
	for _, s := range archive.Front() {
		front = append(front, s.F)
	}
	front = lists.Pick(front, pareto.NonDominated(front))
	slices.SortFunc(front, slices.Compare)
	// The front is 1.48 long.
	for h := 1; h < len(front); h++ {
		if gap := math.Hypot(front[h][0]-front[h-1][0], front[h][1]-front[h-1][1]); gap == 0 || gap > 2.5*1.48/50 {
			t.Errorf("a gap of %v after %v", gap, front[h-1])
		}
	}
}

func TestDegenerateArchivesAreAnswered(t *testing.T) {
	t.Parallel()
	for name, values := range map[string]valuesFunc{
		"ordinary":         bowlValues,
		"one constant":     func(x []float64) (f, g []float64) { return []float64{x[0], 7}, []float64{1} },
		"all constant":     func([]float64) (f, g []float64) { return []float64{0, 7}, []float64{5} },
		"nothing feasible": func(x []float64) (f, g []float64) { return []float64{x[0], -x[0]}, []float64{9 + x[1]} },
	} {
		for _, n := range []int{1, 2, 3, 12} {
			advisor := advise(t, evaluateAll(t, bowl, values, scattered(bowl, n)), inverse.AdvisorOptions{})
			answers, err := advisor.Densify(t.Context(), 3, 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, q := range []inverse.Query{nearQuery(bowl, 0.3, 0.3), nearQuery(bowl, 1e300, -1e300), {Best: "b"}, {Weights: byName{"a": 1, "b": 3}}} {
				answers = append(answers, ask(t, advisor, q))
			}
			for _, a := range answers {
				numbers := slices.Concat(a.X, a.F, a.FSD, a.G, a.GSD, []float64{a.PFeasible})
				if inverse.CheckRows([][]float64{numbers}, 1, 9) != nil || (name == "nothing feasible") != strings.Contains(a.Note, "no design meets") ||
					n == 1 && a.Source != inverse.Evaluated {
					t.Errorf("%s, %d rows: %+v", name, n, a)
				}
			}
		}
	}
}

func TestAnswersAvoidFailedDesigns(t *testing.T) {
	t.Parallel()
	values := func(x []float64) (f, g []float64) {
		if x[0] > 0.7 {
			return nil, nil
		}
		return bowlValues(x)
	}
	advisor := advise(t, evaluateAll(t, bowl, values, scattered(bowl, 80)), inverse.AdvisorOptions{})
	if answer := ask(t, advisor, nearQuery(bowl, 0.9, 0.01)); answer.X[0] > 0.78 {
		t.Errorf("got %+v", answer)
	}
}

func TestAdvisorStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	archive := evaluateAll(t, bowl, bowlValues, scattered(bowl, 20))
	advisor := advise(t, archive, inverse.AdvisorOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var errs [4]error
	_, errs[0] = answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{})
	_, errs[1] = advisor.Answer(ctx, inverse.Query{Best: "a"})
	_, errs[2] = advisor.Densify(ctx, 5, 0)
	_, errs[3] = advisor.Scores(ctx)
	for k, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", k, err)
		}
	}
}

func ExampleAdvisor() {
	ctx := context.Background()
	archive, err := moea.NewArchive(moea.Problem{
		Variables:  []moea.Variable{moea.Real("width", 1, 10)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("strength")},
	})
	for id := 1; id <= 10 && err == nil; id++ {
		width := float64(id)
		err = archive.Add(moea.Solution{
			Trial: moea.Trial{ID: id, X: []float64{width}}, Outcome: moea.Outcome{F: []float64{2 * width, width * width}}, Status: moea.OK,
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	advisor, err := answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := advisor.Answer(ctx, inverse.Query{Best: "mass", AtLeast: map[string]float64{"strength": 30}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("width %.1f, %s\n", answer.X[0], answer.Source)
	// Output: width 5.5, predicted
}

func TestAWishBeyondALimitIsAnsweredFromTheFront(t *testing.T) {
	t.Parallel()
	advisor := advise(t, bowlArchive(t), inverse.AdvisorOptions{})
	for _, limit := range []float64{0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7} {
		for _, b := range []float64{0.5, 0.64, 0.8} {
			answer := ask(t, advisor, inverse.Query{Near: byName{"a": 0.2, "b": b}, AtLeast: byName{"a": limit}})
			if math.Abs(answer.X[0]-limit) > 0.01 || math.Abs(answer.X[1]-0.3) > 0.04 {
				t.Errorf("b near %v with a at least %v: got %v, want (%v, 0.3)", b, limit, answer.X, limit)
			}
		}
	}
}

// Near the edges of a sphere one objective hardly changes, so a design far from the wish can all but meet it.
func TestAnswersReachWishesWhereTheFrontIsSteep(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{Variables: append(slices.Clone(bowl.Variables), moea.Real("z", 0, 1)), Objectives: append(slices.Clone(bowl.Objectives), moea.Minimize("c"))}
	sphere := func(x []float64) (f, g []float64) {
		up, around, r := x[0]*math.Pi/2, x[1]*math.Pi/2, 1+(x[2]-0.3)*(x[2]-0.3)
		return []float64{r * math.Cos(up) * math.Cos(around), r * math.Cos(up) * math.Sin(around), r * math.Sin(up)}, nil
	}
	advisor := advise(t, evaluateAll(t, problem, sphere, scattered(problem, 150)), inverse.AdvisorOptions{})
	for _, up := range []float64{0.05, 0.85, 0.9, 0.94} {
		for _, around := range []float64{0.06, 0.3, 0.7, 0.94} {
			wish, _ := sphere([]float64{up, around, 0.3})
			got, _ := sphere(ask(t, advisor, nearQuery(problem, wish...)).X)
			if floats.Distance(got, wish, 2) > 0.005 {
				t.Errorf("the wish %.3f is answered with %.3f", wish, got)
			}
		}
	}
}

func TestPenaltiesDoNotSpoilAnswers(t *testing.T) {
	t.Parallel()
	archive := evaluateAll(t, bowl, func(x []float64) (f, g []float64) {
		if x[1] > 0.8 {
			return []float64{1e30, 1e30}, []float64{1e30}
		}
		return bowlValues(x)
	}, scattered(bowl, 60))
	answer := ask(t, advise(t, archive, inverse.AdvisorOptions{}), nearQuery(bowl, 0.4, 0.36))
	if f, _ := bowlValues(answer.X); math.Hypot(f[0]-0.4, f[1]-0.36) > 0.002 {
		t.Errorf("the answer %+v gives %v", answer, f)
	}
}
