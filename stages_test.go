package paretogen_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// strut returns the mass, the movement and the greatest stress of three bars that hold one point, under a load from some angle.
func strut(area []float64, angle float64) (mass, movement, stress float64) {
	var xx, xy, yy float64
	directions := []float64{0.5, 1.4, 2.5}
	for k, a := range directions {
		stiffness := area[k] * math.Sin(a)
		mass += area[k] / math.Sin(a)
		xx += stiffness * math.Cos(a) * math.Cos(a)
		xy += stiffness * math.Cos(a) * math.Sin(a)
		yy += stiffness * math.Sin(a) * math.Sin(a)
	}
	det := xx*yy - xy*xy
	u, v := (yy*math.Cos(angle)-xy*math.Sin(angle))/det, (xx*math.Sin(angle)-xy*math.Cos(angle))/det
	squares := 0.0
	for _, a := range directions {
		strain := (u*math.Cos(a) + v*math.Sin(a)) * math.Sin(a)
		squares += strain * strain
	}
	return mass, math.Hypot(u, v), math.Sqrt(squares)
}

var strutAngles = []float64{0.2, 0.8, 1.4, 2, 2.6}

const strutLimit = 1.5

func strutProblem(context ...moea.Variable) moea.Problem {
	return moea.Problem{
		Variables:   append(paretogen.Sized(paretogen.Real("area", 0.2, 3), 3), context...),
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Minimize("movement")},
		Constraints: []moea.Constraint{moea.AtMost("stress", strutLimit)},
	}
}

func strutInCase(_ context.Context, x []float64) (f, g []float64, _ error) {
	mass, movement, stress := strut(x, x[3])
	return []float64{mass, movement}, []float64{stress}, nil
}

// strutAtWorst is the wrapper that cases replace.
func strutAtWorst(_ context.Context, x []float64) (f, g []float64, _ error) {
	f, g = make([]float64, 2), make([]float64, 1)
	for _, angle := range strutAngles {
		mass, movement, stress := strut(x, angle)
		f[0], f[1], g[0] = mass, max(f[1], movement), max(g[0], stress)
	}
	return f, g, nil
}

func spentOn(t *testing.T, problem moea.Problem, solver moea.Func, options paretogen.Options) *paretogen.Result {
	t.Helper()
	result, err := paretogen.Optimize(t.Context(), problem, solver, options)
	if err != nil || len(result.Notes) > 0 {
		t.Fatal(err, result.Notes)
	}
	if spent := result.Archive.Spent(); spent > float64(options.Budget) || spent <= float64(options.Budget-1) {
		t.Fatalf("it spent %v of %d", spent, options.Budget)
	}
	return result
}

func TestLimitsHoldInEveryCaseAsOftenAsStated(t *testing.T) {
	problem := strutProblem(paretogen.ByCase(moea.Catalogue("angle", strutAngles...)))
	var stated, kept, count float64
	seeds := uint64(6)
	if *full {
		seeds = 20
	}
	for seed := range seeds {
		result := spentOn(t, problem, strutInCase, paretogen.Options{Budget: 55, Seed: seed + 1})
		if len(result.Front()) == 0 {
			t.Errorf("seed %d has no front", seed+1)
		}
		for _, s := range result.Front() {
			if f, g, _ := strutAtWorst(t.Context(), s.X); !slices.Equal(f, s.F) || !slices.Equal(g, s.G) {
				t.Errorf("design %d is shown with %v and %v, but has %v and %v", s.ID, s.F, s.G, f, g)
			}
		}
		for limit := 0.5; limit <= strutLimit; limit += 0.05 {
			answer, err := result.Query(t.Context(), paretogen.Query{Best: "mass", AtMost: map[string]float64{"stress": limit}, Confidence: 0.8})
			complete := len(result.Archive.Missing(answer.X)) == 0
			if complete != (answer.ID > 0) || len(answer.Cases) != len(strutAngles) {
				t.Fatalf("a design that is complete (%t) has the answer %+v", complete, answer)
			}
			if err != nil || complete {
				continue
			}
			count++
			stated += answer.PFeasible
			if _, g, _ := strutAtWorst(t.Context(), answer.X); g[0] <= limit {
				kept++
			}
			if governing := answer.Cases[answer.Governing[2]].G[0]; math.Abs(governing-answer.G[0]) > 1e-9 {
				t.Errorf("the stress is %v, and %v in its governing case", answer.G[0], governing)
			}
		}
	}
	t.Logf("of %v predicted answers, %.1f should keep the limit in every case, and %v do", count, stated, kept)
	if count < 100 || kept < stated-2*math.Sqrt(count-stated)-1 {
		t.Fail()
	}
}

// lightest returns the true mass of a run's answer for a movement, or +Inf if that moves clearly more.
func lightest(t *testing.T, result *paretogen.Result, movement float64) float64 {
	t.Helper()
	answer, _ := result.Query(t.Context(), paretogen.Query{Best: "mass", AtMost: map[string]float64{"movement": movement}})
	f, g, _ := strutAtWorst(t.Context(), answer.X)
	if f[1] > 1.02*movement || g[0] > 1.02*strutLimit {
		return math.Inf(1)
	}
	return f[0]
}

