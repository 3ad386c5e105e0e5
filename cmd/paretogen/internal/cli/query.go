package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

type queryFlags struct {
	near, weights          []string
	limits                 limitFlags
	nearFile, best         string
	noWorseThan, writeCase string
	table                  tableFlags
	adviceFlags
}

func queryCommand(c *console) *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:   "query RUN",
		Short: "Ask a run for the design with a given trade-off",
		Long: `Ask a run for the design with a given trade-off. The answer is an evaluated design or a
prediction with error bars, and says which. Only --verify calls the simulator.

Give one of --near, --near-file, --weights and --best. Limits go with any of them.
With --tolerance, the share of parts that meet them, p_within, must reach --confidence.
If no design meets them, the closest is printed and the exit status is 3.`,
		Example: `  paretogen query study.db --near mass=2,stiffness=9
  paretogen query study.db --weights mass=2,stiffness=1
  paretogen query study.db --best mass --at-least stiffness=8`,
		Args: oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.near, "near", nil, "the design closest to these objective values, as `NAME=VALUE,...`")
	flags.StringVar(&f.nearFile, "near-file", "", "one --near for each row of a CSV, TSV or xlsx `FILE` whose header names the objectives")
	flags.StringArrayVar(&f.weights, "weights", nil, "the design that suits these importances, as `NAME=VALUE,...`")
	flags.StringVar(&f.best, "best", "", "the design that is best in the objective `NAME`")
	flags.StringVar(&f.noWorseThan, "no-worse-than", "", "limit every objective but --best to its value in a `DESIGN`: baseline, or an id")
	flags.StringVar(&f.writeCase, "write-case", "", "write the answer's input files, as --study has them, into the new folder `DIR`")
	f.limits.addTo(cmd)
	f.table.addTo(cmd)
	f.addTo(cmd)
	return cmd
}

func (f *queryFlags) run(ctx context.Context, c *console, path string) error {
	if err := f.checkWriteCase(); err != nil {
		return err
	}
	a, err := f.open(ctx, c, path)
	if err != nil {
		return err
	}
	if err := f.limits.apply(a); err != nil {
		return err
	}
	if a.asked.Given, _, err = f.given.all(a.archive.Problem()); err != nil {
		return err
	}
	if a.asked.NoWorseThan, err = f.reference(a); err != nil {
		return fmt.Errorf("--no-worse-than: %w", err)
	}
	questions, err := f.questions(c, a.archive, path, a.asked)
	if err != nil {
		return err
	}
	answers, unmet := make([]inverse.Answer, len(questions)), make([]bool, len(questions))
	var shortfall string
	err = a.give(ctx, func(ctx context.Context, advisor *answer.Advisor) ([]inverse.Answer, error) {
		resolved, err := advisor.Resolve(questions[0]) // they all have the same limits
		if err != nil {
			return nil, err
		}
		a.holdTo(resolved)
		err = parallel.For(len(questions), func(i int) (err error) {
			answers[i], err = advisor.Answer(ctx, questions[i])
			if unmet[i] = errors.Is(err, inverse.ErrUnmet); unmet[i] {
				return nil // the closest design is still printed
			}
			return err
		})
		if design := questions[0].NoWorseThan; err == nil && design != nil && len(answers) == 1 && !unmet[0] {
			shortfall, err = referenceNote(advisor, a.problem(), design, answers[0])
		}
		return answers, err
	})
	if shortfall != "" {
		c.note("Note: %s", shortfall)
	}
	if err != nil {
		return err
	}
	if f.writeCase != "" && unmet[0] {
		return fmt.Errorf("%w, so no files were written", unmetQuestions(unmet))
	} else if f.writeCase != "" {
		return a.writeCase(f.writeCase, answers[0])
	}
	return unmetQuestions(unmet)
}

// reference returns the design of --no-worse-than, or nil.
func (f *queryFlags) reference(a *advice) ([]float64, error) {
	if f.noWorseThan == "" {
		return nil, nil
	}
	problem := a.problem()
	if strings.EqualFold(f.noWorseThan, table.BaselineColumn) {
		if problem.Baseline == nil {
			return nil, fmt.Errorf("%s has no baseline; give the id of a design, or put `baseline` in its study and run that again", a.path)
		}
		return problem.BaselineDesign(), nil
	}
	id, err := strconv.Atoi(f.noWorseThan)
	if err != nil {
		return nil, fmt.Errorf("%q is no design; give baseline, or an id", f.noWorseThan)
	}
	s, found := a.archive.Solution(id)
	if !found {
		return nil, fmt.Errorf("the run has no evaluation %d; export lists the ids", id)
	}
	x := s.X[:len(problem.Variables)]
	if _, judged := a.archive.Designs().Find(x); !judged && problem.Check(x) == nil {
		a.console.note("Note: the design of evaluation %d has no complete result, so its predicted values are the limits.", id)
	}
	return x, nil
}

// unmetQuestions returns an error if some question's answer is only the design that comes closest.
func unmetQuestions(unmet []bool) error {
	var numbers []string
	for i := range unmet {
		if unmet[i] {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	const finding = "no design was found that meets the limits and constraints"
	switch len(numbers) {
	case 0:
		return nil
	case len(unmet):
		return unmetError(finding)
	}
	return unmetError(fmt.Sprintf("%s for %d of the %d answers: %s", finding, len(numbers), len(unmet), listed(numbers)))
}

// questions returns the valid queries that the flags ask.
func (f *queryFlags) questions(c *console, archive *moea.Archive, path string, q inverse.Query) ([]inverse.Query, error) {
	kinds := 0
	for _, given := range []bool{f.near != nil, f.nearFile != "", f.weights != nil, f.best != ""} {
		if given {
			kinds++
		}
	}
	if kinds > 1 || kinds == 0 && len(archive.Problem().Objectives) > 1 {
		return nil, fmt.Errorf("give exactly one of --near, --near-file, --weights and --best, for example:\n  %s", exampleQuery(archive, path))
	}
	q.Best = f.best
	problem := archive.Problem().OfDesigns()
	for _, flag := range []struct {
		name   string
		texts  []string
		values *map[string]float64
	}{{"near", f.near, &q.Near}, {"weights", f.weights, &q.Weights}} {
		var err error
		if *flag.values, err = parseAssignments(flag.texts); err != nil {
			return nil, fmt.Errorf("--%s: %w", flag.name, err)
		}
	}
	if f.nearFile == "" {
		return []inverse.Query{q}, q.Validate(problem)
	}
	s, err := f.table.readFor(c, f.nearFile, problem)
	if err != nil {
		return nil, err
	}
	wishes, ignored, err := readWishes(s, problem)
	if err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		c.note("%s: ignoring the columns that are not objectives: %s", f.nearFile, listed(ignored))
	}
	questions := make([]inverse.Query, len(wishes))
	for i, wish := range wishes {
		q.Near = wish
		if err := q.Validate(problem); err != nil {
			return nil, err
		}
		questions[i] = q
	}
	return questions, nil
}
