package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

type queryFlags struct {
	near, weights, atLeast, atMost []string
	nearFile, best                 string
	confidence                     float64
	format                         format
}

func queryCommand(c *console) *cobra.Command {
	f := queryFlags{confidence: inverse.DefaultConfidence}
	cmd := &cobra.Command{
		Use:   "query RUN",
		Short: "Ask a run for the design with a given trade-off",
		Long: `Ask a run for the design with a given trade-off. The simulator is never called: the
answer is an evaluated design or a prediction with error bars, and says which.

Give one of --near, --near-file, --weights and --best. Limits go with any of them.`,
		Example: `  paretogen query study.db --near mass=2,stiffness=9
  paretogen query study.db --weights mass=2,stiffness=1
  paretogen query study.db --best mass --at-least stiffness=8`,
		Args: oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.near, "near", nil, "the design closest to these objective values, as `NAME=VALUE,...`")
	flags.StringVar(&f.nearFile, "near-file", "", "one --near for each row of a CSV `FILE` whose header names the objectives")
	flags.StringArrayVar(&f.weights, "weights", nil, "the design that suits these importances, as `NAME=VALUE,...`")
	flags.StringVar(&f.best, "best", "", "the design that is best in the objective `NAME`")
	flags.StringArrayVar(&f.atLeast, "at-least", nil, "lower limits on outputs, as `NAME=VALUE,...`")
	flags.StringArrayVar(&f.atMost, "at-most", nil, "upper limits on outputs, as `NAME=VALUE,...`")
	confidenceUsage := fmt.Sprintf("the probability `P` with which an answer meets constraints and limits (default %v)", f.confidence)
	flags.Func("confidence", confidenceUsage, func(text string) (err error) {
		if f.confidence, err = table.ParseNumber(text); err != nil || f.confidence <= 0 || f.confidence >= 1 {
			return errors.New("give a probability between 0 and 1, such as 0.95")
		}
		return nil
	})
	f.format.addTo(cmd)
	return cmd
}

func (f *queryFlags) run(ctx context.Context, c *console, path string) error {
	archive, seed, err := readRun(path)
	if err != nil {
		return err
	}
	if len(archive.Points()) == 0 {
		return fmt.Errorf("%s holds no successful evaluation to answer from; `%s` shows what it holds", path, commandLine("export", path))
	}
	questions, err := f.questions(c, archive, path)
	if err != nil {
		return err
	}
	result := paretogen.NewResult(archive, seed)
	answers := make([]inverse.Answer, len(questions))
	for i, q := range questions {
		if answers[i], err = result.Query(ctx, q); err != nil {
			return err
		}
	}
	if err := c.print(table.Answers(archive.Problem(), answers), f.format); err != nil {
		return err
	}
	noteAnswers(c, answers)
	return nil
}

// questions returns the valid queries that the flags ask.
func (f *queryFlags) questions(c *console, archive *moea.Archive, path string) ([]inverse.Query, error) {
	kinds := 0
	for _, given := range []bool{f.near != nil, f.nearFile != "", f.weights != nil, f.best != ""} {
		if given {
			kinds++
		}
	}
	if kinds != 1 {
		return nil, fmt.Errorf("give exactly one of --near, --near-file, --weights and --best, for example:\n  %s", exampleQuery(archive, path))
	}
	q := inverse.Query{Best: f.best, Confidence: f.confidence}
	problem := archive.Problem()
	for _, flag := range []struct {
		name   string
		texts  []string
		values *map[string]float64
	}{{"near", f.near, &q.Near}, {"weights", f.weights, &q.Weights}, {"at-least", f.atLeast, &q.AtLeast}, {"at-most", f.atMost, &q.AtMost}} {
		var err error
		if *flag.values, err = parseAssignments(flag.texts); err != nil {
			return nil, fmt.Errorf("--%s: %w", flag.name, err)
		}
	}
	if f.nearFile == "" {
		return []inverse.Query{q}, q.Validate(problem)
	}
	wishes, ignored, err := readWishes(f.nearFile, problem)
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

// noteAnswers shows each distinct note once, with the answers that it is about.
func noteAnswers(c *console, answers []inverse.Answer) {
	var notes []string
	about := map[string][]string{}
	for i, answer := range answers {
		if about[answer.Note] == nil {
			notes = append(notes, answer.Note)
		}
		about[answer.Note] = append(about[answer.Note], strconv.Itoa(i+1))
	}
	for _, note := range slices.DeleteFunc(notes, func(note string) bool { return note == "" }) {
		switch {
		case len(about[note]) == len(answers):
			c.note("Note: %s", note)
		case len(about[note]) == 1:
			c.note("Note on answer %s: %s", about[note][0], note)
		default:
			c.note("Note on answers %s: %s", listed(about[note]), note)
		}
	}
}
