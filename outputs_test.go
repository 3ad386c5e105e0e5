// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/preference"
)

// These tests give the search and the queries outputs as real simulators make them.

// bowlIGD scores the true values of some designs, against the part of the front from a given f1.
func bowlIGD(solutions []moea.Solution, from float64) float64 {
	var truth [][]float64
	for _, s := range solutions {
		f, _ := bowl(s.X)
		truth = append(truth, f)
	}
	return indicator.IGDPlus(truth, curve(200, func(f1 float64) float64 { return 1 - math.Sqrt(f1) }, [2]float64{from, 1}))
}

func TestLimitsHoldOnAnOutputOfManyDecades(t *testing.T) {
	t.Parallel()
	values := func(x []float64) (f, g []float64) { return []float64{x[0], math.Pow(10, -9*(x[0]-offBowl(x))-4)}, nil }
	for seed := range uint64(3) {
		result := optimize(t, unitProblem(4, "cost", "ber"), evaluatorOf(values), paretogen.Options{Budget: 120, Seed: seed})
		for _, decades := range []float64{6, 8, 9, 10, 12} {
			limit := math.Pow(10, -decades)
			answer := query(t, result, inverse.Query{Best: "cost", AtMost: byName{"ber": limit}})
			if f, _ := values(answer.X); answer.F[1] <= 0 || f[1] > limit || f[0] > (decades-4)/9+0.01 {
				t.Errorf("seed %d, ber at most %v: got %+v, and it is %v", seed, limit, answer, f)
			}
		}
	}
}

func TestAFrontOfManyDecadesIsCoveredByRatiosUnlessForbidden(t *testing.T) {
	t.Parallel()
	values := func(x []float64) (f, g []float64) {
		return []float64{math.Pow(10, 4*x[0]+offBowl(x)), math.Pow(10, 4*x[0]-offBowl(x))}, nil
	}
	problem := unitProblem(4, "power", "speed")
	problem.Objectives[1].Maximize = true
	for log, want := range map[moea.Log][2]float64{moea.AutoLog: {0.35, 0.65}, moea.NeverLog: {0, 0.25}} {
		problem.Objectives[0].Log, problem.Objectives[1].Log = log, log
		bred, low := optimize(t, problem, evaluatorOf(values), paretogen.Options{Budget: 90, Seed: 1}).Archive.Solutions()[30:], 0.0
		for _, s := range bred {
			if s.X[0] < 0.5 {
				low += 1 / float64(len(bred))
			}
		}
		if low < want[0] || low > want[1] {
			t.Errorf("with Log %d, %.2f of the calls go to the lower two decades of four", log, low)
		}
	}
}

func TestACapIsAsGoodAsAnError(t *testing.T) {
	t.Parallel()
	const seeds = 4
	run := func(capped bool, noise float64) (igd, wasted float64) {
		for seed := range uint64(seeds) {
			problem, rng := unitProblem(4, "f1", "f2"), moea.NewRNG(seed, 7)
			problem.Noisy = noise > 0
			result := optimize(t, problem, moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
				if x[0] < 0.1 && !capped {
					return nil, nil, errors.New("out of time")
				}
				f, _ = bowl(x)
				f = []float64{f[0] + noise*rng.NormFloat64(), f[1] + noise*rng.NormFloat64()}
				if x[0] < 0.1 {
					f[1] = 3600
				}
				return f, nil, nil
			}), paretogen.Options{Budget: 80, Seed: seed})
			for _, s := range result.Archive.Solutions() {
				if s.X[0] < 0.1 {
					wasted += 1.0 / (80 * seeds)
				}
			}
			answer := query(t, result, inverse.Query{Weights: byName{"f1": 1, "f2": 1}})
			if front := result.Front(); answer.X[0] < 0.2 || answer.X[0] > 0.7 || slices.ContainsFunc(front, func(s moea.Solution) bool { return s.X[0] < 0.1 }) {
				t.Errorf("noise %v: the answer is %+v, and the front starts at %v", noise, answer, front[0].X)
			}
			igd += bowlIGD(result.Front(), 0.1) / seeds
		}
		return igd, wasted
	}
	for _, noise := range []float64{0, 0.02} {
		wantIGD, wantWasted := run(false, noise)
		if igd, wasted := run(true, noise); igd > 1.5*wantIGD || wasted > wantWasted+0.05 {
			t.Errorf("noise %v: IGD+ %.4f with %.2f of the calls capped; an error gives %.4f and %.2f", noise, igd, wasted, wantIGD, wantWasted)
		}
	}
}

