// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

// The guard fails when the default search, its answers or its predictions get clearly worse than they have been.
// When they get better, put the figures that `go test -v -run Guard .` prints in guardCases.

const guardSeeds = 3

// A run's figures vary by seed, so one problem may be twice as bad as recorded, and their geometric mean a third worse.
const guardEach, guardAll = 2, 4.0 / 3

type guardCase struct {
	name    string
	problem moea.Problem
	values  func(x []float64) (f, g []float64)
	front   [][]float64
	budget  int
	batch   int
	// recorded holds geometric means over the seeds.
	recorded figures
}

// figures are errors: the front's IGD+, the distance from a wish to its answer, and the proper score of predictions near the front.
type figures struct{ search, answers, predictions float64 }

func guardCases(t *testing.T) []guardCase {
	stock := func(name string, budget int, recorded figures) guardCase {
		b := shifted(t, name, 8)
		return guardCase{name, b.Problem, b.Values, b.Front(100), budget, 0, recorded}
	}
	parallel := stock("dtlz2", 120, figures{0.0258, 0.0023, 0.00148})
	parallel.name = "dtlz2 in eights"
	parallel.batch = 8
	return []guardCase{
		stock("zdt1", 80, figures{0.0393, 0.0268, 0.031}),
		stock("dtlz2", 100, figures{0.0303, 0.00233, 0.00277}),
		stock("dtlz7", 80, figures{0.0701, 0.0241, 0.0734}),
		coupledBowls(12, 120, figures{0.00402, 0.00205, 0.0034}),
		cutArc(70, figures{0.0047, 0.00202, 0.000167}),
		parallel,
		loneBowl(10, 60, figures{0.001, 0.00287, 0.00753}),
	}
}

// loneBowl has one objective, whose least value is 0.
func loneBowl(d, budget int, recorded figures) guardCase {
	both := coupledBowls(d, budget, recorded).values
	values := func(x []float64) (f, g []float64) {
		f, _ = both(x)
		return f[:1], nil
	}
	return guardCase{"one bowl", unitProblem(d, "f1"), values, [][]float64{{0}}, budget, 0, recorded}
}

// coupledBowls measures the squared distances from two points along axes that mix all the variables. The Pareto set is the line between them.
func coupledBowls(d, budget int, recorded figures) guardCase {
	rng := moea.NewRNG(5, 0)
	from, to, axes := make([]float64, d), make([]float64, d), make([][]float64, d)
	for j := range d {
		from[j], to[j] = 0.2+0.6*rng.Float64(), 0.2+0.6*rng.Float64()
		for range d {
			axes[j] = append(axes[j], rng.NormFloat64()/float64(d))
		}
		axes[j][j]++
	}
	square := func(x, centre []float64) (sum float64) {
		for _, axis := range axes {
			sum += math.Pow(floats.Dot(axis, x)-floats.Dot(axis, centre), 2)
		}
		return sum
	}
	values := func(x []float64) (f, g []float64) {
		return []float64{square(x, from) / square(to, from), square(x, to) / square(to, from)}, nil
	}
	front := curve(100, func(f1 float64) float64 { return math.Pow(1-math.Sqrt(f1), 2) }, [2]float64{0, 1})
	return guardCase{"bowls", unitProblem(d, "f1", "f2"), values, front, budget, 0, recorded}
}

// cutArc has its whole front on a constraint.
func cutArc(budget int, recorded figures) guardCase {
	problem := unitProblem(4, "f1", "f2")
	problem.Constraints = []moea.Constraint{moea.AtLeast("reach", 0.8)}
	values := func(x []float64) (f, g []float64) {
		return x[:2:2], []float64{math.Hypot(x[0], x[1]) - (x[2]-0.3)*(x[2]-0.3) - (x[3]-0.6)*(x[3]-0.6)}
	}
	front := curve(100, func(f1 float64) float64 { return math.Sqrt(max(0.64-f1*f1, 0)) }, [2]float64{0, 0.8})
	return guardCase{"arc", problem, values, front, budget, 0, recorded}
}

// miss asks for points of the true front. An infeasible answer misses by a fifth of the front.
func (c guardCase) miss(ctx context.Context, result *paretogen.Result) (float64, error) {
	const wishes, trifle = 8, 0.002
	miss := trifle // so that ratios of negligible misses do not count
	for k := range wishes {
		wish, q := c.front[(2*k+1)*len(c.front)/(2*wishes)], inverse.Query{Near: map[string]float64{}}
		for i, name := range c.problem.ObjectiveNames() {
			q.Near[name] = wish[i]
		}
		answer, err := result.Query(ctx, q)
		if err != nil {
			return 0, err
		}
		if f, g := c.values(answer.X); c.problem.Violation(g) > 0 {
			miss += 0.2 / wishes
		} else {
			miss += floats.Distance(f, wish, 2) / wishes
		}
	}
	return miss, nil
}

