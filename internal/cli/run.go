package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/study"
	"github.com/paretogen/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

var errInterrupted = errors.New("interrupted")

type runFlags struct {
	out    string
	budget int // 0 keeps the study's
	seed   *uint64
	format format
}

func runCommand(c *console) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run STUDY",
		Short: "Optimise a study, or resume it",
		Long: `Optimise a study and print its front. Every evaluation is saved in the run file as it
arrives. The same command again resumes, and a larger budget continues.

Ctrl-C once lets the running evaluations finish; twice stops them.`,
		Example: "  paretogen run study.yaml\n  paretogen run study.yaml --seed 2 --out second.db",
		Args:    oneArgument("a study file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.out, "out", "o", "", "keep the run in the file `RUN` (default: STUDY with the extension .db)")
	flags.Func("budget", "spend `N` simulator calls in all, whatever the study says", func(text string) (err error) {
		if f.budget, err = strconv.Atoi(text); err != nil || f.budget < 1 || f.budget > math.MaxInt32 {
			return fmt.Errorf("give a whole number from 1 to %d, in plain digits", math.MaxInt32)
		}
		return nil
	})
	flags.Func("seed", "use the seed `N`, whatever the study says", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("give a whole number from 0 up, in plain digits")
		}
		f.seed = &seed
		return nil
	})
	f.format.addTo(cmd)
	return cmd
}

func (f *runFlags) run(ctx context.Context, c *console, studyPath string) error {
	if info, err := os.Stat(studyPath); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name the study file in it, such as %s", studyPath, filepath.Join(studyPath, studyFile))
	}
	s, err := study.Load(studyPath)
	if err != nil {
		return err
	}
	if f.budget > 0 {
		s.Options.Budget = f.budget
	}
	if f.seed != nil {
		s.Options.Seed = *f.seed
	}
	runPath := f.out
	if runPath == "" {
		runPath = strings.TrimSuffix(studyPath, filepath.Ext(studyPath)) + ".db"
	}

	result, err := optimize(ctx, c, s, runPath)
	if failed, ok := errors.AsType[*moea.AllFailedError](err); ok {
		return explainAllFailed(failed, result.Archive.Calls(), s.Options.Budget)
	}
	if result == nil || err != nil && len(result.Archive.Solutions()) == 0 && result.Stop != moea.Interrupted {
		return err
	}
	err = errors.Join(err, summarize(c, result, runPath, f.format))
	switch {
	case err != nil:
		return err
	case result.Stop == moea.Interrupted && result.Archive.Calls() < s.Options.Budget:
		return fmt.Errorf("%w after %d of %d evaluations; the same command goes on from here", errInterrupted, result.Archive.Calls(), s.Options.Budget)
	case len(result.Archive.Points()) == 0:
		return fmt.Errorf("every evaluation in %s has failed; mend the simulator, then raise the budget or delete that file", runPath)
	}
	return nil
}

// optimize runs the study. When it returns, the simulator has ended and the run file is closed.
func optimize(ctx context.Context, c *console, s *study.Study, runPath string) (_ *paretogen.Result, err error) {
	evaluator, closeEvaluator, err := s.Evaluator()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, closeEvaluator()) }()
	store, err := runfile.Open(runPath, s.Problem, s.Options.Seed)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	stored, _, err := store.Load()
	if err != nil {
		return nil, err
	}

	options := s.Options
	before := tallyOf(stored)
	switch {
	case len(stored) == 0:
		c.note("Running %s for %s, into %s", s.Problem.Name, counted(options.Budget, "evaluation"), runPath)
	case before.calls >= options.Budget:
		c.note("Found %s in %s, so the budget of %d is spent. A larger budget continues the run.", counted(len(stored), "evaluation"), runPath, options.Budget)
	default:
		c.note("Resuming %s: found %s in %s, %d to go", s.Problem.Name, counted(len(stored), "evaluation"), runPath, options.Budget-before.calls)
	}
	progress := startProgress(c.stderr, before, options.Budget)
	defer progress.stop()
	ctx, drain, stopWatching := watchSignals(ctx, progress.note)
	defer stopWatching()

	options.Store, options.Observer, options.Drain = store, progress.observe, drain
	result, err := paretogen.Optimize(ctx, s.Problem, evaluator, options)
	if result != nil && result.Stop == moea.Interrupted && errors.Is(err, context.Canceled) {
		err = nil
	}
	return result, err
}

// logLinesShown bounds the simulator's log in an error message.
const logLinesShown = 20

func explainAllFailed(failed *moea.AllFailedError, calls, budget int) error {
	var text strings.Builder
	if log := strings.TrimSpace(failed.Last.Log); log != "" {
		lines := strings.Split(table.Printable(log), "\n")
		text.WriteString("\nIts log ends:\n  | " + strings.Join(lines[max(len(lines)-logLinesShown, 0):], "\n  | "))
	}
	if calls < budget {
		fmt.Fprintf(&text, "\nStopped to save the other %s. Mend the simulator; running again goes on from here.", counted(budget-calls, "call"))
	} else {
		text.WriteString("\nMend the simulator; running again with a larger budget goes on from here.")
	}
	return fmt.Errorf("%w%s", failed, text.String())
}