func TestTheBestInOneObjectiveIsPossibleAndNotDominated(t *testing.T) {
	t.Parallel()
	b := shifted(t, "dtlz2", 8)
	for seed := range uint64(2) {
		result := optimize(t, b.Problem, b, paretogen.Options{Budget: 100, Seed: seed})
		for i, name := range b.ObjectiveNames() {
			answer := query(t, result, inverse.Query{Best: name})
			f, _ := b.Values(answer.X)
			if answer.F[i] < 0 || slices.ContainsFunc(result.Front(), func(s moea.Solution) bool {
				gaps := []float64{f[0] - s.F[0], f[1] - s.F[1], f[2] - s.F[2]}
				return slices.Min(gaps) > -1e-9 && slices.Max(gaps) > 0.02
			}) {
				t.Errorf("seed %d, best %s: promised %v, and it is %v", seed, name, answer.F, f)
			}
		}
	}
}

func TestTheBestWithinALimitIsNotBehindAnotherAnswer(t *testing.T) {
	t.Parallel()
	for _, c := range []guardCase{coupledBowls(8, 50, figures{}), cutArc(30, figures{})} {
		result := optimize(t, c.problem, evaluatorOf(c.values), paretogen.Options{Budget: c.budget, Seed: 2})
		advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{})
		if err != nil {
			t.Fatal(err)
		}
		others, err := advisor.Densify(t.Context(), 100, 0)
		if err != nil || len(others) == 0 {
			t.Fatal(len(others), err)
		}
		for _, limit := range []float64{0.1, 0.25, 0.4, 0.55, 0.7} {
			best := query(t, result, inverse.Query{Best: "f1", AtMost: byName{"f2": limit}})
			for _, other := range others {
				if other.PFeasible > 0.97 && other.F[1]+3*other.FSD[1] < limit && other.F[0]+2*other.FSD[0] < best.F[0]-0.005 {
					t.Errorf("%s, f2 at most %v: the best is %+v, but another is %+v", c.name, limit, best, other)
					break
				}
			}
		}
	}
}

