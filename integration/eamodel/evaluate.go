package eamodel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/paretogen/paretogen/moea"
)

const (
	// failureLimit is how many first designs may all fail before the run stops.
	failureLimit = 10
	// interruptionLimit is how many calls for one design may all be interrupted before the run stops.
	interruptionLimit = 3
)

// evaluateFirst evaluates the first populations, unless a sample of them shows that nothing works.
func (r *run) evaluateFirst(designs []*design) error {
	round := max(r.options.Workers, 1)
	sample := designs[:min(len(designs), (failureLimit+round-1)/round*round)]
	if err := r.evaluate(sample, named(moea.InitialOperator)); err != nil {
		return err
	}
	// To eaopt, an infinite fitness is only a bad one.
	if _, several := r.template().(Genome); several && len(sample) > 0 && len(r.strays) == 0 && !slices.ContainsFunc(sample, (*design).succeeded) {
		n := len(sample)
		return &moea.AllFailedError{Calls: n, Last: sample[n-1].solution(n, moea.InitialOperator), Cause: sample[n-1].report.Err}
	}
	return r.evaluate(designs[len(sample):], named(moea.InitialOperator))
}

// named gives every design the same operator.
func named(operator string) func(int) string { return func(int) string { return operator } }

// workers is how many evaluations one island runs at a time.
func (r *run) workers() int {
	switch {
	case r.options.Workers > 0:
		return r.options.Workers
	case r.ga.ParallelEval:
		return runtime.GOMAXPROCS(0)
	default:
		return 1
	}
}

// evaluate gives each design a result, or waits for the island that is doing so.
// An error stops new evaluations only: the running ones are paid for.
func (r *run) evaluate(designs []*design, operator func(position int) string) error {
	stopped, stop := context.WithCancelCause(r.ctx)
	defer stop(nil)
	var running sync.WaitGroup
	workers := make(chan struct{}, r.workers())
	for k, d := range designs {
		if workers <- struct{}{}; stopped.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-workers }()
			if d.once.Do(func() { r.settle(d, operator(k)) }); d.abort != nil {
				stop(d.abort)
			}
		})
	}
	running.Wait()
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return context.Cause(stopped)
}

// settle measures a design, again if something outside interrupts the call.
func (r *run) settle(d *design, operator string) {
	if r.journal.recall(d) {
		return
	}
	for range interruptionLimit {
		if r.measure(d); !errors.Is(d.abort, moea.ErrInterrupted) {
			break
		}
	}
	if d.done.Load() {
		d.abort = r.journal.record(d, operator)
	}
}

// measure calls Objectives, or else Evaluate.
func (r *run) measure(d *design) {
	if r.slots != nil {
		r.slots <- struct{}{}
		defer func() { <-r.slots }()
	}
	if d.abort = r.ctx.Err(); d.abort != nil {
		return
	}
	ctx := r.ctx
	if r.options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.options.Timeout)
		defer cancel()
	}
	start := time.Now()
	genome, several := d.genome.Clone().(Genome)
	measured := false
	report := moea.Report{Err: errors.New("the evaluation ended its goroutine without returning")}
	defer func() {
		if cause := recover(); cause != nil {
			report.Err, report.Log = fmt.Errorf("panic: %v", cause), string(debug.Stack())
		}
		report.Duration = time.Since(start)
		// An evaluation that was cut short says nothing about its design, and eaopt ends a run at an error of Evaluate.
		if !several && !measured || errors.Is(report.Err, moea.ErrAbort) || errors.Is(report.Err, moea.ErrInterrupted) || report.Err != nil && r.ctx.Err() != nil {
			d.abort = report.Err
			return
		}
		d.report = report
		d.done.Store(true)
	}()
	var outcome moea.Outcome
	var err error
	if several {
		outcome.F, outcome.G, err = genome.Objectives(ctx)
		outcome.F, outcome.G = slices.Clone(outcome.F), slices.Clone(outcome.G)
	} else {
		outcome.F = []float64{0}
		outcome.F[0], err = d.genome.Clone().Evaluate()
	}
	if measured = err == nil; measured {
		problem, _ := r.problemFor(outcome)
		outcome, err = problem.Complete(d.x, outcome)
	} else if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
		err = fmt.Errorf("%w: %w", ctx.Err(), err)
	}
	if report.Err = err; err == nil || outcome.Partial != nil {
		report.Outcome = outcome
	}
}

// solution returns the record of a design that is done.
func (d *design) solution(id int, operator string) moea.Solution {
	s := moea.Solution{
		Trial:   moea.Trial{ID: id, X: d.x, Operator: operator}.Classified(),
		Outcome: d.report.Outcome, Status: moea.OK, Duration: d.report.Duration,
	}
	if err := d.report.Err; err != nil {
		s.Status, s.Error = moea.Failed, err.Error()
		if errors.Is(err, context.DeadlineExceeded) {
			s.Status = moea.TimedOut
		}
	}
	return s
}

// point returns a successful design as selection sees it.
func (d *design) point(problem moea.Problem, id int) *moea.Point {
	return &moea.Point{ID: id, F: problem.Minimized(d.report.F), G: d.report.G, Violation: problem.Violation(d.report.G)}
}
