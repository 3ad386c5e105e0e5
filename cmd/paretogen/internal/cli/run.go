package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/cluster"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

var errInterrupted = errors.New("interrupted")

type runFlags struct {
	out    string
	budget int // 0 keeps the study's
	seed   *uint64
	format format
	// simulator is what the user says of an edit.
	simulator fingerprint.Decision
	nats      natsFlags
}

func runCommand(c *console) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run STUDY",
		Short: "Optimise a study, or resume it",
		Long: `Optimise a study and print its front. Every evaluation is saved in the run file as it
arrives. The same command again resumes, and a larger budget continues.

Ctrl-C once lets the running evaluations finish; twice stops them.`,
		Example: "  paretogen run study.yaml\n  paretogen run study.yaml --budget 500 --out longer.db",
		Args:    oneArgument("a study file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.out, "out", "o", "", "keep the run in the file `RUN` (default: STUDY with the extension .db)")
	flags.Func("budget", "spend `N` simulator calls in all, or their cost at the last level, whatever the study says", func(text string) (err error) {
		if f.budget, err = strconv.Atoi(text); err != nil || f.budget < 1 || f.budget > math.MaxInt32 {
			return fmt.Errorf("give a whole number from 1 to %d, in plain digits", math.MaxInt32)
		}
		return nil
	})
	flags.Func("seed", "use the seed `N`; unless it is the study's, the default run file ends in -seedN.db", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("give a whole number from 0 up, in plain digits")
		}
		f.seed = &seed
		return nil
	})
	addSimulatorFlag(cmd, &f.simulator)
	f.format.addTo(cmd)
	f.nats.addTo(cmd)
	flags.DurationVar(&f.nats.lease, "lease", cluster.DefaultLease, "with --nats, give a job to another worker when its own is silent for this long")
	return cmd
}

func (f *runFlags) run(ctx context.Context, c *console, studyPath string) error {
	if info, err := os.Stat(studyPath); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name the study file in it, such as %s", studyPath, filepath.Join(studyPath, studyFile))
	}
	if err := f.nats.check(); err != nil {
		return err
	}
	s, err := study.Load(studyPath)
	if err != nil {
		return err
	}
	if f.budget > 0 {
		if err := s.CheckBudget(f.budget); err != nil {
			return fmt.Errorf("--budget: %w", err)
		}
		s.Options.Budget = f.budget
	}
	stem := strings.TrimSuffix(studyPath, filepath.Ext(studyPath))
	if f.seed != nil && *f.seed != s.Options.Seed {
		// Whoever asks for another seed wants another run, not more of the study's own.
		s.Options.Seed, stem = *f.seed, fmt.Sprintf("%s-seed%d", stem, *f.seed)
	}
	runPath := cmp.Or(f.out, stem+".db")
	if err := s.LoadPastWork(runPath, c.note); err != nil {
		return err
	}

	result, err := f.optimize(ctx, c, s, runPath)
	if failed, is := errors.AsType[*moea.AllFailedError](err); is {
		if stages := s.Problem.Stages(); staged.Levelled(s.Problem) && stages.Of(failed.Last.X).Level < stages.Last() {
			return fmt.Errorf("%w\nThe last call (%s) was coarse. If only that level is broken, take it off the fidelity's values", explainAllFailed(err), staged.Name(s.Problem, failed.Last.X))
		}
		return explainAllFailed(err)
	}
	if _, doubted := errors.AsType[*runner.DoubtError](err); doubted {
		return fmt.Errorf("%w\nWhat is in doubt is set aside. Mend the simulator; running again evaluates it anew", err)
	}
	if result != nil && errors.Is(err, runfile.ErrNotSaved) {
		return explainUnsaved(c, result.Archive, runPath, err)
	}
	if result == nil || err != nil && result.Archive.Len() == 0 && result.Stop != runner.Interrupted {
		return err
	}
	err = errors.Join(err, summarize(c, result, runPath, f.format))
	noteCorrected(c, s.Options.Start, result.Archive.Records(), runPath)
	switch result.Stop {
	case runner.TimeUp:
		c.note("\nThe run has had the %v of stop.after. The same command again gives it as long again.", s.Options.Stop.After)
	case runner.Stalled:
		what := "evaluation"
		if s.Problem.Staged() {
			what = "complete design"
		}
		c.note("\nThe front has barely moved in %s. To go on, raise or remove stop.stalled.", counted(s.Options.Stop.Stalled, what))
	default:
	}
	done := status.TallyOf(result.Archive.Records())
	switch early := result.Stop == runner.Interrupted && !done.Spends(s.Options.Budget, s.Problem); {
	case err != nil:
		return err
	case early && staged.Levelled(s.Problem):
		return fmt.Errorf("%w with %s of the budget of %d spent; run it again to resume", errInterrupted, costText(done.Cost), s.Options.Budget)
	case early:
		return fmt.Errorf("%w after %d of %d evaluations; run it again to resume", errInterrupted, done.Calls, s.Options.Budget)
	case len(result.Archive.Points())+len(result.Archive.Outside()) == 0 && result.Stop != runner.TimeUp:
		return fmt.Errorf("every evaluation in %s has failed; mend the simulator, then run again", runPath)
	}
	return nil
}

