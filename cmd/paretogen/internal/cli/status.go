package cli

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A standing is what status reports.
type standing struct {
	State      string `json:"state"`
	Reason     string `json:"reason"`
	Calls      int    `json:"calls"`
	Budget     *int   `json:"budget"`
	InProgress int    `json:"in_progress"`
	Failed     int    `json:"failed"`
	Front      int    `json:"front"`
	Improving  bool   `json:"improving"`
}

func statusCommand(c *console) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:   "status RUN",
		Short: "Say whether a run is going, how far it is, and whether it still improves",
		Long: `Say whether a run is running, waiting (for a licence or for a person's results), stopped
or finished; how many calls are done, in progress and failed; and whether the front still improves.`,
		Example: "  paretogen status study.db --format json",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			inUse := runfile.InUse(args[0]) // first, so that a run which ends meanwhile is not taken for one that was killed
			archive, run, err := readWholeRun(args[0])
			if err != nil {
				return err
			}
			estimates, err := paretogen.NewResult(archive, run.Seed).Estimates(cmd.Context())
			if err != nil {
				return err
			}
			s, trend := standingOf(run, inUse), ""
			s.Front = len(estimates.Front())
			s.Improving, trend = improvement(estimates)
			return s.print(c, trend, output)
		},
	}
	output.addTo(cmd)
	return cmd
}

func standingOf(run runfile.Run, inUse bool) standing {
	done := tallyOf(run.Solutions)
	s, progress := standing{Calls: done.calls, Failed: done.failures}, cmp.Or(run.Progress, &moea.Progress{})
	if progress.Budget > 0 {
		s.Budget = &progress.Budget
	}
	byHand, awaited := run.Progress != nil && progress.Workers == 0, len(run.Pending)+len(lab.Unfinished(run.Solutions))
	switch ending := progress.Ending; {
	case inUse && progress.Outage != "":
		s.State, s.Reason = "waiting", progress.Outage
	case inUse:
		s.State, s.InProgress = "running", min(len(run.Pending), max(progress.Workers, 1))
	case byHand && awaited > 0:
		s.State, s.Reason, s.InProgress = "waiting", "results are still to be told", awaited
	case s.Budget != nil && s.Calls >= *s.Budget && ending != moea.Aborted:
		s.State, s.Reason = "finished", string(moea.BudgetSpent)
	case ending == moea.SpaceExhausted || ending == moea.Stalled:
		s.State, s.Reason = "finished", string(ending)
	case run.Progress == nil && len(run.Pending) == 0:
		s.State, s.Reason = "finished", "nothing is pending, and the file records no budget"
	case byHand:
		s.State, s.Reason = "stopped", "nothing is pending; suggest gives the next designs"
	case ending == "":
		s.State, s.Reason = "stopped", "its process has gone; the same command resumes it"
	default:
		s.State, s.Reason = "stopped", string(ending)+"; the same command resumes it"
	}
	return s
}

func (s standing) print(c *console, trend string, output format) error {
	var budget any
	calls := counted(s.Calls, "call")
	if s.Budget != nil {
		budget, calls = int64(*s.Budget), fmt.Sprintf("%d of %s", s.Calls, counted(*s.Budget, "call"))
	}
	switch output {
	case jsonFormat:
		return json.NewEncoder(c.stdout).Encode(s)
	case csvFormat:
		return c.print(table.Table{
			Columns: []string{"state", "reason", "calls", "budget", "in_progress", "failed", "front", "improving"},
			Rows:    [][]any{{s.State, s.Reason, int64(s.Calls), budget, int64(s.InProgress), int64(s.Failed), int64(s.Front), s.Improving}},
		}, output)
	default:
		if s.Reason != "" {
			s.State += ": " + s.Reason
		}
		say(c.stdout, "%s\n%s done, %d failed, %d in progress.\nThe front has %s. %s", s.State, calls, s.Failed, s.InProgress, counted(s.Front, "design"), trend)
		return nil
	}
}

// improvement says whether the front has advanced lately: within the last fifth of the calls, or the last ten if that is more.
func improvement(archive *moea.Archive) (improving bool, sentence string) {
	what := "The front"
	if len(archive.Problem().Objectives) == 1 {
		what = "The best value"
	}
	switch quiet := archive.Quiet(); {
	case archive.Calls() == 0 || len(archive.Points()) == 0:
		return false, ""
	case quiet < max(archive.Calls()/5, 10):
		return true, what + " was still improving in the latest calls, so more are likely to gain."
	default:
		return false, fmt.Sprintf("%s has hardly improved in the last %s.", what, counted(quiet, "call"))
	}
}
