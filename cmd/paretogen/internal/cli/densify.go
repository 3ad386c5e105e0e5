package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

const defaultDensified = 100

func densifyCommand(c *console) *cobra.Command {
	var (
		f adviceFlags
		n int
	)
	cmd := &cobra.Command{
		Use:   "densify RUN",
		Short: "Predict designs that fill the gaps in a run's front",
		Long: `Predict new designs that fill the gaps in a run's front, each with error bars.
Only --verify calls the simulator or changes the run.`,
		Example: "  paretogen densify study.db -n 1000 --format csv > dense.csv\n  paretogen densify study.db -n 10 --study study.yaml --verify",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if n < 1 || n > answer.MaxDensify {
				return fmt.Errorf("-n is %d; give a number from 1 to %d", n, answer.MaxDensify)
			}
			if f.verify && !cmd.Flags().Changed("number") {
				return errors.New("--verify calls the simulator for every design; say how many, as in -n 10")
			}
			a, err := f.open(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			if len(a.archive.Problem().Objectives) == 1 {
				return fmt.Errorf("%s has one objective, and so no front to fill; ask for its best design:\n  %s", args[0], exampleQuery(a.archive, args[0]))
			}
			conditions, _, err := f.given.all(a.archive.Problem())
			if err != nil {
				return err
			}
			found := 0
			err = a.give(cmd.Context(), func(ctx context.Context, advisor *answer.Advisor) ([]inverse.Answer, error) {
				advisor, err := advisor.Given(ctx, conditions)
				if err != nil {
					return nil, err
				}
				answers, err := advisor.Densify(ctx, n, f.confidence)
				if found = len(answers); found > 0 && found < n {
					c.note("Note: found %d of the %d designs; the models see no other new one that is on the front and likely to be feasible.", found, n)
				}
				return answers, err
			})
			switch {
			case err != nil || found > 0:
				return err
			case len(a.archive.Front()) == 0 && len(a.archive.Designs().Points()) > 0:
				return unmetError(args[0] + " has no feasible design, and so no front to fill")
			}
			return unmetError("found no design; the models see no new one that is on the front and likely to be feasible")
		},
	}
	cmd.Flags().IntVarP(&n, "number", "n", defaultDensified, "predict `N` designs")
	f.addTo(cmd)
	return cmd
}
