package eamodel_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

func TestPeakOverlap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	eachSetup(t, func(t *testing.T, s setup) {
		for _, c := range []struct {
			islands  uint
			workers  int
			parallel bool
			peak     int
		}{{1, 8, false, 8}, {1, 8, true, 8}, {2, 8, false, 8}, {1, 0, true, 2}, {1, 0, false, 1}, {2, 1, true, 1}} {
			// The bubble's clock moves only once every goroutine is blocked, so the peak is exact.
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				var running, peak int
				var peaks []int
				ga := newGA(t, c.islands, 16, 1)
				ga.ParallelEval, s.options.Workers = c.parallel, c.workers
				ga.Callback = func(*eaopt.GA) { peaks, peak = append(peaks, peak), 0 }
				count := func(change int) {
					mu.Lock()
					defer mu.Unlock()
					running += change
					peak = max(peak, running)
				}
				s.mustRun(t, ga, newLab(func(ctx context.Context, x []float64) (f, g []float64, err error) {
					count(1)
					defer count(-1)
					time.Sleep(time.Second)
					return twoWells(ctx, x)
				}))
				if !slices.Equal(peaks, []int{c.peak, c.peak}) {
					t.Errorf("%+v: the first population and its offspring peak at %v", c, peaks)
				}
			})
		}
	})
}

func TestBudgetIsExact(t *testing.T) {
	eachCheapSetup(t, func(t *testing.T, s setup) {
		for _, islands := range []uint{1, 3} {
			for _, budget := range []int{7, 50, 101} {
				s.options.Budget = budget
				ga := newGA(t, islands, 20, 1000)
				ga.Migrator, ga.MigFrequency = eaopt.MigRing{NMigrants: 5}, 1
				if got := len(s.mustRun(t, ga, newLab(twoWells)).Evaluations()); got != budget || ga.Generations > 6 {
					t.Errorf("%d islands spent %d of %d in %d generations", islands, got, budget, ga.Generations)
				}
			}
		}
	})
}

func TestFailuresAreRecorded(t *testing.T) {
	faults := []string{"mesh broke", "panic: out of range", `objective "f2" is NaN`, "got 1 objective", "no result within the timeout of 1m0s"}
	fault := func(x []float64) int { return int(math.Abs(x[0]+x[1]+x[2])*1e4) % 10 }
	eachSetup(t, func(t *testing.T, s setup) {
		synctest.Test(t, func(t *testing.T) {
			s.options.Timeout = time.Minute
			model := s.mustRun(t, newGA(t, 1, 20, 3), newLab(func(ctx context.Context, x []float64) (f, g []float64, err error) {
				switch fault(x) {
				case 0:
					return []float64{-1, -1}, nil, errors.New("mesh broke")
				case 1:
					panic("out of range")
				case 2:
					return []float64{-1, math.NaN()}, nil, nil
				case 3:
					return []float64{-1}, nil, nil
				case 4:
					<-ctx.Done()
					return nil, nil, errors.New("gave up")
				}
				return twoWells(ctx, x)
			}))
			checkFront(t, model, s.problem)
			met := map[int]bool{}
			for _, e := range model.Evaluations() {
				k := fault(valuesOf(e.Genome))
				met[min(k, len(faults))] = true
				if k >= len(faults) && e.Status != moea.OK ||
					k < len(faults) && (e.F != nil || !strings.Contains(e.Error, faults[k]) || (e.Status == moea.TimedOut) != (k == 4)) {
					t.Errorf("fault %d is on record as %+v", k, e.Solution)
				}
			}
			if n := len(model.Evaluations()); n != 80 || len(met) != len(faults)+1 {
				t.Errorf("%d evaluations met the faults %v", n, met)
			}
		})
	})
}

func TestRunStopsIfNothingWorks(t *testing.T) {
	eachCheapSetup(t, func(t *testing.T, s setup) {
		l := newLab(func(context.Context, []float64) (f, g []float64, err error) {
			return nil, nil, errors.New("no licence")
		})
		model, err := s.run(t, newGA(t, 2, 30, 5), l)
		wantError(t, err, "all 10 evaluations failed", "no licence")
		l.checkCounts(t, model)
	})
}

func TestIslandWithoutSuccessesRecovers(t *testing.T) {
	eachCheapSetup(t, func(t *testing.T, s setup) {
		ga, calls := newGA(t, 2, 4, 2), atomic.Int64{}
		s.mustRun(t, ga, newLab(func(ctx context.Context, x []float64) (f, g []float64, err error) {
			if calls.Add(1) <= 4 {
				return nil, nil, errors.New("warming up")
			}
			return twoWells(ctx, x)
		}))
		if worst := ga.Populations[0].Individuals.FitMax(); worst > 4 {
			t.Error("the first island still holds failures")
		}
	})
}

