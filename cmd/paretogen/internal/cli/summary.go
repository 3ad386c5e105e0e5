package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/runner"
	"github.com/paretogen/paretogen/surrogate"
)

const (
	summaryRows = 12
	// summaryVariables is the most that fit beside the objectives without pushing them off the screen.
	summaryVariables = 10
	summaryMessages  = 3
	maxMessageWidth  = 300
)

// summarize closes a run with its front, what went wrong and what to type next.
// CSV and JSON are for programs: they get the whole front, and the prose goes to standard error.
func summarize(c *console, result *paretogen.Result, runPath string, output format) error {
	archive := result.Archive
	prose := c.stderr
	if output == textFormat {
		prose = c.stdout
	}
	// An interrupted run gets its summary too, so this takes no context.
	estimates, err := result.Estimates(context.Background())
	if err != nil {
		return err
	}
	designs, caveat := bestDesigns(estimates)
	thinned := output == textFormat && len(designs) > summaryRows

	say(prose, "\n%s in %s; %s.", counted(archive.Len(), "evaluation"), runPath, result.Stop)
	spending := status.SpendingOf(archive, estimates.Front())
	sayCompleteness(prose, spending)
	switch {
	case spending != nil && len(designs) == 0 && len(archive.Points()) > 0:
		say(prose, "There is no front yet. The last part of a budget completes designs, so resume the run, or give it a larger one.")
	case caveat != "":
		say(prose, "%s", caveat)
	case len(archive.Problem().Conditions()) > 0:
		say(prose, "The front has %s, which no other beats under like conditions.", counted(len(designs), "design"))
		if thinned {
			say(prose, "Here are %d of them.", summaryRows)
			designs = spread(estimates, designs, summaryRows)
		}
	case thinned:
		say(prose, "The front has %d designs. Here are %d, spread along it.", len(designs), summaryRows)
		designs = spread(estimates, designs, summaryRows)
	case len(archive.Problem().Objectives) == 1:
		say(prose, "The best design is number %d.", designs[0].ID)
	default:
		say(prose, "The front has %s.", counted(len(designs), "design"))
	}
	if _, trend := status.Improvement(estimates); trend != "" && result.Stop != runner.SpaceExhausted {
		say(prose, "%s", trend)
	}
	notePressed(prose, archive.Problem(), explain.Pressed(estimates), len(estimates.Front()))
	if note := table.Outside(archive); note != "" {
		say(prose, "%s", note)
	}
	shown := estimates.Problem()
	narrowed := output == textFormat && len(designs) > 0 && table.VariableColumns(shown) > summaryVariables
	if narrowed {
		say(prose, "The %d variables are left out.", len(shown.Variables))
	}
	if shown.Noisy {
		say(prose, estimatesCaveat)
	}
	if output != textFormat {
		err = c.print(table.Evaluations(archive.Designs(), designs), output)
	} else if len(designs) > 0 {
		say(prose, "")
		err = c.print(table.Overview(shown, designs, narrowed).Among(estimates), output)
	}

	summarizeBaseline(prose, estimates, runPath)
	err = errors.Join(err, saySpending(prose, spending), summarizeCredit(prose, result))
	summarizeFailures(prose, archive.Records())
	summarizePenalties(prose, archive)
	for i, note := range result.Notes {
		if i == 0 {
			say(prose, "\nNotes from the search:")
		}
		say(prose, "  %s (%s)", note.Message, counted(note.Count, "time"))
	}
	if thinned || narrowed {
		say(prose, "\nSee all of it:\n  %s", commandLine("export", runPath, "--front"))
	}
	if len(designs) > 0 {
		say(prose, "%s", invitation(estimates, runPath))
	}
	return err
}

// spread returns n well-spaced designs, with the best in each objective, in their given order.
func spread(archive *moea.Archive, designs []moea.Solution, n int) []moea.Solution {
	problem, points := archive.Problem(), make([][]float64, len(designs))
	scale := moea.NewScale(problem, archive.Points(), archive.Points())
	for i, s := range designs {
		points[i] = scale.All(problem.Minimized(s.F))
	}
	chosen := pareto.Spread(points, n)
	slices.Sort(chosen)
	return lists.Pick(designs, chosen)
}

func summarizeFailures(w io.Writer, solutions []moea.Solution) {
	counts, total := map[string]int{}, 0
	for _, s := range solutions {
		if s.Status != moea.OK {
			counts[describeFailure(s)]++
			total++
		}
	}
	if total == 0 {
		return
	}
	messages := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	say(w, "\n%s gave no result:", counted(total, "evaluation"))
	for _, message := range messages[:min(len(messages), summaryMessages)] {
		say(w, "  %d %s", counts[message], message)
		total -= counts[message]
	}
	if total > 0 {
		say(w, "  %d with other messages, which export lists", total)
	}
}

func summarizePenalties(w io.Writer, archive *moea.Archive) {
	if penalties := surrogate.Screen(archive).Penalties; len(penalties) > 0 {
		say(w, "\nIn %s, such as number %d, an output is a code such as 1e30, or one far value that repeats exactly. That is taken for a penalty or a cap, and counts as a failure.",
			counted(len(penalties), "evaluation"), penalties[0].ID)
	}
}

func describeFailure(s moea.Solution) string {
	ending := "failed: "
	switch s.Status {
	case moea.TimedOut:
		ending = "timed out: "
	case moea.Incomplete:
		ending = "only trained the other outputs' models: "
	}
	// A traceback says what happened in its first line and why in its last.
	lines := strings.Split(strings.TrimSpace(s.Error), "\n")
	if len(lines) > 1 {
		lines = []string{lines[0], lines[len(lines)-1]}
	}
	for i, line := range lines {
		lines[i] = runewidth.Truncate(table.OneLine(strings.TrimSpace(line)), maxMessageWidth, "...")
	}
	return ending + strings.Join(lines, " ... ")
}
