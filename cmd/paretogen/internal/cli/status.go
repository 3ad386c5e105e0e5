package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/runfile"
)

func statusCommand(c *console) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:   "status RUN",
		Short: "Say whether a run is going, how far it is, and whether it still improves",
		Long: `Say whether a run is running, waiting (for a licence or for a person's results), stopped
or finished; how many calls are done, in progress and failed; and whether the front still improves.
With cases or levels, say where the cost went, and how many designs are complete.`,
		Example: "  paretogen status study.db --format json",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			inUse := runfile.InUse(args[0]) // first, so that a run which ends meanwhile is not taken for one that was killed
			archive, run, err := readRunWith(runfile.ReadBrief, args[0])
			if err != nil {
				return err
			}
			estimates, err := paretogen.NewResult(archive, run.Seed).Estimates(cmd.Context())
			if err != nil {
				return err
			}
			s, trend := status.Of(run, inUse), ""
			s.Front = len(estimates.Front())
			s.Improving, trend = status.Improvement(estimates)
			return printStanding(c, s, status.SpendingOf(archive, estimates.Front()), trend, output)
		},
	}
	output.addTo(cmd)
	return cmd
}

func printStanding(c *console, s status.Standing, spending *status.Spending, trend string, output format) error {
	var budget any
	calls := counted(s.Calls, "call")
	if s.Budget != nil {
		budget, calls = int64(*s.Budget), fmt.Sprintf("%d of %s", s.Calls, counted(*s.Budget, "call"))
	}
	if spending != nil && len(spending.Levels) > 1 {
		calls = fmt.Sprintf("%s at a cost of %s", counted(s.Calls, "call"), costText(s.Cost))
		if s.Budget != nil {
			calls = fmt.Sprintf("%s of the budget of %d spent: %s", costText(s.Cost), *s.Budget, counted(s.Calls, "call"))
		}
	}
	switch output {
	case jsonFormat:
		return json.NewEncoder(c.stdout).Encode(struct {
			status.Standing
			*status.Spending
		}{s, spending})
	case csvFormat:
		return c.print(table.Table{
			Columns: []string{"state", "reason", "calls", "budget", "in_progress", "failed", "front", "improving", "cost"},
			Rows:    [][]any{{s.State, s.Reason, int64(s.Calls), budget, int64(s.InProgress), int64(s.Failed), int64(s.Front), s.Improving, s.Cost}},
		}, output)
	default:
		if s.Reason != "" {
			s.State += ": " + s.Reason
		}
		say(c.stdout, "%s\n%s done, %d failed, %d in progress.\nThe front has %s. %s", s.State, calls, s.Failed, s.InProgress, counted(s.Front, "design"), trend)
		sayCompleteness(c.stdout, spending)
		return saySpending(c.stdout, spending)
	}
}
