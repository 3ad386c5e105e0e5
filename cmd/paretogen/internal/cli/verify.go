package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// verifyOperator marks the evaluations that --verify adds to a run.
const verifyOperator = "verify"

// check evaluates the answers, and prints what was predicted beside what was measured.
func (a *advice) check(ctx context.Context, answers []inverse.Answer) ([]table.Check, error) {
	for i, answer := range answers {
		if err := a.allowed(answer.X); err != nil && (answer.Source == inverse.Predicted || a.archive.Problem().Noisy) {
			return nil, fmt.Errorf("%s does not allow answer %d (%w), so nothing was evaluated; "+
				"change the study, or make a run with its bounds by `learn --study`", a.study, i+1, err)
		}
	}
	v := &verification{advice: a, answers: answers, made: map[moea.DesignKey][]moea.Solution{}}
	err := v.evaluate(ctx)
	archive, calls := v.after, v.calls
	if archive == nil {
		return nil, err
	}
	if included, fault := archive.Including(a.asked.Limited()...); fault == nil && included != archive {
		archive = included
		for _, made := range v.made {
			for k := range made {
				made[k], _ = archive.Solution(made[k].ID)
			}
		}
	}
	checks := make([]table.Check, len(answers))
	screened, designs := surrogate.Screen(archive), archive.Designs()
	for i, answer := range answers {
		checks[i].Answer = answer
		checks[i].Calls = lists.Map(staged.Calls(archive.Stages(), answer.X), func(x []float64) table.Measurement { return v.measure(answer, x, archive, screened) })
		v.combine(&checks[i], designs)
		checks[i].Broken = a.brokenLimits(checks[i])
	}
	err = errors.Join(err, a.show(table.Checks(designs, checks, len(a.asked.Tolerance) > 0), archive, checks))
	switch {
	case v.changed != nil:
		a.console.note("Note: since %s was run, %v. These results are kept apart in that file, and are not on its front.", a.path, v.changed)
	case calls.Failures > 0:
		a.console.note("Added %s to %s, of which %d failed.", counted(calls.Calls, "evaluation"), a.path, calls.Failures)
	case calls.Calls > 0:
		a.console.note("Added %s to %s.", counted(calls.Calls, "evaluation"), a.path)
	}
	if archive.Problem().Noisy {
		noteAgreement(a.console, checks)
	} else {
		noteAccuracy(a.console, designs, checks)
	}
	noteBands(a.console, archive.Problem(), checks)
	if archive.Staged() {
		a.noteOtherStages()
	}
	for _, c := range a.bridge.study.Problem.Constraints {
		if c.Limited() && !slices.Contains(archive.Problem().Constraints, moea.Between(c.Name, c.Min, c.Max)) {
			a.console.note("Note: %s has no constraint that %s be %s, so its answers may break it.", a.path, c.Name, describeLimits(c))
		}
	}
	switch {
	case err != nil:
	case slices.ContainsFunc(checks, func(c table.Check) bool { return c.Actual.ID == 0 }):
		err = fmt.Errorf("%w before every answer was evaluated", errInterrupted)
	case calls.Calls > 0 && calls.Failures == calls.Calls:
		err = errors.New("no answer could be verified, since every call of the simulator failed")
	default:
		err = v.verdict(checks)
	}
	return checks, err
}

// measure returns the result of one call of an answer.
func (v *verification) measure(answer inverse.Answer, x []float64, archive *moea.Archive, screened surrogate.Screened) table.Measurement {
	made := lists.Map(v.made[v.keyOf(x)], screened.Judge)
	if archive.Problem().Noisy {
		return averageRepeats(archive.Problem(), made)
	}
	s, _ := archive.Find(x)
	if answer.Source == inverse.Evaluated && v.changed == nil && !archive.Staged() {
		s, _ = archive.Solution(answer.ID)
	} else if len(made) > 0 {
		s = slices.MaxFunc(made, func(s, t moea.Solution) int { return s.ID - t.ID })
	}
	s = screened.Judge(s)
	return table.Measurement{Actual: s, Measured: measuredCurves(archive.Problem(), s)}
}

// A verification is the evaluation of some answers.
type verification struct {
	*advice
	answers []inverse.Answer
	// changed is nil if the study's simulator is the run's.
	changed *fingerprint.ChangedError
	// after holds the results of that simulator, and made the new ones by the call that was asked for, which it may have rounded.
	after *moea.Archive
	made  map[moea.DesignKey][]moea.Solution
	calls status.Tally
}

func (v *verification) keyOf(x []float64) moea.DesignKey {
	return moea.KeyOf(v.archive.Space().Encode(x))
}

// open finds out whether the study's simulator is the run's, and opens the run's file.
func (v *verification) open(watch *fingerprint.Watch) (file *runfile.File, run runfile.Run, err error) {
	run, err = fingerprint.Prepare(v.path, moea.Definition{Problem: v.archive.Problem(), Seed: v.options.Seed}, func(run runfile.Run) (runfile.Amendment, error) {
		change, err := fingerprint.Reconcile(run, watch.For(run), fingerprint.Statement{})
		if errors.As(err, &v.changed) {
			return runfile.Amendment{}, nil
		}
		return change, err
	})
	if err == nil {
		file, err = runfile.Open(v.path, run.Problem, v.options.Seed)
	}
	return file, run, err
}

