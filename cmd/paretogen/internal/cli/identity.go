package cli

import (
	"errors"
	"fmt"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
)

// reconcile makes a run's results stand for the study's simulator, or refuses the run. It returns
// the run as it then is, and gives the study the results of earlier simulators to learn from.
func (f *runFlags) reconcile(c *console, s *study.Study, watch *fingerprint.Watch, runPath string) (run runfile.Run, err error) {
	run, err = fingerprint.Prepare(runPath, func(run runfile.Run) (runfile.Amendment, error) {
		present := watch.Fingerprint()
		if _, stored := fingerprint.Of(run); f.nats.url != "" && lacksSimulator(s, watch) && present.SameSettings(stored) {
			present = present.Completed(stored)
		}
		changed := fingerprint.Check(run, present)
		amendment, err := fingerprint.Reconcile(run, present, f.simulator)
		_, spent := fingerprint.Earlier(run, s.Problem)
		switch spent += len(amendment.SetAside) - len(amendment.Restore); {
		case err != nil:
			return amendment, explainChanged(changed, runPath)
		case changed == nil && f.simulator == fingerprint.Changed:
			c.note("Note: the simulator is the one that %s has, so its results stand. For a change that its files do not show, set evaluate.version.", runPath)
		case len(amendment.SetAside) > 0 && spent >= s.Options.Budget && len(amendment.Restore) == 0:
			return amendment, fmt.Errorf("the earlier simulator's %s leave none of the budget of %d for the new one; give a larger --budget", counted(spent, "call"), s.Options.Budget)
		case len(amendment.Reopen) > 0:
			c.note("The simulator has changed, so the %s that the run ended in cost no budget, and are tried again.", counted(len(amendment.Reopen), "failure"))
		}
		return amendment, nil
	})
	if err != nil {
		return run, err
	}
	earlier, spent := fingerprint.Earlier(run, s.Problem)
	if spent > 0 {
		c.note("%s of the budget of %d went to an earlier simulator. Their results guide the search, and are not on the front.", counted(spent, "call"), s.Options.Budget)
	}
	s.Options.TransferFrom, s.Options.Budget = append(s.Options.TransferFrom, earlier...), max(s.Options.Budget-spent, min(status.TallyOf(run.Solutions).Calls, s.Options.Budget))
	if s.Options.Budget <= 0 {
		return run, errors.New("that leaves none for this simulator; give a larger --budget")
	}
	return run, nil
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
