package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// addSimulatorFlag adds --simulator, by which the user says what an edit has done.
func addSimulatorFlag(cmd *cobra.Command, decision *fingerprint.Decision) {
	cmd.Flags().Func("simulator", "after an edit of the simulator, say whether its results are the `same|changed`", func(text string) (err error) {
		*decision, err = fingerprint.ParseDecision(text)
		return err
	})
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("simulator", cobra.FixedCompletions(fingerprint.Decisions(), cobra.ShellCompDirectiveNoFileComp)))
}

// reconcile makes a run's results stand for the study's simulator and starting tables, or refuses the run. It returns
// the run as it then is, without its evaluations' arrays, and gives the study the results of earlier simulators to learn from.
func reconcile(s *study.Study, o fingerprint.Opening) (runfile.Run, error) {
	fresh := moea.Definition{Problem: s.Problem, Seed: s.Options.Seed}
	run, err := fingerprint.Prepare(o.Path, fresh, func(run runfile.Run) (runfile.Amendment, error) {
		return planSimulator(run, s.Options.Budget, o)
	})
	if err != nil {
		return run, err
	}
	s.Options.TransferFrom = append(s.Options.TransferFrom, fingerprint.Earlier(run, s.Problem)...)
	for i := range run.Solutions {
		run.Solutions[i].Arrays = nil // the search reads its own
	}
	if spent, budget := fingerprint.Spent(run.Aside), s.Options.Budget; spent > 0 && budget > 0 {
		o.Note("%s of the budget of %d went to an earlier simulator. Their results guide the search, and are not on the front.", counted(spent, "call"), budget)
		s.Options.Budget = max(budget-spent, min(status.TallyOf(run.Solutions).Calls, budget))
		if s.Options.Budget == 0 {
			return run, errors.New("that leaves none for this simulator; give a larger budget")
		}
	}
	return run, applyCorrections(s, o.Path, o.Note)
}

func planSimulator(run runfile.Run, budget int, o fingerprint.Opening) (runfile.Amendment, error) {
	present := o.Watch.For(run)
	_, stored := fingerprint.Of(run)
	if o.Elsewhere && present.SameSettings(stored.Fingerprint) {
		present = present.Completed(stored.Fingerprint)
	}
	change, err := fingerprint.Reconcile(run, present, o.Said)
	if changed, refused := errors.AsType[*fingerprint.ChangedError](err); refused {
		return change, explainChanged(changed, o.Path)
	}
	spent := fingerprint.Spent(run.Aside) + fingerprint.Spent(change.SetAside)
	switch superseding := len(change.SetAside) > 0; {
	case superseding && budget > 0 && spent >= budget && len(change.Restore) == 0:
		return change, fmt.Errorf("the earlier simulator's %s leave none of the budget of %d for the new one; give a larger --budget", counted(spent, "call"), budget)
	case superseding:
		o.Note("Setting aside %s of the earlier simulator. Leave out --simulator changed from now on, until it changes again.", counted(len(change.SetAside), "evaluation"))
	case len(change.Reopen) > 0:
		o.Note("The simulator has changed, so the %s that the run ended in cost no budget, and are tried again.", counted(len(change.Reopen), "failure"))
	case o.Said.Repeats(stored):
		o.Note("This repeats the command that declared the change, so the results since then stand. If the simulator has changed once more, give another --budget.")
	}
	return change, err
}

// lacksSimulator reports whether the study's simulator is on other machines only.
func lacksSimulator(s *study.Study, watch *fingerprint.Watch) bool {
	_, closeEvaluator, err := s.Evaluator(nil)
	return err != nil || closeEvaluator() != nil || !watch.HasFiles()
}

func explainChanged(changed *fingerprint.ChangedError, runPath string) error {
	return fmt.Errorf("%w, since it made the %s in %s. Nothing was evaluated. Run again with one of these:\n"+
		"  --simulator same      if it still gives the same results, so that those stand\n"+
		"  --simulator changed   if it does not: they stay in the file and guide the search, but leave the front",
		changed, counted(changed.Results, "result"), runPath)
}
