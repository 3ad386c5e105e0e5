package eamodel_test

import (
	"context"
	"math/rand"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// qualitySeeds is odd, for a median, and small under the race detector, which slows model fitting most.
func qualitySeeds() int {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 1
	}
	return 3
}

func TestLearningHalvesTheDistanceToTheFront(t *testing.T) {
	for _, name := range []string{"zdt1", "dtlz2"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sbx, learned := medianIGDPlus(t, name, textbook), medianIGDPlus(t, name, paretogen.Algorithm{})
			t.Logf("median IGD+ of %d seeds: SBX %.4f, learned %.4f", qualitySeeds(), sbx, learned)
			if learned > sbx/2 {
				t.Error("learning did not halve it")
			}
		})
	}
}

// medianIGDPlus runs ga.Minimize for 500 evaluations, with the optimum in a new place for each seed.
func medianIGDPlus(t *testing.T, name string, algorithm paretogen.Algorithm) float64 {
	var distances []float64
	for seed := range qualitySeeds() {
		benchmark, err := problems.New(name, problems.Size{})
		if err == nil {
			benchmark, err = benchmark.Shifted(uint64(seed + 1))
		}
		if err != nil {
			t.Fatal(err)
		}
		l := newLab(func(_ context.Context, x []float64) (f, g []float64, err error) {
			f, g = benchmark.Values(x)
			return f, g, nil
		})
		s := setup{benchmark.Problem, paretogen.Options{Algorithm: algorithm}, func(l *lab) factory { return l.vectors(uint(len(benchmark.Variables))) }}
		ga := newGA(t, 1, 25, 19)
		ga.RNG = rand.New(rand.NewSource(int64(seed + 1)))
		var front [][]float64
		for _, solution := range s.mustRun(t, ga, l).Front() {
			front = append(front, solution.F)
		}
		if len(l.calls) != 500 {
			t.Fatalf("%d evaluations, want 500", len(l.calls))
		}
		distances = append(distances, indicator.IGDPlus(front, benchmark.Front(500)))
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}
