package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// describeColumns lists what became of each column of a table, and says whether any is an integer or an extra.
func describeColumns(layout *results.Layout) (t table.Table, integers, extras bool) {
	p := layout.Problem
	t = table.Table{Columns: []string{"column", "role", "type", "values", "remark"}}
	// Like elements of a sized variable share a row.
	var latest []any
	var first string
	for j, column := range layout.Columns {
		var kind, values, array string
		if k := slices.IndexFunc(p.Variables, func(v moea.Variable) bool { return v.Name == column.Name }); k >= 0 {
			switch v := p.Variables[k]; {
			case v.Given:
				column.Role = "condition"
			case v.Case:
				column.Role = "case"
			case v.Fidelity != nil:
				column.Role, column.Remark = "level", fmt.Sprint("the truth is ", v.Value(v.Fidelity[len(v.Fidelity)-1].Value))
			}
			kind, values = describeVariable(p.Variables[k])
			array = p.Variables[k].Array
			integers = integers || p.Variables[k].Whole()
		}
		if k := slices.IndexFunc(p.Objectives, func(o moea.Objective) bool { return o.Name == column.Name }); k >= 0 {
			kind = goalOf(p.Objectives[k])
		}
		if k := slices.IndexFunc(p.Constraints, func(g moea.Constraint) bool { return g.Name == column.Name }); k >= 0 {
			values = describeLimits(p.Constraints[k])
			if values == "" && column.Role == results.Constraint {
				column.Role = "output"
			}
			if size := layout.Length(j); size > 1 {
				kind, values = "array", counted(size, "value")
			}
		}
		extras = extras || column.Role == results.Extra
		if column.Role == "" || column.Role == results.Absorbed {
			continue
		}
		if values != "" && kind != "array" {
			values = table.Quantity(p, column.Name, values)
		}
		row := []any{column.Name, string(column.Role), kind, values, column.Remark}
		if this := append([]any{array}, row[1:]...); array == "" || !slices.Equal(this, latest) {
			t.Rows, latest, first = append(t.Rows, row), this, column.Name
		} else {
			t.Rows[len(t.Rows)-1][0] = first + " to " + column.Name
		}
	}
	return t, integers, extras
}

// reportColumns shows what became of each column of a table, and how to overrule what was inferred.
func reportColumns(c *console, layout *results.Layout, inferred bool) error {
	t, integers, extras := describeColumns(layout)
	if err := t.WriteText(c.stdout, 0); err != nil {
		return err
	}
	say(c.stdout, "")
	if inferred {
		say(c.stdout, "Answers stay within these values; --study gives other bounds. If a variable is really an output, use --ignore.")
	}
	if inferred && integers {
		say(c.stdout, "Columns of whole numbers are integers; --real COLUMN allows fractions.")
	}
	if extras && inferred {
		say(c.stdout, "Extras are kept, but no model sees them; --real, --integer or --choices makes one a variable.")
	} else if extras {
		say(c.stdout, "Extras are kept, but no model sees them.")
	}
	if extras || inferred {
		say(c.stdout, "")
	}
	return nil
}

func describeVariable(v moea.Variable) (kind, values string) {
	if !v.Ordered() {
		return counted(len(v.Choices), "choice"), listed(v.Choices)
	}
	kind = "real"
	if v.Whole() {
		kind = "integer"
	}
	if v.Min == v.Max {
		return kind, "fixed at " + table.Exact(v.Min)
	}
	if v.Values != nil {
		return kind, listed(lists.Map(v.Values, table.Exact))
	}
	values = table.Setting(v, v.Min) + " to " + table.Setting(v, v.Max)
	if v.Step > 0 {
		values += " in steps of " + table.Exact(v.Step)
	}
	if v.Log {
		values += ", on a log scale"
	}
	return kind, values
}

func goalOf(o moea.Objective) string {
	if o.Targeted {
		return "near " + table.Exact(o.Target)
	}
	if o.Maximize {
		return "maximise"
	}
	return "minimise"
}

func describeLimits(c moea.Constraint) string {
	var limits []string
	if !math.IsInf(c.Min, 0) {
		limits = append(limits, "at least "+table.Exact(c.Min))
	}
	if !math.IsInf(c.Max, 0) {
		limits = append(limits, "at most "+table.Exact(c.Max))
	}
	return strings.Join(limits, ", ")
}

