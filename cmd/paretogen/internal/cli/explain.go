package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

func explainCommand(c *console) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:   "explain RUN",
		Short: "Say which variables matter, and what the best designs have in common",
		Long: `Say which variables matter to each output, what the front's designs share, which press
on a bound, and what a step along the front costs. CSV and JSON hold the importances.`,
		Example: "  paretogen explain study.db",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			archive, seed, err := readRun(args[0])
			if err != nil {
				return err
			}
			if len(archive.Points()) == 0 {
				return fmt.Errorf("%s holds no result within its study's bounds to explain; run it first", args[0])
			}
			report, err := paretogen.NewResult(archive, seed).Explain(cmd.Context())
			if err != nil {
				return err
			}
			if output != textFormat {
				defer notePoorFits(c.stderr, report)
				return c.print(importanceRows(archive.Problem().OfDesigns(), report), output)
			}
			return writeExplanation(c, archive.Designs(), report)
		},
	}
	output.addTo(cmd)
	return cmd
}

func importanceRows(problem moea.Problem, report *explain.Report) table.Table {
	t := table.Table{Columns: []string{"variable", "output", "importance", "alone", "fit"}}
	for _, o := range report.Outputs {
		for j, v := range problem.Variables {
			t.Rows = append(t.Rows, []any{v.Name, o.Name, o.Importance[j], o.Alone[j], o.Fit})
		}
	}
	return t
}

func notePoorFits(w io.Writer, report *explain.Report) {
	for _, o := range report.Outputs {
		if !o.Credible() {
			say(w, "Do not trust the importances for %s: its model is too poor, and accounts for only %.0f%% of its variance. More evaluations, spread over the ranges, would help.", o.Name, 100*o.Fit)
		}
	}
}

// variablesExplained bounds the rows of the table, which are those that matter most.
const variablesExplained = 20

func writeExplanation(c *console, archive *moea.Archive, report *explain.Report) error {
	problem := archive.Problem()
	w, t := c.stdout, table.Table{Columns: []string{"variable"}}
	shares := func(label string, of func(explain.Output) float64) {
		t.Rows = append(t.Rows, append([]any{label}, lists.Map(report.Outputs, func(o explain.Output) any { return fmt.Sprintf("%.2f", of(o)) })...))
	}
	for _, o := range report.Outputs {
		if t.Columns = append(t.Columns, o.Name); o.ByRatios {
			t.Columns[len(t.Columns)-1] = "log " + o.Name
		}
	}
	for _, j := range lists.Lowest(len(problem.Variables), variablesExplained, func(j int) float64 {
		return -slices.Max(lists.Map(report.Outputs, func(o explain.Output) float64 { return o.Importance[j] }))
	}) {
		shares(problem.Variables[j].Name, func(o explain.Output) float64 { return o.Importance[j] })
	}
	shares("(model's fit)", func(o explain.Output) float64 { return o.Fit })
	say(w, "The share of each output's variance that a variable has a part in, over the whole of the ranges:\n")
	if err := c.print(t, textFormat); err != nil {
		return err
	}
	say(w, "")
	if len(problem.Variables) > variablesExplained {
		say(w, "The other %d variables matter less; --format csv lists all.", len(problem.Variables)-variablesExplained)
	}
	notePoorFits(w, report)
	if len(archive.Points()) == 0 {
		say(w, "No design has a result in every case at the last level, so there is no front to explain.")
	} else if report.Front == 0 {
		say(w, "No design is feasible, so there is no front to explain.")
	}
	for k, s := range report.Shared {
		if k == 0 {
			say(w, "At least 8 in 10 of the front's %d designs have:", report.Front)
		}
		if v := s.Variable; !v.Ordered() {
			say(w, "  %s = %s", v.Name, v.Value(s.Low))
		} else if low, high := table.Setting(v, s.Low), table.Setting(v, s.High); low == high {
			say(w, "  %s = %s", v.Name, table.Quantity(problem, v.Name, low))
		} else {
			say(w, "  %s from %s to %s", v.Name, low, table.Quantity(problem, v.Name, high))
		}
	}
	notePressed(w, problem, report.Pressed, report.Front)
	if len(report.Pressed) == 0 && report.Front > 0 {
		say(w, "No variable presses on a bound.")
	}
	for k, s := range report.Steps {
		if k == 0 {
			say(w, "A step along the front, from the well-balanced design %d:", s.From.ID)
		}
		say(w, "  %s", describeStep(problem, s))
	}
	for _, d := range report.Drifts {
		say(w, "\nHow the best-balanced design is predicted to move with %s:\n", d.Condition)
		if err := c.print(driftRows(problem, d).Among(archive), textFormat); err != nil {
			return err
		}
	}
	return nil
}

// driftRows has the condition first, then the objectives, then the variables that are chosen.
func driftRows(problem moea.Problem, d explain.Drift) table.Table {
	chosen := moea.Problem{Variables: lists.Keep(problem.Variables, func(v moea.Variable) bool { return !v.Given })}
	columns := slices.Concat([]string{d.Condition}, problem.ObjectiveNames(), chosen.VariableNames())
	if slices.ContainsFunc(problem.Constraints, moea.Constraint.Limited) {
		columns = append(columns, table.PFeasibleColumn)
	}
	return table.Answers(problem, d.Designs, false).Pick(columns)
}

func describeStep(problem moea.Problem, s explain.Step) string {
	var gain string
	var costs []string
	for i, o := range problem.Objectives {
		from, to := s.From.F[i], s.To.F[i]
		change := fmt.Sprintf("%s from %s to %s", o.Name, table.Rounded(from, to), quantity(problem, o.Name, to, from))
		if share := 100 * (to - from) / math.Abs(from); from*to > 0 && math.Abs(share) >= 1 {
			change += fmt.Sprintf(" (%+.0f%%)", share)
		}
		if o.Name == s.Objective {
			gain = change
		} else if o.Minimized(to) > o.Minimized(from) {
			costs = append(costs, change)
		}
	}
	return fmt.Sprintf("design %d takes %s, at the cost of %s", s.To.ID, gain, strings.Join(costs, " and "))
}

// notePressed names the bounds that hold back a front of some size.
func notePressed(w io.Writer, problem moea.Problem, bounds []explain.Bound, front int) {
	if len(bounds) == 0 {
		return
	}
	say(w, "Pressing on a bound, so a wider range may do better: %s.", listed(lists.Map(bounds, func(b explain.Bound) string {
		text := fmt.Sprintf("%s at its %s %s", b.Variable, map[bool]string{false: "min", true: "max"}[b.Upper], table.Quantity(problem, b.Variable, table.Exact(b.Value)))
		if front > 1 {
			text += fmt.Sprintf(" (%d of %d designs)", b.Designs, front)
		}
		return text
	})))
}
