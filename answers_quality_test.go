// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// These tests hold answers and their error bars against known optima.

func predict(t *testing.T, result *paretogen.Result, x []float64, q inverse.Query) inverse.Answer {
	t.Helper()
	answer, err := result.Predict(t.Context(), x, q)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// tabled returns the result of a table with some designs.
func tabled(t *testing.T, problem moea.Problem, designs [][]float64, values func(x []float64) (f, g []float64)) *paretogen.Result {
	t.Helper()
	solutions := make([]moea.Solution, len(designs))
	for h, x := range designs {
		solutions[h] = moea.Solution{Trial: moea.Trial{ID: h + 1, X: x, Operator: moea.ImportedOperator}, Status: moea.OK}
		solutions[h].F, solutions[h].G = values(x)
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return paretogen.NewResult(archive, 1)
}

func sampleOf(problem moea.Problem, n int, seed uint64) [][]float64 {
	space := moea.NewSpace(problem)
	places := space.LatinHypercube(n, moea.NewRNG(seed, 0))
	for h, u := range places {
		places[h] = space.Decode(u)
	}
	return places
}

func TestBarsAreOfTheErrorsSizeAndATighterLimitIsMetAtItsOptimum(t *testing.T) {
	t.Parallel()
	problem, values := cantilever()
	for seed := range uint64(4) {
		result := optimize(t, problem, evaluatorOf(values), paretogen.Options{Budget: 60, Seed: seed + 1})
		for _, h := range []float64{76, 80, 93} {
			answer, truth := predict(t, result, []float64{10, h}, inverse.Query{}), 0.0785*h
			if miss := math.Abs(answer.F[0] - truth); answer.FSD[0] > 0.01*truth || miss > 10*answer.FSD[0] {
				t.Errorf("seed %d: a mass of %v is predicted as %v ± %v", seed, truth, answer.F[0], answer.FSD[0])
			}
		}
		lightest := 0.0785 * math.Cbrt(3.81e5)
		if f, g := values(query(t, result, inverse.Query{AtMost: byName{"sag": 10}}).X); f[0] > 1.05*lightest || g[1] > 10 {
			t.Errorf("seed %d: the answer has a mass of %v and a sag of %v, where %v will do", seed, f[0], g[1], lightest)
		}
	}
}

func TestALimitBeyondTheRunsOwnIsMetOrTheAnswerSaysWhyNot(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{
		Variables:   heatSinkVariables(),
		Objectives:  []moea.Objective{moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.AtLeast("power", 120), moea.AtMost("noise", 40)},
	}
	lightest := lightestHeatSink(150, 40, 0, 0)
	for seed := range uint64(3) {
		result := optimize(t, problem, heatSinkOf(problem), paretogen.Options{Budget: 200, Seed: seed + 1, Workers: 2})
		answer := query(t, result, inverse.Query{AtLeast: byName{"power": 150}})
		mass, power, _, _ := heatSink(answer.X)
		t.Logf("%.0f g and %.0f W, against %.0f g. %s", mass, power, lightest, answer.Note)
		if mass > 1.25*lightest || mass > 1.05*lightest && answer.Note == "" || power < 148 {
			t.Errorf("seed %d: got %+v", seed, answer)
		}
	}
}

func TestFurtherLimitsAndTolerancesGiveTheBestDesignThatKeepsThem(t *testing.T) {
	t.Parallel()
	problem := moea.Problem{
		Variables:   heatSinkVariables(),
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("power")},
		Constraints: []moea.Constraint{moea.AtMost("noise", 40)},
	}
	tolerances := map[string]inverse.Tolerance{"fin_height": {Size: 0.02, Relative: true}, "airflow": {Size: 0.05, Relative: true}}
	cases := []struct {
		q        inverse.Query
		lightest float64
	}{
		{inverse.Query{Best: "mass", AtLeast: byName{"power": 200}, Tolerance: tolerances}, lightestHeatSink(200, 40, 0.02, 0.05)},
		{inverse.Query{Best: "mass", AtLeast: byName{"power": 150}, AtMost: byName{"noise": 35}}, lightestHeatSink(150, 35, 0, 0)},
	}
	for seed := range uint64(3) {
		result := optimize(t, problem, heatSinkOf(problem), paretogen.Options{Budget: 200, Seed: seed + 1, Workers: 2})
		for _, c := range cases {
			mass, power, noise, _ := heatSink(query(t, result, c.q).X)
			t.Logf("%.0f g, %.0f W and %.1f dB, against %.0f g", mass, power, noise, c.lightest)
			if mass > 1.05*c.lightest || power < 0.99*c.q.AtLeast["power"] || noise > c.q.Limits().On("noise").Max+0.1 {
				t.Errorf("seed %d: %+v is not met", seed, c.q)
			}
		}
	}
}

func TestEveryRepeatOfALongTableCounts(t *testing.T) {
	t.Parallel()
	problem := unitProblem(4)
	problem.Objectives, problem.Noisy = []moea.Objective{moea.Maximize("toughness")}, true
	// Each design has a quirk of its own, which no smooth model can know.
	mean := func(x []float64) float64 { return 20*x[0]*x[1] + 5*x[2] + 6*math.Sin(1e4*x[3]) }
	designs, rng := sampleOf(problem, 600, 1), moea.NewRNG(2, 0)
	result := tabled(t, problem, slices.Repeat(designs, 3), func(x []float64) (f, g []float64) { return []float64{mean(x) + 1.5*rng.NormFloat64()}, nil })
	covered, best := 0, math.Inf(-1)
	for _, x := range designs {
		if answer := predict(t, result, x, inverse.Query{}); math.Abs(answer.F[0]-mean(x)) < 2*answer.FSD[0] && answer.FSD[0] < 1.2 {
			covered++
		}
		best = max(best, mean(x))
	}
	if answer := query(t, result, inverse.Query{}); covered < 530 || mean(answer.X) < best-1.5 {
		t.Errorf("%d of 600 means lie within narrow bars, and the answer has %v where the best has %v", covered, mean(answer.X), best)
	}
}

func TestRepeatsThatAgreeOutweighTheNeighbours(t *testing.T) {
	t.Parallel()
	problem := unitProblem(2)
	problem.Objectives = []moea.Objective{moea.Maximize("toughness")}
	problem.Noisy = true
	designs, rng := sampleOf(problem, 200, 1), moea.NewRNG(2, 0)
	peak := designs[7]
	result := tabled(t, problem, slices.Repeat(designs, 3), func(x []float64) (f, g []float64) {
		if slices.Equal(x, peak) {
			return []float64{30 + 2*rng.NormFloat64()}, nil
		}
		return []float64{20*x[0]*x[1] + 2*rng.NormFloat64()}, nil
	})
	if answer := query(t, result, inverse.Query{}); !slices.Equal(answer.X, peak) || math.Abs(answer.F[0]-30) > 4 {
		t.Errorf("got %+v, want 30 at %v", answer, peak)
	}
}

func TestEveryRowOfAHundredThousandCounts(t *testing.T) {
	t.Parallel()
	// The ripples are too fine for some hundreds of rows.
	truth := func(x []float64) float64 { return x[0] + 0.1*math.Sin(90*x[0])*math.Cos(70*x[1]) }
	for _, noise := range []float64{0, 0.02} {
		problem, rng := unitProblem(2, "f"), moea.NewRNG(2, 0)
		problem.Noisy = noise > 0
		result := tabled(t, problem, sampleOf(problem, 100_000, 1), func(x []float64) (f, g []float64) { return []float64{truth(x) + noise*rng.NormFloat64()}, nil })
		var squares, covered float64
		for _, x := range sampleOf(problem, 20, 3) {
			answer := predict(t, result, x, inverse.Query{})
			miss := math.Abs(answer.F[0] - truth(x))
			if squares += miss * miss / 20; miss <= 2*answer.FSD[0] {
				covered++
			}
		}
		if t.Log(math.Sqrt(squares), covered); math.Sqrt(squares) > 0.01 || covered < 16 {
			t.Errorf("noise %v: the error is %v, and %v of 20 lie within their bars", noise, math.Sqrt(squares), covered)
		}
	}
}

func TestAnOutputThatRepeatsExactlyStaysExact(t *testing.T) {
	t.Parallel()
	exact := func(x []float64) float64 {
		return (1-x[0])*(1-x[0]) + x[1]*x[1] + 0.1*math.Sin(40*x[0])*math.Cos(33*x[1])
	}
	for _, declared := range []bool{true, false} {
		problem, rng := unitProblem(2, "err", "time"), moea.NewRNG(1, 0)
		problem.Noisy = declared
		result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
			return []float64{exact(x), (1 + x[0]) * (1 + 0.02*rng.NormFloat64())}, nil
		}), paretogen.Options{Budget: 100, Seed: 1})
		for _, s := range result.Front() {
			if s.Uncertainty == nil || s.F[0] != exact(s.X) || s.Uncertainty.FSD[0] != 0 || s.Uncertainty.FSD[1] == 0 {
				t.Fatalf("declared %t: the front has %+v, whose err is %v", declared, s, exact(s.X))
			}
		}
	}
}

