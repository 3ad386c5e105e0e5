package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

const defaultRound = 8

type suggestFlags struct {
	out    string
	count  int
	given  givenFlag
	format format
	// simulator is what the user says of an edit.
	simulator fingerprint.Decision
}

func suggestCommand(c *console) *cobra.Command {
	f := suggestFlags{count: defaultRound}
	cmd := &cobra.Command{
		Use:   "suggest STUDY",
		Short: "Print the next designs for a person to make",
		Long: `Print the next designs, with ids and empty columns for their results, and remember them
as pending. Designs that are still pending come first, so asking again is harmless.

The study needs no command and no budget. Give the results back with "tell".`,
		Example: "  paretogen suggest study.yaml -n 6 --format csv > week1.csv\n  paretogen tell study.db week1.csv",
		Args:    oneArgument("a study file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "keep the run in the file `RUN` (default: STUDY with the extension .db)")
	cmd.Flags().FuncP("number", "n", fmt.Sprintf("print `N` designs (default %d)", defaultRound), func(text string) (err error) {
		if f.count, err = strconv.Atoi(text); err != nil || f.count < 1 || f.count > lab.MaxRound {
			return fmt.Errorf("give a whole number from 1 to %d", lab.MaxRound)
		}
		return nil
	})
	addSimulatorFlag(cmd, &f.simulator)
	f.given.addTo(cmd)
	f.format.addTo(cmd)
	return cmd
}

func (f *suggestFlags) run(ctx context.Context, c *console, studyPath string) error {
	s, err := study.LoadDefinition(studyPath)
	if err != nil {
		return err
	}
	conditions, err := f.given.some(s.Problem)
	if err != nil {
		return err
	}
	runPath := cmp.Or(f.out, strings.TrimSuffix(studyPath, filepath.Ext(studyPath))+".db")
	_, running, err := prepare(ctx, s, fingerprint.Opening{Path: runPath, Said: fingerprint.Statement{Decision: f.simulator}, Note: c.note})
	if err != nil {
		return err
	}
	defer running.close()
	round, err := lab.SuggestGiven(ctx, runPath, s.Problem, s.Options, f.count, conditions)
	if err != nil {
		return err
	}
	archive, _, err := readRun(runPath)
	if err != nil {
		return err
	}
	if err := c.print(table.Worksheet(archive.Problem(), round.Trials), f.format); err != nil {
		return err
	}
	for _, note := range append(running.notes(), round.Notes...) {
		c.note("Note: %s", note.Message)
	}
	noun := "new design"
	if archive.Staged() {
		noun = "new call"
	}
	c.note("%s, from the %s in %s.", counted(len(round.Trials)-round.Again, noun), counted(round.Results, "result"), runPath)
	if staged.Levelled(archive.Problem()) && len(round.Trials) > 0 {
		noteCost(c, archive, round.Trials, s.Options.Budget)
	}
	if round.Again > 0 {
		c.note("%d still pending from before; a larger -n adds to them, and retract withdraws one.", round.Again+round.Pending-len(round.Trials))
	}
	if len(round.Begun) > 0 {
		c.note("Some results are still to be told for: %s.", listed(lists.Map(round.Begun, strconv.Itoa)))
	}
	if len(round.Trials) < f.count {
		c.note("There are no more: the study's budget is spent, or every design that it allows has been tried.")
	}
	if len(round.Trials) > 0 {
		c.note("Fill in the results (--format csv suits a spreadsheet), then:\n  %s", commandLine("tell", runPath, "TABLE"))
	}
	noteOutside(c, archive)
	noteCorrected(c, s.Options.Start, archive.Solutions(), runPath)
	return nil
}

// noteCost says what some calls take from a budget that counts cost.
func noteCost(c *console, archive *moea.Archive, trials []moea.Trial, budget int) {
	cost := 0.0
	for _, trial := range trials {
		cost += archive.Stages().Cost(trial.X)
	}
	spent := costText(archive.Spent())
	if budget > 0 {
		spent += fmt.Sprint(" of the budget of ", budget)
	}
	c.note("Counted in calls of the last level, these cost %s, and the results so far cost %s.", costText(cost), spent)
}

func retractCommand(c *console) *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "retract RUN ID...",
		Short: "Set a wrong result aside, or withdraw a pending design",
		Long: `Set results aside, or withdraw pending designs. They stay in the run file and in export,
but no front, model or answer sees them.`,
		Example: "  paretogen retract study.db 43",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return fmt.Errorf("retract needs a run file and an id: %s", cmd.UseLine())
			}
			return retract(c, args[0], args[1:], undo)
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "take a retraction back")
	return cmd
}

func retract(c *console, path string, lists []string, undo bool) error {
	var ids []int
	for _, text := range splitNames(lists, nil) {
		id, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("%q is not an id; give a whole number from the id column of `%s`", text, commandLine("export", path))
		}
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return errors.New("the id is empty; give one")
	}
	if undo {
		if err := lab.Restore(path, ids...); err != nil {
			return err
		}
		say(c.stdout, "Restored %s.", strings.Join(lists, ", "))
		return nil
	}
	aside, err := lab.Retract(path, ids...)
	if err != nil {
		return err
	}
	for _, id := range ids {
		switch at := slices.IndexFunc(aside, func(a moea.Aside) bool { return a.ID == id }); {
		case at < 0:
			say(c.stdout, "%d was set aside already.", id)
		case aside[at].Reason == moea.Withdrawn:
			say(c.stdout, "Withdrew the pending design %d.", id)
		default:
			say(c.stdout, "Set result %d aside. Export still lists it, and --undo brings it back.", id)
		}
	}
	return nil
}

// prepare makes a study ready to search into a run file: it reads its past work, starts its plugins and
// reconciles the run. Without a watch, the designs go to someone who evaluates them with the study's simulator, if it has one.
func prepare(ctx context.Context, s *study.Study, o fingerprint.Opening) (run runfile.Run, running *pluginSet, err error) {
	if err := s.LoadPastWork(o.Path, o.Note); err != nil {
		return run, nil, err
	}
	if o.Watch == nil {
		if o.Watch, err = s.WatchSimulator(); err != nil {
			return run, nil, err
		}
		o.Elsewhere = lacksSimulator(s, o.Watch)
	}
	if running, err = startPlugins(ctx, s, s.PluginNames(), o.Note); err != nil {
		return run, nil, err
	}
	s.Options.Algorithm.Models = running.models
	if run, err = reconcile(s, o); err != nil {
		running.close()
		return run, nil, err
	}
	return run, running, nil
}
