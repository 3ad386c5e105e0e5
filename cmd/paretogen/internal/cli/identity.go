package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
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
	run, err := fingerprint.Prepare(o.Path, fresh, func(run runfile.Run) (runfile.Amendment, error) { return planSimulator(run, s, o) })
	if err != nil {
		return run, err
	}
	s.Options.TransferFrom = append(s.Options.TransferFrom, fingerprint.Earlier(run, s.Problem)...)
	for i := range run.Solutions {
		run.Solutions[i].Arrays = nil // the search reads its own
	}
	if spent, budget := fingerprint.Spent(run.Aside), s.Options.Budget; spent > 0 && budget > 0 {
		calls := describeSpent(spent, s.Problem)
		o.Note("%s of the budget of %d went to an earlier simulator. Their results guide the search, and are not on the front.", strings.ToUpper(calls[:1])+calls[1:], budget)
		s.Options.Budget = max(budget-spent, min(int(status.TallyOf(run.Solutions).Cost), budget))
		if s.Options.Budget == 0 {
			return run, errors.New("that leaves none for this simulator; give a larger budget")
		}
	}
	return run, applyCorrections(s, o.Path, o.Note)
}

// describeSpent spells a part of the budget.
func describeSpent(spent int, problem moea.Problem) string {
	if staged.Levelled(problem) {
		return "calls worth " + strconv.Itoa(spent)
	}
	return counted(spent, "call")
}

func planSimulator(run runfile.Run, s *study.Study, o fingerprint.Opening) (runfile.Amendment, error) {
	present, budget := o.Watch.For(run), s.Options.Budget
	_, stored := fingerprint.Of(run)
	if o.Elsewhere && present.SameSettings(stored.Fingerprint) {
		present = present.Completed(stored.Fingerprint)
	}
	change, err := fingerprint.Reconcile(run, present, o.Said)
	if changed, refused := errors.AsType[*fingerprint.ChangedError](err); refused {
		return change, fmt.Errorf("%w%s", explainChanged(changed, o.Path), adviseOnContext(run, s.Problem))
	}
	spent := fingerprint.Spent(run.Aside) + fingerprint.Spent(change.SetAside)
	switch superseding := len(change.SetAside) > 0; {
	case superseding && budget > 0 && spent >= budget && len(change.Restore) == 0:
		return change, fmt.Errorf("the earlier simulator's %s leave none of the budget of %d for the new one; give a larger --budget", describeSpent(spent, s.Problem), budget)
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

// adviseOnContext leads to the way that keeps the results, if the simulator may have changed only to take a case or a level.
func adviseOnContext(run runfile.Run, problem moea.Problem) string {
	var gained []string
	for _, v := range problem.Variables[problem.Designed():] {
		if !slices.Contains(run.Problem.VariableNames(), v.Name) {
			gained = append(gained, v.Name)
		}
	}
	if len(gained) == 0 {
		return ""
	}
	advice := fmt.Sprintf("\nThe study now gives the simulator %s. If the edit only takes that in place of a fixed value, --simulator same keeps every result.", listed(gained))
	if _, err := problem.Adopt(run.Problem, run.Solutions); err != nil {
		advice += fmt.Sprintf("\nFirst mend the study: %v.", err)
	}
	return advice
}