func TestOutliersDoNotMoveTheAnswer(t *testing.T) {
	t.Parallel()
	bowl := func(x []float64) float64 { return 0.1 + (x[0]-0.3)*(x[0]-0.3) + (x[1]-0.7)*(x[1]-0.7) }
	problem := unitProblem(2, "f")
	problem.Noisy = true
	for seed := range uint64(10) {
		rng := moea.NewRNG(seed, 7)
		result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
			f = []float64{bowl(x) + 0.02*rng.NormFloat64()}
			if rng.IntN(10) == 0 {
				f[0] += 5
			}
			return f, nil
		}), paretogen.Options{Budget: 40, Seed: seed})
		if answer := query(t, result, inverse.Query{}); bowl(answer.X) > 0.115 || math.Abs(answer.F[0]-bowl(answer.X)) > 0.03 {
			t.Errorf("seed %d: got %+v, whose mean is %v", seed, answer, bowl(answer.X))
		}
	}
}

func TestAnOutputThatIsObjectiveAndConstraintHasOneModel(t *testing.T) {
	t.Parallel()
	problem := unitProblem(3, "cost")
	problem.Objectives = append(problem.Objectives, moea.Maximize("gain"))
	problem.Constraints = []moea.Constraint{moea.AtLeast("gain", 1)}
	result := tabled(t, problem, sampleOf(problem, 14, 1), func(x []float64) (f, g []float64) {
		gain := math.Exp(x[0]) * math.Sin(3*x[1]+x[2])
		return []float64{x[0], gain}, []float64{gain}
	})
	for _, x := range sampleOf(problem, 10, 2) {
		answer, twice := predict(t, result, x, inverse.Query{}), predict(t, result, x, inverse.Query{AtLeast: byName{"gain": 1}})
		if answer.F[1] != answer.G[0] || answer.FSD[1] != answer.GSD[0] || answer.PFeasible != twice.PFeasible {
			t.Errorf("got %+v, and %v with the same limit again", answer, twice.PFeasible)
		}
	}
}

