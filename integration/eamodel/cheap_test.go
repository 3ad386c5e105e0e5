// These runs are long, and would take minutes under the race detector.
//go:build !race

package eamodel_test

import (
	"context"
	"fmt"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

func TestOneLineDoesNotCollapseThePopulation(t *testing.T) {
	for _, p := range []program{{"50 genes", newWeights(50)}, {"300 genes", newWeights(300)}} {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			const calls = 30_000
			plain, changed := p.runs(t, 5, calls, false), p.runs(t, 1, calls, true)
			for _, mark := range []int{300, 3000, calls} {
				if _, _, upper := plain.after(mark); changed[0].after(mark) > upper {
					t.Error(report(plain, changed, mark))
				}
			}
		})
	}
}

// A countedGP counts the surrogate's fits.
type countedGP struct{ fits *atomic.Int64 }

func (c countedGP) Fit(ctx context.Context, data surrogate.Data) (surrogate.Posterior, error) {
	c.fits.Add(1)
	return surrogate.GroupedGP{Ends: []int{len(data.X[0])}}.Fit(ctx, data)
}

// A slow genome takes a second.
type slow struct{ weights }

func (s slow) Evaluate() (float64, error) {
	time.Sleep(time.Second)
	return s.weights.Evaluate()
}
func (s slow) Crossover(g eaopt.Genome, rng *rand.Rand) { s.weights.Crossover(g.(slow).weights, rng) }
func (s slow) Clone() eaopt.Genome                      { return slow{slices.Clone(s.weights)} }

func TestOneLineLearnsAsMuchAsTheFitnessIsWorth(t *testing.T) {
	// With many islands, each has a small ration, which a short run uses up. The bubble's clock moves only in Sleep.
	lateFits := func(create factory, effort string) (late int64) {
		synctest.Test(t, func(t *testing.T) {
			fits, ga := new(atomic.Int64), defaultGA(1)
			ga.NPops, ga.PopSize, ga.NGenerations = 40, 8, 6
			ga.Callback = func(ga *eaopt.GA) {
				if ga.Generations == 5 {
					fits.Store(0)
				}
			}
			options := paretogen.Options{Algorithm: paretogen.Algorithm{Surrogate: countedGP{fits}, Effort: effort}}
			if err := eamodel.Minimize(t.Context(), ga, create, options); err != nil {
				t.Fatal(err)
			}
			late = fits.Load()
		})
		return late
	}
	quick := newWeights(300)
	dear := func(rng *rand.Rand) eaopt.Genome { return slow{quick(rng).(weights)} }
	if cheap, costly, told := lateFits(quick, ""), lateFits(dear, ""), lateFits(quick, paretogen.FullEffort); 3*cheap >= min(costly, told) {
		t.Errorf("the last generations had %d fits for a cheap fitness, %d for a dear one, and %d with full effort", cheap, costly, told)
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestOneLineRemembersLittleOfALongRun(t *testing.T) {
	for name, c := range map[string]struct {
		create            factory
		size, generations uint
		workers           int
	}{
		"a tour":               {programs()[4].create, 30, 800, 0},
		"a large population":   {newWeights(300), 1000, 60, 0},
		"every call, recorded": {newWeights(300), 30, 800, 1},
	} {
		ga, before, most := defaultGA(1), liveHeap(), 0.0
		ga.PopSize, ga.NGenerations, ga.HofSize = c.size, c.generations, 3
		ga.Callback = func(ga *eaopt.GA) {
			if ga.Generations%(c.generations/10) == 0 {
				most = max(most, liveHeap()-before)
			}
		}
		if err := eamodel.Minimize(t.Context(), ga, c.create, paretogen.Options{Workers: c.workers}); err != nil {
			t.Fatal(err)
		}
		if most > 80e6 {
			t.Errorf("%s: the run held %.0f MB", name, most/1e6)
		}
		for _, one := range ga.HallOfFame {
			if own, _ := one.Genome.Evaluate(); own != one.Fitness {
				t.Errorf("%s: a genome with the fitness %v is listed with %v", name, own, one.Fitness)
			}
		}
	}
}

func TestOneLineKeepsItsHallOfFameTrueWithoutLearning(t *testing.T) {
	for name, model := range stockModels() {
		t.Run(name, func(t *testing.T) {
			ga := defaultGA(1)
			ga.Model, ga.NPops, ga.PopSize, ga.HofSize, ga.NGenerations = model, 2, 8, 10, 300
			ga.Callback = func(ga *eaopt.GA) { checkClamped(t, ga.HallOfFame) }
			create := func(rng *rand.Rand) eaopt.Genome { return &clamped{Genes: newWeights(20)(rng).(weights)} }
			if err := eamodel.Minimize(t.Context(), ga, create, unscreened); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestOneLineIsRepeatableAndKeepsItsBudgetInALongRun(t *testing.T) {
	var bests []float64
	for range 2 {
		ga, trace := defaultGA(1), &trace{}
		ga.NGenerations = math.MaxInt32
		create := func(rng *rand.Rand) eaopt.Genome { return traced{newWeights(7)(rng), trace} }
		if err := eamodel.Minimize(t.Context(), ga, create, paretogen.Options{Budget: 20_001}); err != nil || trace.calls != 20_001 {
			t.Fatalf("%d calls; %v", trace.calls, err)
		}
		bests = append(bests, ga.HallOfFame[0].Fitness, trace.after(trace.calls))
	}
	if slices.Min(bests) != slices.Max(bests) {
		t.Errorf("the halls of fame and the best calls of two runs are %v", bests)
	}
}

func TestOneLineLeavesACheapFrontToTheInverseModels(t *testing.T) {
	w, models := watchedModels()
	s := setup{bare(), paretogen.Options{Algorithm: paretogen.Algorithm{Models: models}}, func(l *lab) factory { return l.vectors(100) }}
	for j := range 100 {
		s.problem.Variables = append(s.problem.Variables, moea.Real(fmt.Sprint("x", j), 0, 1))
	}
	calls := 0
	l := newLab(func(_ context.Context, x []float64) (f, g []float64, err error) {
		calls++
		off := 0.0
		for j, v := range x[1:] {
			off += math.Pow(v-0.5-0.2*math.Sin(float64(j)), 2)
		}
		return []float64{x[0] + off, 1 - x[0] + off}, nil, nil
	})
	l.calls = nil
	model, err := s.run(t, newGA(t, 1, 50, 299), l)
	if err != nil {
		t.Fatal(err)
	}
	front, kept := model.Front(), model.Evaluations()
	if checkFront(t, model, s.problem); calls != 15_000 || len(kept) > 6000 || kept[len(kept)-1].ID != calls || w.noisy.Load() < 50 {
		t.Errorf("%d of %d evaluations are kept, and the user's model bred %d times without a surrogate", len(kept), calls, w.noisy.Load())
	}
	first, middle, last := front[0].F, front[len(front)/2].F, front[len(front)-1].F
	if first[0] > 0.1 || last[1] > 0.1 || middle[0]+middle[1] > 1.02 {
		t.Errorf("the front runs from %v through %v to %v", first, middle, last)
	}
}
