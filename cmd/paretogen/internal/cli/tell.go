package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

type tellFlags struct {
	replace bool
	ignore  []string
	table   tableFlags
}

func tellCommand(c *console) *cobra.Command {
	var f tellFlags
	cmd := &cobra.Command{
		Use:   "tell RUN TABLE",
		Short: "Add a table of results to a run",
		Long: `Add the results in a CSV, TSV, JSON or xlsx table to a run; - is standard input. Rows may come in any order, and one
that has only some of its results can be told again with the rest. Write each design as it was really made, "failed"
for a result that there will never be, and no id for an experiment that was not suggested.

Telling a result again adds nothing, and a table that is refused changes nothing.`,
		Example: "  paretogen tell study.db week1.xlsx",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("tell needs a run file and a table: %s", cmd.UseLine())
			}
			return f.run(c, args[0], args[1])
		},
	}
	cmd.Flags().BoolVar(&f.replace, "replace", false, "let the table overrule the run's results, which are then kept aside")
	cmd.Flags().StringArrayVar(&f.ignore, "ignore", nil, "leave out `COLUMN,...`, such as ids of your own")
	f.table.addTo(cmd)
	return cmd
}

func (f *tellFlags) run(c *console, runPath, tablePath string) error {
	run, err := runfile.Read(runPath)
	if err != nil {
		return err
	}
	s, err := f.table.readFor(c, tablePath, run.Problem, f.ignore...)
	if err != nil {
		return err
	}
	told, err := results.ReadTold(s, run.Problem, run.Solutions, splitNames(f.ignore, s.Columns))
	if err != nil {
		return err
	}
	finished := make([]lab.Result, len(told.Finished))
	for i, row := range told.Finished {
		finished[i] = lab.Result{ID: row.ID, X: row.X, Context: told.Contexts[i], Outcome: row.Outcome, Failure: row.Error}
	}
	receipts, err := lab.Tell(runPath, finished, f.replace)
	if refused, ok := errors.AsType[*lab.ResultError](err); ok {
		fix := ""
		if errors.Is(err, lab.ErrConflict) {
			fix = "; if the table is right, give --replace"
		}
		return fmt.Errorf("%s: row %d: %w%s. Nothing was changed", s.Source, told.Lines[refused.Index], refused.Err, fix)
	} else if err != nil {
		return err
	}
	reportTold(c, told, receipts, runPath)
	if run, err = runfile.Read(runPath); err == nil && len(run.Pending)+len(lab.Unfinished(run.Solutions)) > 0 {
		ids := append(lab.Unfinished(run.Solutions), lists.Map(run.Pending, func(t moea.Trial) int { return t.ID })...)
		slices.Sort(ids)
		say(c.stdout, "Still pending: %s.", listed(lists.Map(ids, strconv.Itoa)))
	}
	return err
}

// reportTold accounts for every row of a table.
func reportTold(c *console, told results.Told, receipts []lab.Receipt, runPath string) {
	effects := map[lab.Effect][]int{}
	var failed, altered, scaled, outside []int
	var remarks []string
	for i, r := range receipts {
		row, line := told.Finished[i], told.Lines[i]
		if effects[r.Effect] = append(effects[r.Effect], line); r.Effect == lab.Known || r.Effect == lab.SetAside {
			continue
		}
		if row.Error != "" {
			failed = append(failed, line)
		}
		if r.Altered {
			altered = append(altered, line)
		}
		if r.Scaled {
			scaled = append(scaled, line)
		}
		if row.ID == 0 {
			remarks = append(remarks, fmt.Sprintf("Row %d has the id %d.", line, r.ID))
		}
		if r.Outside != nil && row.Error == "" {
			outside = append(outside, line)
			remarks = append(remarks, fmt.Sprintf("Row %d only trains the models, until the study allows it (%v).", line, r.Outside))
		}
	}
	say(c.stdout, "Added %s to %s.", counted(len(effects[lab.Recorded])+len(effects[lab.Replaced]), "result"), runPath)
	for _, group := range []struct {
		lines []int
		what  string
	}{
		{effects[lab.Replaced], "Replaced, with the old result kept aside"},
		{failed, "Recorded as failed"},
		{altered, "Recorded as made, which is not as suggested"},
		{scaled, "Rounded shares were scaled to add up"},
		{outside, fmt.Sprintf("Kept off the front, since the study does not allow the design (%s)", counted(len(outside), "result"))},
		{effects[lab.Known], "Already in the run"},
		{effects[lab.SetAside], "Retracted earlier, and left so"},
		{told.Waiting, "No results yet, or marked as pending"},
		{told.SetAside, "Passed over, as marked (only retract sets a result aside)"},
		{effects[lab.Begun], "Kept until every result is there, and learnt from meanwhile"},
		{told.Unclear, "Not added, since a result is no number (write failed if there will be none)"},
	} {
		if len(group.lines) > 0 {
			say(c.stdout, "  %s: %s.", group.what, sheet.Lines(group.lines))
		}
	}
	if note := told.Coded.Note(); note != "" {
		say(c.stdout, "  %s", note)
	}
	const shown = 20
	for _, remark := range remarks[:min(len(remarks), shown)] {
		say(c.stdout, "  %s", remark)
	}
	if len(remarks) > shown {
		say(c.stdout, "  And %d more such remarks; export lists every id.", len(remarks)-shown)
	}
	if len(told.Extras) > 0 {
		say(c.stdout, "  Kept with their rows, but seen by no model: %s.", listed(told.Extras))
	}
}
