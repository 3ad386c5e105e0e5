// These tests measure quality, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

// The guard fails when the default search, or its answers, get clearly worse than they have been.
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
	// igd and miss are the recorded IGD+ and the distance from a wish to its answer: geometric means over the seeds.
	igd, miss float64
}

func guardCases(t *testing.T) []guardCase {
	stock := func(name string, variables, budget int, igd, miss float64) guardCase {
		b := shifted(t, name, variables)
		return guardCase{name, b.Problem, b.Values, b.Front(100), budget, igd, miss}
	}
	return []guardCase{
		stock("zdt1", 8, 80, 0.0393, 0.0289),
		stock("dtlz2", 8, 100, 0.032, 0.0027),
		stock("dtlz7", 8, 80, 0.0742, 0.0241),
		coupledBowls(12, 120, 0.0046, 0.00205),
		cutArc(70, 0.00517, 0.00213),
	}
}

// coupledBowls measures the squared distances from two points along axes that mix all the variables. The Pareto set is the line between them.
func coupledBowls(d, budget int, igd, miss float64) guardCase {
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
	return guardCase{"bowls", unitProblem(d, "f1", "f2"), values, front, budget, igd, miss}
}

// cutArc has its whole front on a constraint.
func cutArc(budget int, igd, miss float64) guardCase {
	problem := unitProblem(4, "f1", "f2")
	problem.Constraints = []moea.Constraint{moea.AtLeast("reach", 0.8)}
	values := func(x []float64) (f, g []float64) {
		return x[:2:2], []float64{math.Hypot(x[0], x[1]) - (x[2]-0.3)*(x[2]-0.3) - (x[3]-0.6)*(x[3]-0.6)}
	}
	front := curve(100, func(f1 float64) float64 { return math.Sqrt(max(0.64-f1*f1, 0)) }, [2]float64{0, 0.8})
	return guardCase{"arc", problem, values, front, budget, igd, miss}
}

// measure runs a search and asks it for points of the true front. An infeasible answer misses by a fifth of the front.
func (c guardCase) measure(ctx context.Context, algorithm paretogen.Algorithm, seed uint64) (igd, miss float64, err error) {
	result, err := paretogen.Optimize(ctx, c.problem, evaluatorOf(c.values), paretogen.Options{Budget: c.budget, Seed: seed, Algorithm: algorithm})
	if err != nil {
		return 0, 0, err
	}
	const wishes, trifle = 8, 0.002
	miss = trifle // so that ratios of negligible misses do not count
	for k := range wishes {
		wish, q := c.front[(2*k+1)*len(c.front)/(2*wishes)], inverse.Query{Near: map[string]float64{}}
		for i, name := range c.problem.ObjectiveNames() {
			q.Near[name] = wish[i]
		}
		answer, err := result.Query(ctx, q)
		if err != nil {
			return 0, 0, err
		}
		if f, g := c.values(answer.X); c.problem.Violation(g) > 0 {
			miss += 0.2 / wishes
		} else {
			miss += floats.Distance(f, wish, 2) / wishes
		}
	}
	return indicator.IGDPlus(moea.Objectives(moea.Best(result.Archive.Points())), c.front), miss, nil
}

// guard returns its complaints about an algorithm.
func guard(t *testing.T, algorithm paretogen.Algorithm) (complaints []string) {
	ratios := map[string][]float64{}
	for _, c := range guardCases(t) {
		var igds, misses [guardSeeds]float64
		var group sync.WaitGroup
		for seed := range uint64(guardSeeds) {
			group.Go(func() {
				var err error
				if igds[seed], misses[seed], err = c.measure(t.Context(), algorithm, seed+1); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		igd, miss := stat.GeometricMean(igds[:], nil), stat.GeometricMean(misses[:], nil)
		t.Logf("%s: IGD+ %.3g, miss %.3g", c.name, igd, miss)
		for what, ratio := range map[string]float64{"search": igd / c.igd, "answers": miss / c.miss} {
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
	for _, complaint := range guard(t, paretogen.Algorithm{}) {
		t.Error(complaint)
	}
}

func TestGuardFailsWithoutScreening(t *testing.T) {
	complaints := guard(t, paretogen.Algorithm{NoScreen: true})
	if t.Log(complaints); len(complaints) < 4 {
		t.Error("the guard hardly notices")
	}
}
