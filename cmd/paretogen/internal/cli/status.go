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
or finished; how many calls are done, in progress and failed; and whether the front still improves.`,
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
			return printStanding(c, s, trend, output)
		},
	}
	output.addTo(cmd)
	return cmd
}

func printStanding(c *console, s status.Standing, trend string, output format) error {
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