// evaluate adds to the run each answer that it has no result for. It saves no
// checkpoint and leaves the run's problem as it is, so a search resumes where it was.
func (v *verification) evaluate(ctx context.Context) (err error) {
	a, answers := v.advice, v.answers
	progress := &progress{out: a.console.stderr, overhear: a.overhear}
	ctx, drain, stopWatching := watchSignals(ctx, progress.note)
	defer stopWatching()

	s, problem, seed := a.bridge.study, a.archive.Problem(), a.options.Seed
	s.Options.Seed = seed
	simulator, closeSimulator, err := s.Evaluator(progress.notify)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeSimulator()) }()
	watch, err := s.WatchSimulator()
	if err != nil {
		return err
	}
	file, run, err := v.open(watch)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	file.Notify(progress.notify)
	guard, err := fingerprint.Bind(file, run, watch, bridged{a.bridge, simulator}, progress.notify)
	if err != nil {
		return err
	}
	var store moea.Store = file
	if v.changed != nil {
		store = apartStore{file, run, watch.Fingerprint()}
	}
	defer func() { err = errors.Join(err, guard.Close(closeSimulator)) }()
	engine, err := paretogen.NewEngine(run.Problem, paretogen.Options{Seed: seed, Retries: s.Options.Retries, Store: store, Observer: progress.observe})
	if err != nil {
		return err
	}
	var trials []moea.Trial
	if problem.Noisy {
		trials, err = submitRepeats(engine, answers, max(a.repeats, 1))
	} else {
		trials, err = submit(engine, answers, v.changed == nil)
	}
	if err != nil {
		return err
	}
	if v.after = engine.Archive(); len(trials) == 0 {
		a.console.note("Every answer is evaluated already, so the simulator is not called.")
		return nil
	}
	what := counted(len(trials), "new design")
	if problem.Noisy || problem.Staged() {
		what = "by " + counted(len(trials), "new evaluation")
	}
	a.console.note("Verifying %s with the simulator of %s", what, a.study)
	options := moea.RunOptions{
		Workers: s.Options.Workers, Timeout: s.Options.Timeout, Stop: moea.Stop{Outage: s.Options.Stop.Outage}, Drain: drain, Notify: progress.notify,
	}
	asked := map[int]moea.DesignKey{}
	for _, trial := range trials {
		asked[trial.ID] = v.keyOf(trial.X)
	}
	for err == nil && len(trials) > 0 {
		progress.start(progress.now, progress.now.Calls+len(trials))
		err = engine.Evaluate(ctx, guard, trials, options)
		progress.stop()
		var again []moea.Trial
		for _, trial := range trials {
			key := asked[trial.ID]
			if s, told := v.after.Solution(trial.ID); told {
				v.made[key] = append(v.made[key], s)
			}
			if retry, due := engine.Retry(trial.ID); due {
				again, asked[retry.ID] = append(again, retry), key
			}
		}
		trials = again
	}
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	v.calls = progress.now
	return err
}

// submit returns a trial for each distinct call of the answers that has no result yet. Those of an evaluated one have, if the simulator is the same.
func submit(engine *moea.Engine, answers []inverse.Answer, same bool) ([]moea.Trial, error) {
	archive := engine.Archive()
	keyOf := func(x []float64) moea.DesignKey { return moea.KeyOf(archive.Space().Encode(x)) }
	// An interrupted search may be waiting for the same design, and would pay for it again.
	pending, chosen := map[moea.DesignKey]moea.Trial{}, map[moea.DesignKey]bool{}
	for _, trial := range engine.Pending() {
		pending[keyOf(trial.X)] = trial
	}
	var trials []moea.Trial
	for _, answer := range answers {
		for _, x := range staged.Calls(archive.Stages(), answer.X) {
			key := keyOf(x)
			if known, _ := archive.Find(x); same && answer.Source == inverse.Evaluated || known.Status == moea.OK || chosen[key] {
				continue
			}
			trial, waiting := pending[key]
			if !waiting {
				var err error
				if trial, err = engine.Submit(x, verifyOperator); err != nil {
					return nil, err
				}
			}
			trials, chosen[key] = append(trials, trial), true
		}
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
			values++
			if math.Abs(actual-check.F[k]) <= 2*check.FSD[k]+roundingShare*math.Abs(actual) {
				within++
			}
		}
		if !archive.Feasible(check.Actual) {
			infeasible++
		}
	}
	if values > 0 {
		c.note("%d of %d predicted objective values were within two standard deviations%s.", within, values, leftOut(checks))
	}
	if infeasible > 0 {
		c.note("%s broke a constraint.", counted(infeasible, "predicted design"))
	}
}

// leftOut ends a count of values with the designs that gave none.
func leftOut(checks []table.Check) string {
	failed := lists.Keep(checks, func(c table.Check) bool { return c.Actual.ID > 0 && c.Actual.Status != moea.OK })
	if len(failed) == 0 {
		return ""
	}
	return fmt.Sprintf(", not counting %s that gave no result", counted(len(failed), "design"))
}
