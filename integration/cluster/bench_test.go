package cluster

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// BenchmarkUnevenWorkers runs the default search, into a run file, on 64 workers
// that sleep from 0.5 to 5 s. Utilisation is their time asleep over 64 times the whole
// run's wall time, start and tail included. IGD+ is a ratio to the run in batches of 64.
func BenchmarkUnevenWorkers(b *testing.B) {
	const workers, budget = 64, 1280
	for _, name := range []string{"zdt1", "dtlz2"} {
		problem, err := problems.New(name, problems.Size{})
		must(b, err)
		problem, err = problem.Shifted(1)
		must(b, err)
		run := func(b *testing.B, evaluator moea.Evaluator, async bool) (igd float64) {
			store, err := runfile.Open(filepath.Join(b.TempDir(), "run.db"), problem.Problem, 1)
			must(b, err)
			result, err := paretogen.Optimize(b.Context(), problem.Problem, evaluator, paretogen.Options{Budget: budget, Seed: 1, Workers: workers, Async: async, Store: store})
			must(b, err)
			must(b, store.Close())
			return indicator.IGDPlus(moea.Objectives(result.Archive.Points()), problem.Front(1000))
		}
		var batched float64 // the same whatever the run times, so it needs no sleep
		var once sync.Once
		for _, place := range []string{"in-process", "nats"} {
			b.Run(name+"/"+place, func(b *testing.B) {
				once.Do(func() { batched = run(b, problem, false) })
				var asleep atomic.Int64
				var evaluator moea.Evaluator = evaluatorFunc(func(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
					sleep := 500*time.Millisecond + time.Duration(moea.NewRNG(1, uint64(trial.ID)).Int64N(int64(4500*time.Millisecond)))
					time.Sleep(sleep)
					asleep.Add(int64(sleep))
					return problem.Evaluate(ctx, trial)
				})
				if place == "nats" {
					s := newSite(b, server.Options{})
					s.Problem = problem.Problem
					coordinator := s.coordinator("", 0)
					for range workers {
						s.work(evaluator, WorkerOptions{})
					}
					evaluator = coordinator
				}
				var igd float64
				for b.Loop() {
					igd = run(b, evaluator, true)
				}
				use := float64(asleep.Load()) / float64(workers*b.Elapsed())
				b.ReportMetric(100*use, "%busy")
				b.ReportMetric(igd, "IGD+")
				b.ReportMetric(igd/batched, "IGD+/batched")
				if use < 0.9 || igd > 1.5*batched {
					b.Errorf("utilisation is %.3f, and IGD+ %.4g against %.4g in batches", use, igd, batched)
				}
			})
		}
	}
}
