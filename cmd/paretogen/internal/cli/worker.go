package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/cluster"
)

type workerFlags struct {
	nats  natsFlags
	slots int
	idle  time.Duration
	seed  *uint64
}

func workerCommand(c *console) *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker STUDY --nats URL",
		Short: "Evaluate designs for a run on another machine",
		Long: `Evaluate designs for "paretogen run STUDY --nats URL" with the simulator of this
machine's copy of the study. Workers may join and leave at any time.

Ctrl-C once lets the running evaluations finish; twice leaves them to other workers.`,
		Example: "  paretogen worker study.yaml --nats nats://head:4222 --slots 8 --idle 10m",
		Args:    oneArgument("a study file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	f.nats.addTo(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.slots, "slots", 1, "make `N` evaluations at a time")
	flags.DurationVar(&f.idle, "idle", 0, "leave after this long without a job, such as 10m (default: never)")
	flags.Func("seed", "serve a run that was given --seed `N`", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("give a whole number from 0 up, in plain digits")
		}
		f.seed = &seed
		return nil
	})
	return cmd
}

func (f *workerFlags) run(ctx context.Context, c *console, studyPath string) (err error) {
	switch {
	case f.nats.url == "":
		return errors.New("worker needs the server that the run uses, such as --nats nats://head:4222")
	case f.slots < 1:
		return fmt.Errorf("--slots is %d; give at least 1", f.slots)
	case f.idle < 0:
		return fmt.Errorf("--idle is %v; give a time above zero, such as 10m", f.idle)
	}
	s, err := study.Load(studyPath)
	if err != nil {
		return err
	}
	if f.seed != nil {
		s.Options.Seed = *f.seed
	}
	watch, err := s.WatchSimulator()
	if err != nil {
		return err
	}
	config, err := f.nats.config(s, watch.Fingerprint())
	if err != nil {
		return err
	}
	progress := &progress{out: c.stderr}
	ctx, drain, stopWatching := watchSignals(ctx, progress.note)
	defer stopWatching()
	evaluator, closeEvaluator, err := s.Evaluator(progress.notify)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeEvaluator()) }()
	guard := fingerprint.NewGuard(watch, evaluator, progress.notify)
	err = cluster.Work(ctx, config, guard, cluster.WorkerOptions{Slots: f.slots, Idle: f.idle, Drain: drain, Notify: progress.notify})
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	}
	return err
}
