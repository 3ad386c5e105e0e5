package runner

import (
	"context"
	"errors"
	"runtime"

	"github.com/paretogen/paretogen/internal/slab"
	"github.com/paretogen/paretogen/moea/record"
)

// A workerPool holds the goroutines that call the evaluator during one evaluate.
type workerPool struct {
	jobs     chan record.Trial
	withdraw chan struct{} // closed once no more calls start
	size     int
}

func (pool *workerPool) close() {
	close(pool.withdraw)
	close(pool.jobs)
}

// launch starts the calls that workers are free for.
func (d *dispatcher) launch(ctx context.Context, pool *workerPool) {
	if d.Workers == 1 && d.feeder == nil && d.remote == nil {
		d.callInTurn(ctx)
		return
	}
	for d.canStart() {
		trial := d.start()
		if d.running > pool.size {
			pool.size++
			go d.work(ctx, pool)
		}
		pool.jobs <- trial
	}
}

func (d *dispatcher) canStart() bool {
	return len(d.ready) > 0 && d.idle() > 0 && !d.unproven(d.running)
}

func (d *dispatcher) start() record.Trial {
	trial := d.ready[0]
	d.ready = d.ready[1:]
	d.running++
	return trial
}

func (d *dispatcher) work(ctx context.Context, pool *workerPool) {
	closed := false
	defer func() {
		if !closed { // the evaluator ended this goroutine
			go d.work(ctx, pool)
		}
	}()
	var copies slab.Slab[float64]
	for trial := range pool.jobs {
		d.call(ctx, trial, pool.withdraw, &copies)
	}
	closed = true
}

// callInTurn has one goroutine make a single worker's calls and record their results,
// since switching between two would cost more than a cheap evaluation. It is not the
// caller's, which an evaluator could then end.
func (d *dispatcher) callInTurn(ctx context.Context) {
	if !d.canStart() {
		return // so any call that is running below is this goroutine's own
	}
	finished := false
	ended := make(chan any)
	go func() {
		var a arrival
		var copies slab.Slab[float64]
		defer func() {
			if d.running > 0 { // the evaluator ended this goroutine
				d.arrivals <- arrival{a.trial, Report{Err: errExited}}
			}
			ended <- recover()
		}()
		for d.canStart() && !d.halted(ctx) {
			a = arrival{trial: d.start()}
			a.report.call(ctx, d.evaluator, copyOf(a.trial, &copies), d.Timeout, d.began)
			d.receive(ctx, &a)
		}
		finished = true
	}()
	// What a store or an observer does to the goroutine is passed on to the caller.
	if cause := <-ended; cause != nil {
		panic(cause)
	}
	if !finished && d.running == 0 {
		runtime.Goexit()
	}
}

var errExited = errors.New("the evaluator ended its goroutine without returning")

// call evaluates one trial, and always sends one arrival.
func (d *dispatcher) call(ctx context.Context, trial record.Trial, withdraw <-chan struct{}, copies *slab.Slab[float64]) {
	a := arrival{trial, Report{Err: errExited}}
	defer func() { d.arrivals <- a }()
	if d.remote != nil {
		a.report = d.remote.Call(ctx, trial, d.Timeout, withdraw)
	} else {
		var report Report // a keeps its error if the evaluator ends this goroutine
		report.call(ctx, d.evaluator, copyOf(trial, copies), d.Timeout, d.began)
		a.report = report
	}
}

// copyOf is Trial.Clone without an allocation for each design.
func copyOf(trial record.Trial, from *slab.Slab[float64]) record.Trial {
	trial.X = from.Clone(trial.X)
	return trial
}