func TestChoosingTheCaseBeatsCallingAll(t *testing.T) {
	problem := strutProblem(paretogen.ByCase(moea.Catalogue("angle", strutAngles...)))
	wins := 0
	for seed := range uint64(5) {
		chosen := spentOn(t, problem, strutInCase, paretogen.Options{Budget: 70, Seed: seed + 1})
		wrapped := spentOn(t, strutProblem(), strutAtWorst, paretogen.Options{Budget: 70 / len(strutAngles), Seed: seed + 1})
		if lightest(t, chosen, 1) < lightest(t, wrapped, 1) {
			wins++
		}
	}
	if wins < 4 {
		t.Errorf("it gives the lighter design for %d of 5 seeds", wins)
	}
}

func TestALevelGetsTheShareThatItEarns(t *testing.T) {
	problem := strutProblem(paretogen.Fidelity("mesh", paretogen.Level{Value: 1, Cost: 1}, paretogen.Level{Value: 2, Cost: 10}))
	coarseCost := func(coarse func(x []float64) []float64, seed uint64) (cost float64) {
		result := spentOn(t, problem, func(ctx context.Context, x []float64) (f, g []float64, _ error) {
			if x[3] == 1 {
				x = coarse(x)
			}
			return strutAtWorst(ctx, x)
		}, paretogen.Options{Budget: 30, Seed: seed})
		for _, s := range result.Front() {
			if f, _, _ := strutAtWorst(t.Context(), s.X); !slices.Equal(f, s.F) {
				t.Errorf("design %d is shown with %v, but has %v", s.ID, s.F, f)
			}
		}
		for _, s := range result.Archive.Records() {
			if s.X[3] == 1 {
				cost += s.Cost
			}
		}
		return cost
	}
	var related, unrelated float64
	for seed := range uint64(3) {
		related += coarseCost(func(x []float64) []float64 { return []float64{1.1 * x[0], 1.1 * x[1], 1.1 * x[2]} }, seed+1) / 90
		unrelated += coarseCost(func(x []float64) []float64 {
			return []float64{1.6 + math.Sin(9*x[1]), 1.6 + math.Sin(7*x[2]), 1.6 + math.Sin(8*x[0])}
		}, seed+1) / 90
	}
	t.Logf("a related level gets %.0f%% of the budget, and an unrelated one %.0f%%", 100*related, 100*unrelated)
	if related < 1.5*unrelated || unrelated > 0.2 {
		t.Fail()
	}
}

func TestADesignThatFailsInOneCaseHasFailed(t *testing.T) {
	problem := strutProblem(paretogen.ByCase(moea.Catalogue("angle", strutAngles...)))
	problem.Baseline = map[string]float64{"area[0]": 2, "area[1]": 2, "area[2]": 2}
	buckles := func(x []float64) bool { return x[1] < 0.6 }
	result := spentOn(t, problem, func(ctx context.Context, x []float64) (f, g []float64, _ error) {
		if x[3] == strutAngles[2] && buckles(x) {
			return nil, nil, errors.New("it buckles")
		}
		return strutInCase(ctx, x)
	}, paretogen.Options{Budget: 90, Seed: 1, Workers: 2})
	if s, found := result.Archive.Baseline(); !found || s.ID > len(strutAngles) {
		t.Errorf("the baseline is %+v", s)
	}
	if front := result.Front(); len(front) < 2 || slices.ContainsFunc(front, func(s moea.Solution) bool { return buckles(s.X) }) {
		t.Errorf("the front is %v", front)
	}
	seen := map[moea.DesignKey]bool{}
	for _, s := range result.Archive.Records() {
		if seen[moea.ExactKey(s.X)] && s.Operator != moea.RepeatOperator {
			t.Errorf("call %d was made before", s.ID)
		}
		seen[moea.ExactKey(s.X)] = true
	}
}

func TestEvenTheSmallestBudgetEndsWithACompleteDesign(t *testing.T) {
	cases := paretogen.ByCase(moea.Catalogue("angle", strutAngles[:3]...))
	levels := paretogen.Fidelity("mesh", paretogen.Level{Value: 1, Cost: 1}, paretogen.Level{Value: 2, Cost: 4})
	for _, problem := range []moea.Problem{strutProblem(cases), strutProblem(levels), strutProblem(cases, levels)} {
		for k, budget := range []int{0, 1, 2, 3, 5, 8, 11} {
			options := paretogen.Options{Budget: len(problem.Stages().Cases) + budget, Seed: uint64(k + 1), Workers: 1 + k%3}
			if result := spentOn(t, problem, strutInCase, options); len(result.Archive.Designs().Points()) == 0 {
				t.Errorf("%v has no complete design after %+v", problem.VariableNames(), options)
			}
		}
	}
}