func TestCancellingKeepsWhatFinished(t *testing.T) {
	eachCheapSetup(t, func(t *testing.T, s setup) {
		for _, finished := range []int{4, 24} {
			for _, want := range []error{context.Canceled, moea.ErrAbort} {
				ctx, cancel := context.WithCancel(t.Context())
				ga, model, calls := newGA(t, 1, 10, 50), newModel(t, s.problem, s.options), 0
				l := newLab(func(ctx context.Context, x []float64) (f, g []float64, err error) {
					if calls++; calls <= finished {
						return twoWells(ctx, x)
					}
					if errors.Is(want, context.Canceled) {
						cancel()
					}
					return nil, nil, fmt.Errorf("cut short: %w", want)
				})
				err := ga.Minimize(model.Attach(ctx, ga, s.genomes(l)))
				if got := len(model.Evaluations()); !errors.Is(err, want) || got != finished || calls != finished+1 {
					t.Errorf("got %v after %d calls with %d on record, want %v with %d", err, calls, got, want, finished)
				}
				checkFront(t, model, s.problem)
				cancel()
			}
		}
	})
}

func TestInterruptedCallIsRepeatedAndCountedOnce(t *testing.T) {
	want := transcript(opaqueSetup().mustRun(t, newGA(t, 1, 4, 2), newLab(twoWells)))
	for _, interruptions := range []int{2, 3} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			model, err := opaqueSetup().run(t, newGA(t, 1, 4, 2), newLab(func(ctx context.Context, x []float64) (f, g []float64, err error) {
				if calls++; calls > 5 && calls <= 5+interruptions {
					return nil, nil, moea.ErrInterrupted
				}
				return twoWells(ctx, x)
			}))
			// As with Optimize, a design that is interrupted three times takes the blame.
			if err != nil || interruptions == 2 && transcript(model) != want || interruptions == 3 && model.Evaluations()[5].Status != moea.Failed {
				t.Errorf("after %d interruptions, got %v and:\n%s", interruptions, err, transcript(model))
			}
		})
	}
}

func TestTypedVariablesAndAFiniteSpace(t *testing.T) {
	problem := bare()
	problem.Variables = []moea.Variable{moea.Int("ribs", 1, 5), moea.Choice("alloy", "a", "b", "c")}
	l := newLab(func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{x[0] + x[1], 1/x[0] + x[1]}, nil, problem.Check(x)
	})
	ga, model := newGA(t, 3, 4, 5), newModel(t, problem, paretogen.Options{Workers: 4})
	ga.Migrator, ga.MigFrequency = eaopt.MigRing{NMigrants: 1}, 1
	if err := ga.Minimize(model.Attach(t.Context(), ga, model.Func(l.simulate))); err != nil {
		t.Fatal(err)
	}
	l.checkCounts(t, model)
	if len(l.calls) != 15 || len(model.Front()) != 5 {
		t.Errorf("got the calls %v and %d front members, want all 15 designs and 5", l.calls, len(model.Front()))
	}
}

// A tour is a permutation: a genome that is no vector, and that repeats itself often.
type tour struct {
	order eaopt.IntSlice
	lab   *lab
}

func (g tour) Evaluate() (float64, error) { return 0, nil }
func (g tour) Mutate(rng *rand.Rand)      { eaopt.MutPermute(g.order, 1, rng) }
func (g tour) Clone() eaopt.Genome        { return tour{slices.Clone(g.order), g.lab} }

func (g tour) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossPMX(g.order, mate.(tour).order, rng)
}

func (g tour) Objectives(ctx context.Context) (f, c []float64, err error) {
	x := make([]float64, len(g.order))
	for j, city := range g.order {
		x[j] = float64(city)
	}
	return g.lab.simulate(ctx, x)
}

func TestEqualGenomesAreEvaluatedOnce(t *testing.T) {
	s := setup{problem: bare(), genomes: func(l *lab) factory {
		return func(rng *rand.Rand) eaopt.Genome { return tour{rng.Perm(4), l} }
	}}
	ga := newGA(t, 3, 30, 5)
	ga.ParallelEval = true
	if got := len(s.mustRun(t, ga, newLab(twoWells)).Evaluations()); got != 24 {
		t.Errorf("%d evaluations, want the 24 permutations", got)
	}
}
