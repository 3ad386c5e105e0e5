package eamodel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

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
func (r *run) evaluate(designs []*design, operator func(position int) string) error {
	for {
		b := &batch{run: r}
		var busy *design
		for k, d := range designs {
			switch {
			case !d.claim.TryLock():
				busy = d
			case d.done.Load() || r.replay.recall(d):
				d.claim.Unlock()
			default:
				b.designs = append(b.designs, d)
				b.trials = append(b.trials, moea.Trial{ID: len(b.trials) + 1, Operator: operator(k)})
			}
		}
		if err := b.evaluate(); err != nil || busy == nil {
			return err
		}
		// An island waits only while it holds no claim, so two never wait for each other.
		busy.claim.Lock()
		busy.claim.Unlock() //nolint:staticcheck // the wait is all that is wanted
	}
}

// A batch holds the designs that one island has claimed. It is the runner's engine, and its evaluator too.
type batch struct {
	*run
	designs []*design
	trials  []moea.Trial // each with its position, from 1, as its ID
	asked   bool
	state   runner.State
}

func (b *batch) evaluate() error {
	if len(b.designs) == 0 {
		return b.ctx.Err()
	}
	defer func() {
		for _, d := range b.designs {
			d.claim.Unlock()
		}
	}()
	if b.proven {
		b.state.Successes = 1
	}
	_, err := runner.Run(b.ctx, b, b, nil, runner.Options{Workers: b.workers(), Timeout: b.options.Timeout})
	return err
}

// Call implements runner.Remote, so that the wait for a worker that all islands share is no part of a call's time.
func (b *batch) Call(ctx context.Context, trial moea.Trial, timeout time.Duration, withdraw <-chan struct{}) moea.Report {
	if b.slots != nil {
		select {
		case b.slots <- struct{}{}:
			defer func() { <-b.slots }()
		case <-withdraw:
			return moea.Report{Err: moea.ErrTransient}
		}
	}
	report := runner.Call(ctx, b, trial, timeout)
	if err := report.Err; err != nil && !b.several && !errors.Is(err, moea.ErrInterrupted) && !errors.Is(err, moea.ErrTransient) {
		report.Err = fmt.Errorf("%w%.0w", err, moea.ErrAbort) // eaopt ends a run at an error of Evaluate
	}
	return report
}

// Evaluate calls Objectives, or else the genome's Evaluate, on a clone. In eaopt, what Evaluate does to a genome lasts, so the design keeps that.
func (b *batch) Evaluate(ctx context.Context, trial moea.Trial) (outcome moea.Outcome, err error) {
	d := b.designs[trial.ID-1]
	genome := d.bred.Clone()
	outcome.F, outcome.G, err = outputsOf(ctx, genome)
	if err == nil && !b.several && b.ledger.allows(genome) {
		d.left = genome
	}
	return outcome, err
}

func outputsOf(ctx context.Context, genome eaopt.Genome) (f, g []float64, err error) {
	if several, is := genome.(Genome); is {
		f, g, err = several.Objectives(ctx)
		return slices.Clone(f), slices.Clone(g), err
	}
	fitness, err := genome.Evaluate()
	return []float64{fitness}, nil, err
}

func (b *batch) Ask(_ context.Context, dst []moea.Trial) ([]moea.Trial, error) {
	if !b.asked {
		dst = append(dst, b.trials...)
	}
	b.asked = true
	return dst, nil
}

func (b *batch) Judge(s *moea.Solution, id int, report *moea.Report) error {
	d := b.designs[id-1]
	d.report = moea.Report{Err: report.Err, Duration: report.Duration}
	if d.report.Log = report.Log; report.Err == nil {
		problem, _ := b.problemFor(report.Outcome)
		var outcome moea.Outcome
		if outcome, d.report.Err = problem.Complete(d.x, report.Outcome); d.report.Err == nil || outcome.Partial != nil {
			d.report.Outcome = outcome
		}
	}
	*s = d.solution(id, b.trials[id-1].Operator)
	return nil
}

func (b *batch) Save(s *moea.Solution) error { return b.replay.record(b.designs[s.ID-1], s.Operator) }

func (b *batch) Admit(s *moea.Solution) error {
	b.designs[s.ID-1].done.Store(true)
	if b.state.Solutions = append(b.state.Solutions, *s); s.Status == moea.OK {
		b.state.Successes++
	}
	return nil
}

func (b *batch) State() runner.State { return b.state }

// A batch is whole from the start, is not resumed, and has no stall to watch.

func (*batch) Breed(context.Context, int) error          { return nil }
func (*batch) Release([]moea.Trial)                      {}
func (*batch) Forget(moea.Trial)                         {}
func (*batch) Score(*moea.Solution) (runner.Score, bool) { return runner.Score{}, false }