// optimize runs the study. When it returns, the simulator and plugins have ended and the run file is closed.
func (f *runFlags) optimize(ctx context.Context, c *console, s *study.Study, runPath string) (_ *paretogen.Result, err error) {
	// Signals are caught until the very end, so that none cuts the closing short.
	progress := &progress{out: c.stderr, levelled: staged.Levelled(s.Problem)}
	ctx, drain, stopWatching := watchSignals(ctx, progress.note)
	defer stopWatching()

	// With workers elsewhere, this machine need not have the simulator.
	var evaluator moea.Evaluator
	closeEvaluator := func() error { return nil }
	if f.nats.url == "" {
		if evaluator, closeEvaluator, err = s.Evaluator(progress.notify); err != nil {
			return nil, err
		}
	}
	defer func() { err = errors.Join(err, closeEvaluator()) }()
	running, err := startPlugins(ctx, s, s.PluginNames(), progress.note)
	if err != nil {
		return nil, err
	}
	defer running.close()
	watch, err := s.WatchSimulator()
	if err != nil {
		return nil, err
	}
	old, err := reconcile(s, fingerprint.Opening{
		Path:      runPath,
		Watch:     watch,
		Said:      fingerprint.Statement{Decision: f.simulator, Budget: s.Options.Budget},
		Elsewhere: f.nats.url != "" && lacksSimulator(s, watch),
		Note:      c.note,
	})
	if err != nil {
		return nil, err
	}
	if len(old.Solutions) > 0 && old.Seed != s.Options.Seed {
		c.note("%s holds a run with seed %d, which now goes on with seed %d. For a separate run, give --out another file.", runPath, old.Seed, s.Options.Seed)
	}
	store, err := runfile.Open(runPath, s.Problem, s.Options.Seed)
	if err != nil {
		return nil, err
	}
	defer func() {
		if closing := store.Close(); closing != nil && errors.Is(err, runfile.ErrNotSaved) {
			err = closing // the last word on where the results are
		} else {
			err = errors.Join(err, closing)
		}
	}()
	store.Notify(progress.notify)
	stored, checkpoint, err := store.Load()
	if err != nil {
		return nil, err
	}

	options := s.Options
	options.Algorithm.Models = running.models
	noteStart(c, s.Problem, stored, options.Budget, runPath)
	noteForbidden(c, s.Problem, checkpoint.Pending)
	if f.nats.url != "" {
		coordinator, err := f.nats.coordinator(ctx, progress, s, watch, store, old)
		if err != nil {
			return nil, err
		}
		evaluator, closeEvaluator = coordinator, coordinator.Close
	} else {
		store.DeferCheckpoints()
		guard, unbound := fingerprint.Bind(store, old, watch, evaluator, progress.notify)
		if evaluator = guard; unbound != nil {
			return nil, unbound
		}
		defer func() { err = errors.Join(err, guard.Close(closeEvaluator)) }()
	}
	progress.start(status.TallyOf(stored), options.Budget)
	defer progress.stop()

	options.Store, options.Observer, options.Notify, options.Drain = store, progress.observe, progress.notify, drain
	result, err := paretogen.Optimize(ctx, s.Problem, evaluator, options)
	if result != nil && result.Stop == runner.Interrupted && errors.Is(err, context.Canceled) {
		err = nil
	}
	if result != nil {
		result.Notes = append(running.notes(), result.Notes...)
	}
	return result, err
}

// noteStart says what a run has so far, and what is left of its budget.
func noteStart(c *console, problem moea.Problem, stored []moea.Solution, budget int, runPath string) {
	before := status.TallyOf(stored)
	whole, found := counted(budget, "evaluation"), counted(len(stored), "evaluation")+" in "+runPath
	if staged.Levelled(problem) {
		whole, found = "the cost of "+whole+" at the last level", found+" at a cost of "+costText(before.Cost)
	}
	switch spent := before.Spends(budget, problem); {
	case spent && stored[len(stored)-1].Status.Failure():
		c.note("Found %s, for a budget of %d.", found, budget)
	case len(stored) == 0:
		c.note("Running %s for %s, into %s", problem.Name, whole, runPath)
	case !slices.ContainsFunc(stored, func(s moea.Solution) bool { return s.Origin != record.Imported }):
		c.note("Running %s for %s, from the %s in %s", problem.Name, whole, counted(len(stored), "imported row"), runPath)
	case spent:
		c.note("Found %s, so the budget of %d is spent. A larger budget continues the run.", found, budget)
	default:
		c.note("Resuming %s: found %s, %s to go", problem.Name, found, costText(float64(budget)-before.Cost))
	}
}

// noteForbidden names the pending designs that the engine will leave out, since the study no longer allows them.
func noteForbidden(c *console, problem moea.Problem, pending []moea.Trial) {
	var forbidden []string
	for _, trial := range pending {
		if why := problem.Check(trial.X); why != nil {
			forbidden = append(forbidden, fmt.Sprintf("%d (%v)", trial.ID, why))
		}
	}
	if len(forbidden) > 0 {
		c.note("Note: dropping %s that the study no longer allows, at no cost to the budget: %s.", counted(len(forbidden), "pending design"), listed(forbidden))
	}
}

// logLinesShown bounds the simulator's log in an error message.
const logLinesShown = 20

// explainAllFailed adds the log and the way forward to an error that wraps a *moea.AllFailedError.
func explainAllFailed(err error) error {
	failed, _ := errors.AsType[*moea.AllFailedError](err)
	var text strings.Builder
	if log := strings.TrimSpace(failed.Last.Log); !strings.Contains(failed.Last.Error, log) {
		lines := strings.Split(table.Printable(log), "\n")
		text.WriteString("\nIts log ends:\n  | " + strings.Join(lines[max(len(lines)-logLinesShown, 0):], "\n  | "))
	}
	text.WriteString("\nMend the simulator or what it needs, then run again. These calls are then repeated, at no cost to the budget.")
	if !failed.Controlled {
		text.WriteString("\nIf the designs themselves are at fault, running again with budget to spare goes on past them.")
	}
	return fmt.Errorf("%w%s", err, text.String())
}
