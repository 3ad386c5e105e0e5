package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

type predictFlags struct {
	set    []string
	like   int
	file   string
	table  tableFlags
	limits limitFlags
	adviceFlags
}

func predictCommand(c *console) *cobra.Command {
	var f predictFlags
	cmd := &cobra.Command{
		Use:   "predict RUN",
		Short: "Predict the outputs of designs of your own",
		Long: `Predict the outputs of given designs, with error bars and the probability of meeting the
constraints and any limits. Only --verify calls the simulator.

With --tolerance, p_within is the share of parts, made evenly within that, which meet them.`,
		Example: `  paretogen predict study.db --set thickness=2,ribs=4,alloy=steel
  paretogen predict study.db --like 17 --set ribs=5 --tolerance thickness=2%
  paretogen predict study.db --file designs.csv --at-most mass=3`,
		Args: oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "the design, as `NAME=VALUE,...`; a sized variable also takes NAME=[VALUE,...]")
	cmd.Flags().IntVar(&f.like, "like", 0, "take what --set leaves out from the evaluation `ID`")
	cmd.Flags().StringVar(&f.file, "file", "", "a design for each row of a CSV, TSV or xlsx `TABLE` whose header names the variables")
	f.limits.addTo(cmd)
	f.table.addTo(cmd)
	f.addTo(cmd)
	return cmd
}

func (f *predictFlags) run(ctx context.Context, c *console, path string) error {
	if (f.set != nil || f.like != 0) == (f.file != "") {
		return errors.New("give a design with --set NAME=VALUE,..., or else a table of them with --file")
	}
	a, err := f.open(ctx, c, path)
	if err != nil {
		return err
	}
	if err := f.limits.apply(a); err != nil {
		return err
	}
	designs, err := f.designs(c, a.archive)
	if err != nil {
		return err
	}
	a.ownDesigns = true
	return a.give(ctx, func(ctx context.Context, advisor *answer.Advisor) ([]inverse.Answer, error) {
		answers := make([]inverse.Answer, len(designs))
		return answers, parallel.For(len(designs), func(i int) (err error) {
			answers[i], err = advisor.Predict(designs[i], a.asked)
			return errors.Join(err, ctx.Err())
		})
	})
}

func (f *predictFlags) designs(c *console, archive *moea.Archive) ([][]float64, error) {
	problem := archive.Problem().OfDesigns()
	names := problem.VariableNames()
	conditions, err := f.given.some(problem)
	if err != nil {
		return nil, err
	}
	if f.file != "" {
		s, err := f.table.readFor(c, f.file, moea.Problem{Variables: problem.Variables})
		if err != nil {
			return nil, err
		}
		return results.ReadDesigns(s, problem, conditions)
	}
	values, err := parseElements(f.set, problem, func(name, text string) (float64, error) {
		j := slices.Index(names, name)
		if _, twice := conditions[name]; twice {
			return 0, errors.New("--given has it too; remove one")
		} else if j < 0 && slices.Contains(archive.Problem().VariableNames(), name) {
			return 0, errors.New("it is no part of a design, which is predicted in every case at the last level; leave it out")
		} else if j < 0 {
			return 0, fmt.Errorf("there is no such variable; %s", suggest.Fix(name, names))
		}
		return parseValue(problem.Variables[j], text)
	})
	if err != nil {
		return nil, fmt.Errorf("--set: %w", err)
	}
	if values == nil {
		values = map[string]float64{}
	}
	maps.Copy(values, conditions)
	like, found := archive.Solution(f.like)
	if f.like != 0 && !found {
		return nil, fmt.Errorf("--like: the run has no evaluation %d; export lists the ids", f.like)
	}
	for j, v := range problem.Variables {
		if _, set := values[v.Name]; !set && found && !v.Absent(like.X) {
			values[v.Name] = like.X[j]
		}
	}
	x, lacking := results.NamedDesign(problem, values)
	if slices.ContainsFunc(lacking, func(name string) bool { return problem.Variables[slices.Index(names, name)].Given }) {
		_, _, err := f.given.all(problem)
		return nil, err
	}
	if len(lacking) > 0 {
		return nil, fmt.Errorf("--set has no value for %s; add them, or take them from an evaluation with --like ID", listed(lacking))
	}
	if err := problem.Check(x); err != nil {
		return nil, fmt.Errorf("--set: %w; the run predicts only designs that its study allows", err)
	}
	return [][]float64{x}, nil
}
