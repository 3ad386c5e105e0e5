package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// leastViolatingShown is how many designs stand in for a front when nothing is feasible.
const leastViolatingShown = 10

const estimatesCaveat = "The results are noisy, so the values are estimated means. Export without --front lists what was measured."

func exportCommand(c *console) *cobra.Command {
	var (
		frontOnly bool
		byCase    bool
		given     givenFlag
		output    format
	)
	cmd := &cobra.Command{
		Use:     "export RUN",
		Short:   "Print every evaluation of a run in order, or its front",
		Example: "  paretogen export study.db --front --format csv > front.csv",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			archive, run, err := readWholeRun(args[0])
			if err != nil {
				return err
			}
			if given != nil && !frontOnly {
				return errors.New("--given goes with --front")
			}
			if byCase && !frontOnly {
				return errors.New("--by-case goes with --front; without that, export lists every call")
			}
			if err := checkByCase(byCase, archive, args[0]); err != nil {
				return err
			}
			if !frontOnly {
				if archive.Staged() && output == textFormat {
					defer c.note("Each row is one call, and no result for its design. --front lists the best designs, in their worst case and at the last level.")
				}
				return c.print(table.History(archive, run.Aside), output)
			}
			if archive, err = inverse.Denoise(cmd.Context(), archive, run.Seed); err != nil {
				return err
			}
			solutions, caveat := bestDesigns(archive)
			if given != nil {
				_, at, err := given.all(archive.Problem())
				if err != nil {
					return err
				}
				solutions, caveat = archive.FrontGiven(at), "These were evaluated under like conditions, each under its own. Densify predicts the front at exactly the given ones."
				if len(solutions) == 0 {
					caveat = "No design that was evaluated under like conditions is feasible."
				}
			}
			if caveat != "" {
				c.note("%s", caveat)
			}
			noteOutside(c, archive)
			noteBaseline(c, archive, solutions)
			if byCase {
				return c.print(table.CallsOf(archive, solutions), output)
			}
			if archive.Problem().Noisy {
				c.note(estimatesCaveat)
			}
			if archive.Problem().Noisy && archive.Problem().ArrayNames() != nil {
				c.note("Arrays are as they were measured; predict --like ID estimates their means.")
			}
			return c.print(table.Evaluations(archive, solutions), output)
		},
	}
	cmd.Flags().BoolVar(&frontOnly, "front", false, "print only the feasible designs that no other beats")
	cmd.Flags().BoolVar(&byCase, "by-case", false, "with --front, print the calls of its designs in each case, at the last level")
	given.addTo(cmd)
	output.addTo(cmd)
	return cmd
}

// checkByCase refuses --by-case for a run that has no cases to tell apart.
func checkByCase(byCase bool, archive *moea.Archive, path string) error {
	if byCase && len(archive.Stages().Cases) == 1 {
		return fmt.Errorf("%s does not have several cases; leave out --by-case", path)
	}
	return nil
}

// bestDesigns returns the front. If there is none, it returns what comes closest and a caveat to show.
func bestDesigns(archive *moea.Archive) (designs []moea.Solution, caveat string) {
	if front := archive.Front(); len(front) > 0 {
		return front, ""
	}
	if calls := archive.Source(); archive.Staged() && len(archive.Designs().Points()) == 0 && len(calls.Points()) > 0 {
		return nil, "No design has a result in every case at the last level, so there is no front yet. Query and densify predict designs, and --verify completes them."
	}
	if len(archive.Points()) == 0 && len(archive.Outside()) > 0 {
		return nil, "There is no front yet."
	}
	if len(archive.Points()) == 0 {
		return nil, "No evaluation has succeeded, so there is no front."
	}
	return archive.LeastViolating(leastViolatingShown), "No design is feasible. Here are the least-violating designs, closest first."
}