// reportRows accounts for every row of a table.
func reportRows(ctx context.Context, c *console, rows results.Rows, measured *moea.Archive, seed uint64, runPath string) error {
	archive, err := inverse.Denoise(ctx, measured, seed)
	if err != nil {
		return err
	}
	front, infeasible := len(archive.Front()), 0
	for _, p := range archive.Points() {
		if p.Violation > 0 {
			infeasible++
		}
	}
	say(c.stdout, "Wrote %s to %s:", counted(len(rows.Solutions), "row"), runPath)
	if measured.Staged() {
		say(c.stdout, "  calls of %s, of which %d have a result in every case at the last level", counted(measured.Sketches().Len(), "design"), len(archive.Points()))
	}
	for _, group := range []struct {
		count int
		what  string
	}{
		{front, "on the front"},
		{len(archive.Points()) - front - infeasible, "dominated"},
		{infeasible, "infeasible"},
		{len(surrogate.Screen(measured).Penalties), "taken for a penalty, since an output is a code such as 1e30 or a cap that repeats exactly"},
		{len(rows.Failed), "failed (" + sheet.Lines(rows.Failed) + ")"},
		{len(rows.Partial), "without some result, which train the models of the others (" + sheet.Lines(rows.Partial) + ")"},
	} {
		if group.count > 0 {
			say(c.stdout, "  %d %s", group.count, group.what)
		}
	}
	if note := rows.Coded.Note(); note != "" {
		say(c.stdout, "%s", note)
	}
	if n := len(rows.Waiting); n > 0 {
		say(c.stdout, "Left out %s whose results are still to come (%s).", counted(n, "row"), sheet.Lines(rows.Waiting))
	}
	if n := len(rows.Repeated); n > 0 {
		say(c.stdout, "Kept %s of an earlier design (%s).", counted(n, "repeat"), sheet.Lines(rows.Repeated))
	}
	if len(rows.Differing) > 0 && archive.Problem().Noisy {
		say(c.stdout, "The results differ in %s. They are taken for noisy, so designs are ranked by their estimated means.", sheet.Lines(rows.Differing))
	} else if len(rows.Differing) > 0 {
		say(c.stdout, "The results differ in %s: they are noisy, or a variable is missing.", sheet.Lines(rows.Differing))
	}
	if len(rows.Scaled) > 0 {
		say(c.stdout, "Rounded shares were scaled to add up: %s.", sheet.Lines(rows.Scaled))
	}
	if n := len(rows.Incomplete); n > 0 {
		say(c.stdout, "Left out %s with no value for a variable (%s).", counted(n, "row"), sheet.Lines(rows.Incomplete))
	}
	if n := len(rows.SetAside); n > 0 {
		say(c.stdout, "Left out %s marked as set aside (%s).", counted(n, "row"), sheet.Lines(rows.SetAside))
	}
	return nil
}

// reportScores shows each model's held-out error, least first.
func reportScores(ctx context.Context, c *console, archive *moea.Archive, seed uint64) error {
	if problem := archive.Problem(); len(problem.Objectives) == 1 || len(problem.Conditions()) > 0 {
		return nil // there is no one front for an inverse model to learn
	}
	advisor, err := answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{Seed: seed})
	if err != nil {
		return err
	}
	scores, err := advisor.Scores(ctx)
	if err != nil {
		return err
	}
	usable := func(s answer.Score) float64 {
		if s.Err != nil || math.IsNaN(s.Error) {
			return math.Inf(1)
		}
		return s.Error
	}
	slices.SortStableFunc(scores, func(a, b answer.Score) int { return cmp.Compare(usable(a), usable(b)) })
	t := table.Table{Columns: []string{"model", "error", "remark"}}
	for _, s := range scores {
		var size string
		var remarks []string
		if !math.IsInf(usable(s), 0) {
			size = fmt.Sprintf("%#.3g", s.Error)
		}
		if s.Chosen {
			remarks = append(remarks, "chosen")
		}
		if s.Err != nil {
			remarks = append(remarks, s.Err.Error())
		}
		t.Rows = append(t.Rows, []any{s.Model, size, strings.Join(remarks, "; ")})
	}
	say(c.stdout, "\nEach model's held-out error in the variables, as a share of their ranges:\n")
	return t.WriteText(c.stdout, 0)
}