// failingAt returns the strut at some levels, of which the last is the truth. It fails where a function says so.
func failingAt(fails func(x []float64, mesh float64) bool, costs ...float64) (moea.Problem, moea.Func) {
	var levels []paretogen.Level
	for k, cost := range costs {
		levels = append(levels, paretogen.Level{Value: float64(k + 1), Cost: cost})
	}
	return strutProblem(paretogen.Fidelity("mesh", levels...)), func(ctx context.Context, x []float64) (f, g []float64, _ error) {
		if fails(x, x[3]) {
			return nil, nil, errors.New("it diverges")
		}
		stiffer := 1 + 0.05*(float64(len(costs))-x[3])
		return strutAtWorst(ctx, []float64{stiffer * x[0], stiffer * x[1], stiffer * x[2]})
	}
}

func TestACoarseFailureCountsOnlyIfTheLastLevelSharesIt(t *testing.T) {
	stiff := func(x []float64) bool { return x[0]+x[1]+x[2] > 5 }
	for _, shared := range []bool{false, true} {
		problem, solver := failingAt(func(x []float64, mesh float64) bool { return stiff(x) && (shared || mesh == 1) }, 1, 10)
		result := spentOn(t, problem, solver, paretogen.Options{Budget: 30, Seed: 1})
		there := 0
		for _, s := range result.Archive.Records() {
			if s.X[3] == 2 && stiff(s.X) {
				there++
			}
		}
		answer, err := result.Predict(t.Context(), []float64{2.5, 2.5, 2.5}, paretogen.Query{})
		if err != nil || shared != (answer.PFeasible < 0.5) || shared != (there <= 5) {
			t.Errorf("with failures that are shared (%t), %d fine calls go there, and the chance is %v: %v", shared, there, answer.PFeasible, err)
		}
	}
}

func TestALevelThatAlwaysFailsCostsLittle(t *testing.T) {
	problem, solver := failingAt(func(_ []float64, mesh float64) bool { return mesh == 2 }, 1, 3, 10)
	result := spentOn(t, problem, solver, paretogen.Options{Budget: 30, Seed: 1})
	if failures := result.Archive.Len() - len(result.Archive.Points()); failures > 10 || len(result.Front()) < 3 {
		t.Errorf("%d calls fail, and the front has %d designs", failures, len(result.Front()))
	}
}

func TestAnswersSayThatTheLastLevelHasNeverSucceeded(t *testing.T) {
	problem, solver := failingAt(func(_ []float64, mesh float64) bool { return mesh == 2 }, 1, 4)
	result := spentOn(t, problem, solver, paretogen.Options{Budget: 15, Seed: 1})
	answer, _ := result.Query(t.Context(), paretogen.Query{Best: "mass"})
	if answer.PFeasible > 0.5 || !strings.Contains(answer.Note, "no call at the last level has succeeded") {
		t.Errorf("the answer has the chance %v, and the note %q", answer.PFeasible, answer.Note)
	}
}

func TestASmallSpaceIsCompletedWithoutARepeat(t *testing.T) {
	problem := strutProblem(paretogen.ByCase(moea.Catalogue("angle", strutAngles[:2]...)), paretogen.Fidelity("mesh", paretogen.Level{Value: 1, Cost: 1}, paretogen.Level{Value: 2, Cost: 3}))
	copy(problem.Variables, paretogen.Sized(moea.Catalogue("area", 1, 2), 3))
	result, err := paretogen.Optimize(t.Context(), problem, moea.Func(strutInCase), paretogen.Options{Budget: 100, Seed: 1})
	if err != nil || result.Archive.Designs().Len() != 8 || result.Archive.Len() > 33 {
		t.Errorf("%d calls complete %d of 8 designs: %v", result.Archive.Len(), result.Archive.Designs().Len(), err)
	}
}

func TestThePredictionsOfASearchBuildOnAPastRun(t *testing.T) {
	past := spentOn(t, strutProblem(), func(ctx context.Context, x []float64) (f, g []float64, _ error) {
		return strutAtWorst(ctx, []float64{1.15 * x[0], 1.1 * x[1], 1.05 * x[2]})
	}, paretogen.Options{Budget: 60, Seed: 9})
	var with, without int
	for seed := range uint64(4) {
		options := paretogen.Options{Budget: 22, Seed: seed + 1}
		alone := spentOn(t, strutProblem(), strutAtWorst, options)
		options.TransferFrom = []paretogen.PastRun{{Name: "old", Archive: past.Archive}}
		helped := spentOn(t, strutProblem(), strutAtWorst, options)
		for _, p := range moea.Best(slices.Concat(alone.Archive.Points(), helped.Archive.Points())) {
			if slices.Contains(helped.Archive.Points(), p) {
				with++
			} else {
				without++
			}
		}
	}
	if with < 3*without/2 {
		t.Errorf("%d designs of the joint fronts come from the runs with the past one, and %d from those without", with, without)
	}
}
