package eamodel_test

import (
	"context"
	"fmt"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
)

// A trace follows one run from outside.
type trace struct {
	calls int
	// The best fitness fell to each of bests at the matching one of the calls in when.
	bests []float64
	when  []int
	took  time.Duration
	heap  uint64
}

// after returns the best fitness after some calls.
func (t *trace) after(calls int) float64 {
	at, _ := slices.BinarySearch(t.when, calls+1)
	return t.bests[at-1]
}

// needs returns the calls that it took to reach a fitness, or infinity.
func (t *trace) needs(fitness float64) float64 {
	if at := slices.IndexFunc(t.bests, func(best float64) bool { return best <= fitness }); at >= 0 {
		return float64(t.when[at])
	}
	return math.Inf(1)
}

// A traced genome tells its trace of each evaluation.
type traced struct {
	eaopt.Genome
	trace *trace
}

func (g traced) Evaluate() (float64, error) {
	fitness, err := g.Genome.Evaluate()
	t := g.trace
	if t.calls++; len(t.bests) == 0 || fitness < t.bests[len(t.bests)-1] {
		t.bests, t.when = append(t.bests, fitness), append(t.when, t.calls)
	}
	return fitness, err
}
func (g traced) Crossover(m eaopt.Genome, rng *rand.Rand) { g.Genome.Crossover(m.(traced).Genome, rng) }
func (g traced) Clone() eaopt.Genome                      { return traced{g.Genome.Clone(), g.trace} }

// run follows a GA, with or without the changed line, until it has made some calls or ends.
func (p program) run(ctx context.Context, ga *eaopt.GA, calls int, changed bool) (t *trace, err error) {
	t = &trace{}
	ga.EarlyStop = func(ga *eaopt.GA) bool {
		if ga.Generations*ga.PopSize%3000 < ga.PopSize {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			t.heap = max(t.heap, stats.HeapInuse)
		}
		return t.calls >= calls
	}
	create, start := func(rng *rand.Rand) eaopt.Genome { return traced{p.create(rng), t} }, time.Now()
	if changed {
		err = eamodel.Minimize(ctx, ga, create, paretogen.Options{})
	} else {
		err = ga.Minimize(create)
	}
	t.took = time.Since(start)
	return t, err
}

type traces []*trace

// runs returns a trace of the default GA for each seed.
func (p program) runs(tb testing.TB, seeds, calls int, changed bool) (all traces) {
	tb.Helper()
	for seed := range seeds {
		ga := defaultGA(seed)
		ga.NGenerations = math.MaxInt32
		t, err := p.run(tb.Context(), ga, calls, changed)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, t)
	}
	return all
}

// quartiles returns those of some figure over the seeds.
func (all traces) quartiles(figure func(*trace) float64) (lower, median, upper float64) {
	var values []float64
	for _, t := range all {
		values = append(values, figure(t))
	}
	slices.Sort(values)
	n := len(values)
	return values[n/4], values[n/2], values[n-1-n/4]
}

func (all traces) after(calls int) (lower, median, upper float64) {
	return all.quartiles(func(t *trace) float64 { return t.after(calls) })
}

// saving returns how many times as many calls the plain runs need for the changed ones' median fitness, up to 100.
func saving(plain, changed traces, calls int) float64 {
	_, fitness, _ := changed.after(calls)
	_, needed, _ := plain.quartiles(func(t *trace) float64 { return t.needs(fitness) })
	return min(needed/float64(calls), 100)
}

// BenchmarkOneLine compares each program with and without the changed line, over 11 seeds. Run it with -v, for the fitness at each number of calls.
func BenchmarkOneLine(b *testing.B) {
	const seeds, calls = 11, 100_000
	for _, p := range longPrograms() {
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				plain, changed := p.runs(b, seeds, calls, false), p.runs(b, seeds, calls, true)
				b.Log(report(plain, changed, 300, 3000, calls))
				b.ReportMetric(saving(plain, changed, 300), "saving")
				var took, allowed time.Duration
				var heap uint64
				for k, t := range changed {
					took, allowed, heap = max(took, t.took), max(allowed, plain[k].took), max(heap, t.heap)
				}
				b.ReportMetric(took.Seconds(), "s")
				b.ReportMetric(allowed.Seconds(), "plain-s")
				b.ReportMetric(float64(heap)/1e6, "MB")
			}
		})
	}
}

// report gives the median fitness of each side, with the plain one's quartiles.
func report(plain, changed traces, marks ...int) (text string) {
	for _, calls := range marks {
		lower, median, upper := plain.after(calls)
		_, own, _ := changed.after(calls)
		text += fmt.Sprintf("at %d: %.3g against %.3g (%.3g to %.3g); ", calls, own, median, lower, upper)
	}
	return text
}