// score predicts designs around the front, with the bars stretched by a factor. It returns
// their continuous ranked probability score, which punishes wide bars as well as narrow ones.
func (c guardCase) score(ctx context.Context, result *paretogen.Result, stretch float64) (float64, error) {
	const designs, trifle = 40, 1e-4
	rng, front, score := moea.NewRNG(1, 0), result.Front(), trifle
	for k := range designs {
		x := slices.Clone(front[k%len(front)].X)
		for j, v := range c.problem.Variables {
			x[j] = min(max(x[j]+0.05*(v.Max-v.Min)*rng.NormFloat64(), v.Min), v.Max)
		}
		answer, err := result.Predict(ctx, x, inverse.Query{})
		if err != nil {
			return 0, err
		}
		f, g := c.values(x)
		means, deviations := slices.Concat(answer.F, answer.G), slices.Concat(answer.FSD, answer.GSD)
		for i, truth := range slices.Concat(f, g) {
			sd := max(stretch*deviations[i], 1e-12)
			z := (truth - means[i]) / sd
			score += sd * (z*math.Erf(z/math.Sqrt2) + 2*distuv.UnitNormal.Prob(z) - 1/math.SqrtPi) / designs
		}
	}
	return score, nil
}

func (c guardCase) measure(ctx context.Context, algorithm paretogen.Algorithm, seed uint64, stretch float64) (got figures, err error) {
	algorithm.Batch = c.batch
	result, err := paretogen.Optimize(ctx, c.problem, evaluatorOf(c.values), paretogen.Options{Budget: c.budget, Seed: seed, Algorithm: algorithm})
	if err != nil {
		return got, err
	}
	got.search = indicator.IGDPlus(moea.Objectives(moea.Best(result.Archive.Points())), c.front)
	if got.answers, err = c.miss(ctx, result); err != nil {
		return got, err
	}
	got.predictions, err = c.score(ctx, result, stretch)
	return got, err
}

// guard returns its complaints about an algorithm whose error bars are stretched by a factor.
func guard(t *testing.T, cases []guardCase, algorithm paretogen.Algorithm, stretch float64) (complaints []string) {
	ratios := map[string][]float64{}
	for _, c := range cases {
		var search, answers, predictions [guardSeeds]float64
		var group sync.WaitGroup
		for seed := range uint64(guardSeeds) {
			group.Go(func() {
				got, err := c.measure(t.Context(), algorithm, seed+1, stretch)
				if err != nil {
					t.Error(err)
				}
				search[seed], answers[seed], predictions[seed] = got.search, got.answers, got.predictions
			})
		}
		group.Wait()
		got := figures{stat.GeometricMean(search[:], nil), stat.GeometricMean(answers[:], nil), stat.GeometricMean(predictions[:], nil)}
		t.Logf("%s: figures{%.3g, %.3g, %.3g}", c.name, got.search, got.answers, got.predictions)
		for what, ratio := range map[string]float64{
			"search":      got.search / c.recorded.search,
			"answers":     got.answers / c.recorded.answers,
			"predictions": got.predictions / c.recorded.predictions,
		} {
			if ratios[what] = append(ratios[what], ratio); !(ratio < guardEach) {
				complaints = append(complaints, fmt.Sprintf("%s on %s: %.2f times the recorded error", what, c.name, ratio))
			}
		}
	}
	for what, all := range ratios {
		if mean := stat.GeometricMean(all, nil); !(mean < guardAll) {
			complaints = append(complaints, fmt.Sprintf("%s in all: %.2f times the recorded error", what, mean))
		}
	}
	return complaints
}

func TestGuardPassesTheDefault(t *testing.T) {
	for _, complaint := range guard(t, guardCases(t), paretogen.Algorithm{}, 1) {
		t.Error(complaint)
	}
}

func TestGuardFailsWithoutScreening(t *testing.T) {
	complaints := guard(t, guardCases(t), paretogen.Algorithm{NoScreen: true}, 1)
	if t.Log(complaints); len(complaints) < 4 {
		t.Error("the guard hardly notices")
	}
}

func TestGuardFailsWithBarsFourTimesTooWide(t *testing.T) {
	if complaints := guard(t, guardCases(t)[1:4], paretogen.Algorithm{}, 4); len(complaints) == 0 {
		t.Error("the guard does not notice")
	}
}