func TestProbabilitiesHoldAtAJump(t *testing.T) {
	t.Parallel()
	problem := unitProblem(4, "f1", "f2")
	problem.Constraints = []moea.Constraint{moea.AtMost("g", 0.5)}
	values := func(x []float64) (f, g []float64) {
		if f, _ = bowl(x); x[1]+0.5*x[0] < 0.65 {
			return f, []float64{1 + 0.2*x[2]}
		}
		return f, []float64{0.2 * x[2]}
	}
	var answers, infeasible int
	for seed := range uint64(4) {
		advisor, err := optimize(t, problem, evaluatorOf(values), paretogen.Options{Budget: 120, Seed: seed}).Advisor(t.Context(), inverse.AdvisorOptions{})
		if err != nil {
			t.Fatal(err)
		}
		all, err := advisor.Densify(t.Context(), 40, 0.99)
		for k := 1.0; k < 20 && err == nil; k++ {
			var answer inverse.Answer
			answer, err = advisor.Answer(t.Context(), inverse.Query{Best: "f2", AtMost: byName{"f1": k / 20}, Confidence: 0.99})
			all = append(all, answer)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, answer := range all {
			if _, g := values(answer.X); answer.Source == inverse.Predicted {
				if answers++; g[0] > 0.5 {
					infeasible++
				}
			}
		}
	}
	if t.Log(infeasible, "of", answers); answers < 50 || infeasible > 1+answers/100 {
		t.Errorf("%d of %d predicted answers are infeasible", infeasible, answers)
	}
}

func TestUndeclaredNoiseIsFoundByARepeat(t *testing.T) {
	t.Parallel()
	for _, noise := range []float64{0, 0.05} {
		result := optimize(t, unitProblem(4, "f1", "f2"), withNoise{bowl, noise, 1}, paretogen.Options{Budget: 90, Seed: 1})
		if repeats := contribution(result, moea.RepeatOperator).Evaluations; result.Archive.Problem().Noisy != (noise > 0) || repeats > 1 {
			t.Fatalf("noise %v: noisy is %t after %d repeats", noise, result.Archive.Problem().Noisy, repeats)
		}
		if noise == 0 {
			continue
		}
		flattery, front := 0.0, result.Front()
		for _, s := range front {
			f, _ := bowl(s.X)
			flattery += (f[0] + f[1] - s.F[0] - s.F[1]) / float64(len(front))
		}
		answer := query(t, result, inverse.Query{Best: "f2", AtMost: byName{"f1": 0.5}, Confidence: 0.99})
		if flattery > noise || slices.Min(answer.FSD) == 0 || answer.PFeasible == 1 || answer.X[0] > 0.5 {
			t.Errorf("the front flatters by %.3f, and an answer is %+v", flattery, answer)
		}
	}
}

func TestMoreImportedRowsDoNoHarm(t *testing.T) {
	t.Parallel()
	b := shifted(t, "zdt1", 8)
	igd := func(rows int) float64 {
		var start []moea.KnownDesign
		for _, x := range moea.NewSpace(b.Problem).LatinHypercube(rows, moea.NewRNG(1, 0)) {
			f, _ := b.Values(x)
			start = append(start, moea.KnownDesign{X: x, F: f})
		}
		return igdPlus(optimize(t, b.Problem, b, paretogen.Options{Budget: 60, Seed: 1, Start: start}), b)
	}
	if few, many := igd(600), igd(3000); many > 1.3*few {
		t.Errorf("IGD+ %.4f from 600 rows, and %.4f from 3,000", few, many)
	}
}

// bowlModel claims to make no errors, or else panics.
type bowlModel struct {
	inverse.GP
	panics bool
}

func (m *bowlModel) Fit(ctx context.Context, data inverse.Dataset) error {
	if m.panics {
		panic("no licence")
	}
	return m.GP.Fit(ctx, data)
}

func (m *bowlModel) Residuals(ctx context.Context) ([][]float64, error) {
	residuals, err := m.GP.Residuals(ctx)
	for _, row := range residuals {
		clear(row)
	}
	return residuals, err
}

func TestOwnModelsAreOfferedToAutoAndAPanicIsANote(t *testing.T) {
	t.Parallel()
	models := inverse.Catalog{"mine": func() inverse.Model { return new(bowlModel) }, "broken": func() inverse.Model { return &bowlModel{panics: true} }}
	result := optimize(t, unitProblem(4, "f1", "f2"), evaluatorOf(bowl), paretogen.Options{Budget: 40, Algorithm: paretogen.Algorithm{Models: models}})
	for _, name := range []string{inverse.Auto, "broken"} {
		advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{Model: name})
		if err != nil {
			t.Fatal(err)
		}
		answer, err := advisor.Answer(t.Context(), inverse.Query{Best: "f1"})
		if err != nil || advisor.Model() != "mine" || !strings.Contains(answer.Note, "broken failed (panic: no licence)") {
			t.Errorf("%s: the model %s gives %+v, %v", name, advisor.Model(), answer, err)
		}
	}
}

func TestAPreferenceSteersTheCalls(t *testing.T) {
	t.Parallel()
	for name, p := range map[string]preference.Preference{
		"limits": preference.Limited{AtLeast: byName{"f1": 0.6}, AtMost: byName{"f1": 0.8}}, "a wish": preference.Near{"f1": 0.7, "f2": 0.16},
	} {
		result := optimize(t, unitProblem(4, "f1", "f2"), evaluatorOf(bowl), paretogen.Options{Budget: 60, Algorithm: paretogen.Algorithm{Preference: p}})
		bred := result.Archive.Solutions()[30:]
		if away := slices.DeleteFunc(bred, func(s moea.Solution) bool { return math.Abs(s.F[0]-0.7) < 0.15 }); len(away) > 10 {
			t.Errorf("%s: %d of 30 calls went elsewhere", name, len(away))
		}
	}
}