func TestFailuresHereAndThereLowerEveryChance(t *testing.T) {
	t.Parallel()
	result := optimize(t, unitProblem(4, "f1", "f2"), moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		if math.Mod(1e6*(x[0]+x[1]+x[2]+x[3]), 1) < 0.1 {
			return nil, nil, errors.New("no convergence")
		}
		f, _ = bowl(x)
		return f, nil, nil
	}), paretogen.Options{Budget: 200, Seed: 1})
	rate := 1 - float64(len(result.Archive.Points()))/200
	for k := range 20 {
		if p := predict(t, result, []float64{(float64(k) + 0.5) / 20, 0.3, 0.3, 0.3}, inverse.Query{}).PFeasible; 1-p < rate/3 || 1-p > 3*rate {
			t.Errorf("a design has the chance %v, where %v of the calls failed", p, rate)
		}
	}
}

func TestAPredictionIsOfferedOnlyWithItsConfidence(t *testing.T) {
	t.Parallel()
	problem, values := lowPass()
	result := optimize(t, problem, evaluatorOf(values), paretogen.Options{Budget: 60, Seed: 1})
	kinds := map[string]int{}
	for stop := 10.0; stop <= 60; stop += 2.5 {
		answer, err := result.Query(t.Context(), inverse.Query{Best: "loss", AtLeast: byName{"stop": stop}, Given: byName{"kl": 1.03, "kc": 1.02}})
		kinds[fmt.Sprint(err)]++
		f, g := values(answer.X)
		deniesWrongly := strings.Contains(answer.Note, "no design meets") && f[1] >= stop && g[0] >= 12
		if errors.Is(err, inverse.ErrUnmet) != (answer.PFeasible < 0.9) || deniesWrongly {
			t.Errorf("stop at least %v: got %+v, %v", stop, answer, err)
		}
	}
	if len(kinds) != 2 {
		t.Errorf("the limits should be met at first, and then not: %v", kinds)
	}
}

// The answers press against the limit, which is where a chance is hardest to get right.
func TestChancesOfKeepingACurveUnderItsLimitHoldOnTheAnswers(t *testing.T) {
	b := strip{100}
	problem, solver := b.curve(t)
	var stated, kept, banded, count float64
	seeds := uint64(20) // the answers of one run err together, so a few runs are too small a sample
	if *full {
		seeds = 60
	}
	for seed := range seeds {
		result, err := paretogen.Optimize(t.Context(), problem, solver, paretogen.Options{Budget: 50, Seed: seed + 1})
		if err != nil {
			t.Fatal(err)
		}
		for limit := 0.14; limit < stripLimit; limit += 0.03 {
			answer, err := result.Query(t.Context(), paretogen.Query{Best: "mass", AtMost: map[string]float64{"peak": limit}})
			stress, _ := b.bend(answer.X)
			curve := answer.Curves["stress"]
			if err != nil || answer.ID > 0 {
				if answer.ID > 0 && (!slices.Equal(curve.Values, stress) || slices.Max(curve.SD) > 0) {
					t.Errorf("evaluation %d has the curve %v", answer.ID, curve)
				}
				continue
			}
			count++
			stated += answer.PFeasible
			if slices.Max(stress) <= limit {
				kept++
			}
			for i, v := range stress {
				if math.Abs(v-curve.Values[i]) <= 2*curve.SD[i] {
					banded += 1 / float64(len(stress))
				}
			}
		}
	}
	t.Logf("of %v predicted answers, %.1f should keep the limit and %v do; %.0f%% of their values lie in the band", count, stated, kept, 100*banded/count)
	if count < 20 || kept < stated-2*math.Sqrt(count-stated)-1 || banded < 0.85*count {
		t.Fail()
	}
}
