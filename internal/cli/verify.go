package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// verifyOperator marks the evaluations that --verify adds to a run.
const verifyOperator = "verify"

// check evaluates the answers, and prints what was predicted beside what was measured.
func (a *advice) check(ctx context.Context, answers []inverse.Answer) error {
	for i, answer := range answers {
		if _, err := a.bridge.design(answer.X); err != nil && (answer.Source == inverse.Predicted || a.archive.Problem().Noisy) {
			return fmt.Errorf("%s does not allow answer %d (%w), so nothing was evaluated; "+
				"change the study, or make a run with its bounds by `learn --study`", a.study, i+1, err)
		}
	}
	archive, calls, err := a.evaluate(ctx, answers)
	if archive == nil {
		return err
	}
	checks := make([]table.Check, len(answers))
	for i, answer := range answers {
		checks[i].Answer = answer
		if answer.Source == inverse.Evaluated {
			checks[i].Actual, _ = archive.Solution(answer.ID)
		} else {
			checks[i].Actual, _ = archive.Find(answer.X)
		}
	}
	if archive.Problem().Noisy {
		averageRepeats(checks, a.archive, archive)
	}
	err = errors.Join(err, a.console.print(table.Checks(archive, checks), a.format))
	if calls.calls > 0 {
		a.console.note("Added %s to %s.", counted(calls.calls, "evaluation"), a.path)
	}
	if archive.Problem().Noisy {
		noteAgreement(a.console, checks)
	} else {
		noteAccuracy(a.console, archive, checks)
	}
	for _, c := range a.bridge.study.Problem.Constraints {
		if !slices.Contains(archive.Problem().Constraints, c) {
			a.console.note("Note: %s has no constraint that %s be %s, so its answers may break it.", a.path, c.Name, describeLimits(c))
		}
	}
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(checks, func(c table.Check) bool { return c.Actual.ID == 0 }):
		return fmt.Errorf("%w before every answer was evaluated", errInterrupted)
	case calls.calls > 0 && calls.failures == calls.calls:
		return errors.New("no answer could be verified, since every call of the simulator failed")
	}
	return nil
}

// evaluate adds to the run each answer that it has no result for. It saves no
// checkpoint and leaves the run's problem as it is, so a search resumes where it was.
func (a *advice) evaluate(ctx context.Context, answers []inverse.Answer) (_ *moea.Archive, calls tally, err error) {
	progress := &progress{out: a.console.stderr}
	ctx, drain, stopWatching := watchSignals(ctx, progress.note)
	defer stopWatching()

	s, problem, seed := a.bridge.study, a.archive.Problem(), a.options.Seed
	s.Options.Seed = seed
	simulator, closeSimulator, err := s.Evaluator(progress.notify)
	if err != nil {
		return nil, calls, err
	}
	defer func() { err = errors.Join(err, closeSimulator()) }()
	store, err := runfile.Open(a.path, problem, seed)
	if err != nil {
		return nil, calls, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	engine, err := paretogen.NewEngine(problem, paretogen.Options{Seed: seed, Retries: s.Options.Retries, Store: store, Observer: progress.observe})
	if err != nil {
		return nil, calls, err
	}
	var trials []moea.Trial
	if problem.Noisy {
		trials, err = submitRepeats(engine, answers, max(a.repeats, 1))
	} else {
		trials, err = submit(engine, answers)
	}
	if err != nil {
		return nil, calls, err
	}
	if len(trials) == 0 {
		a.console.note("Every answer is evaluated already, so the simulator is not called.")
		return engine.Archive(), calls, nil
	}
	what := counted(len(trials), "new design")
	if problem.Noisy {
		what = "by " + counted(len(trials), "new evaluation")
	}
	a.console.note("Verifying %s with the simulator of %s", what, a.study)
	options := moea.RunOptions{
		Workers: s.Options.Workers, Timeout: s.Options.Timeout, Stop: moea.Stop{Outage: s.Options.Stop.Outage}, Drain: drain, Notify: progress.notify,
	}
	for ; err == nil && len(trials) > 0; trials = retries(engine, trials) {
		progress.start(progress.now, progress.now.calls+len(trials))
		err = engine.Evaluate(ctx, bridged{a.bridge, simulator}, trials, options)
		progress.stop()
	}
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	return engine.Archive(), progress.now, err
}

// retries returns a new trial for each that failed and has calls left.
func retries(engine *moea.Engine, trials []moea.Trial) (again []moea.Trial) {
	for _, trial := range trials {
		if retry, due := engine.Retry(trial.ID); due {
			again = append(again, retry)
		}
	}
	return again
}

// submit returns a trial for each distinct answer that has no result yet.
func submit(engine *moea.Engine, answers []inverse.Answer) ([]moea.Trial, error) {
	archive := engine.Archive()
	keyOf := func(x []float64) moea.DesignKey { return moea.KeyOf(archive.Space().Encode(x)) }
	// An interrupted search may be waiting for the same design, and would pay for it again.
	pending, chosen := map[moea.DesignKey]moea.Trial{}, map[moea.DesignKey]bool{}
	for _, trial := range engine.Pending() {
		pending[keyOf(trial.X)] = trial
	}
	var trials []moea.Trial
	for _, answer := range answers {
		key := keyOf(answer.X)
		if known, _ := archive.Find(answer.X); answer.Source == inverse.Evaluated || known.Status == moea.OK || chosen[key] {
			continue
		}
		trial, waiting := pending[key]
		if !waiting {
			var err error
			if trial, err = engine.Submit(answer.X, verifyOperator); err != nil {
				return nil, err
			}
		}
		trials, chosen[key] = append(trials, trial), true
	}
	return trials, nil
}

// noteAccuracy says how well the error bars held.
func noteAccuracy(c *console, archive *moea.Archive, checks []table.Check) {
	within, values, infeasible := 0, 0, 0
	for _, check := range checks {
		if check.Source != inverse.Predicted || check.Actual.Status != moea.OK {
			continue
		}
		for k, actual := range check.Actual.F {
			if values++; math.Abs(actual-check.F[k]) <= 2*check.FSD[k] {
				within++
			}
		}
		if !archive.Feasible(check.Actual) {
			infeasible++
		}
	}
	if values > 0 {
		c.note("%d of %d predicted objective values were within two standard deviations.", within, values)
	}
	if infeasible > 0 {
		c.note("%s broke a constraint.", counted(infeasible, "predicted design"))
	}
}
