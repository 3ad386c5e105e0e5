package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

type learnFlags struct {
	minimize, maximize, ignore []string
	conditions, cases, costs   []string
	fidelity                   string
	reals, integers, choices   []string
	atLeast, atMost, targets   []string
	out, study                 string
	table                      tableFlags
	// noisy is nil unless its flag is given.
	noisy *bool
	// draft allows objectives to be left for later.
	draft bool
}

func learnCommand(c *console) *cobra.Command {
	var f learnFlags
	cmd := &cobra.Command{
		Use:   "learn TABLE",
		Short: "Make a run file from a table of any tool's results",
		Long: `Make a run file from a CSV, TSV or xlsx table with a row per evaluated design, for query
and densify to answer from.

Name the objectives. The other columns are taken for variables, except ids, dates and
notes. With --study, the study says all this, and "run" can go on from the rows.`,
		Example: `  paretogen learn results.csv --min mass,cost --max stiffness --out results.db
  paretogen learn results.xlsx --study study.yaml --out study.db`,
		Args: oneArgument("a table"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.study, "study", "", "take the variables, bounds, objectives and constraints from the file `STUDY`")
	flags.StringVarP(&f.out, "out", "o", "", "write the new file `RUN` (default: TABLE with the extension .db)")
	f.addRoles(cmd)
	return cmd
}

// addRoles adds the flags that say what a table's columns are.
func (f *learnFlags) addRoles(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.minimize, "min", nil, "the objectives to minimise, as `COLUMN,...`")
	flags.StringArrayVar(&f.maximize, "max", nil, "the objectives to maximise, as `COLUMN,...`")
	flags.StringArrayVar(&f.targets, "target", nil, "the objectives to bring near to a value, as `COLUMN=VALUE,...`")
	flags.StringArrayVar(&f.atLeast, "at-least", nil, "constraints: lower limits on outputs, as `COLUMN=VALUE,...`")
	flags.StringArrayVar(&f.atMost, "at-most", nil, "constraints: upper limits on outputs, as `COLUMN=VALUE,...`")
	flags.StringArrayVar(&f.conditions, "conditions", nil, "take `COLUMN,...` for conditions, which were given and not chosen")
	flags.StringArrayVar(&f.cases, "cases", nil, "take `COLUMN,...` for the cases that one design must stand in")
	flags.StringVar(&f.fidelity, "fidelity", "", "take `COLUMN` for the level of each call, such as its mesh")
	flags.StringArrayVar(&f.costs, "costs", nil, "what a call costs at each level, as `LEVEL=COST,...`; the dearest is the truth")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out `COLUMN,...`, such as other outputs")
	flags.StringArrayVar(&f.reals, "real", nil, "take `COLUMN,...` for real variables, even if their values are whole")
	flags.StringArrayVar(&f.integers, "integer", nil, "take `COLUMN,...` for integer variables, even if they look like ids")
	flags.StringArrayVar(&f.choices, "choices", nil, "take `COLUMN,...` for choices, even if they hold numbers")
	flags.BoolFunc("noisy", "the results are noisy: rank designs by their estimated means (default: whether repeats differ)", func(text string) error {
		noisy, err := strconv.ParseBool(text)
		f.noisy = &noisy
		return err
	})
	f.table.addTo(cmd)
}

func (f *learnFlags) run(ctx context.Context, c *console, tablePath string) error {
	stem := strings.TrimSuffix(tablePath, filepath.Ext(tablePath))
	if tablePath == "-" && f.out == "" {
		return errors.New("standard input gives the run no name; give --out")
	}
	runPath := cmp.Or(f.out, stem+".db")
	// Create checks this too, but only after a long table has been read.
	if info, err := os.Stat(runPath); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s already exists, and learn overwrites nothing; give --out a new file", runPath)
	}
	read, seed := f.infer, uint64(study.DefaultSeed)
	if f.study != "" {
		s, err := study.LoadDefinition(f.study)
		if err != nil {
			return err
		}
		seed = s.Options.Seed
		read = func(c *console, path string) (*results.Layout, error) { return f.match(c, path, s.Problem) }
	}
	// A large table is most of the heap, which would otherwise grow to twice its size between collections.
	restore := collectEagerly()
	defer restore()
	layout, err := read(c, tablePath)
	if err != nil {
		return err
	}
	if f.study == "" {
		layout.InferMixtures()
	}
	f.settleNoise(layout)
	rows, err := layout.Read()
	if err != nil {
		return err
	}
	layout.Problem.Name = cmp.Or(layout.Problem.Name, filepath.Base(stem))
	archive, err := moea.NewArchive(layout.Problem, rows.Solutions...)
	if err != nil {
		return err
	}
	if err := runfile.Create(runPath, layout.Problem, seed, rows.Solutions); err != nil {
		return err
	}
	restore()

	if err := reportColumns(c, layout, f.study == ""); err != nil {
		return err
	}
	if err := reportRows(ctx, c, rows, archive, seed, runPath); err != nil {
		return err
	}
	if err := reportScores(ctx, c, archive, seed); err != nil {
		return fmt.Errorf("%s is written, but its models could not be scored: %w", runPath, err)
	}
	if f.study != "" {
		say(c.stdout, "\nSearch on from these rows, which cost none of the budget:\n  %s", commandLine("run", f.study, "--out", runPath))
	}
	say(c.stdout, "%s", invitation(archive, runPath))
	return nil
}

// collectEagerly trades some time for memory, until restore is called.
func collectEagerly() (restore func()) {
	const growth = 20 // percent
	before := debug.SetGCPercent(growth)
	return func() { debug.SetGCPercent(before) }
}

// settleNoise lets the flag overrule the table or the study.
func (f *learnFlags) settleNoise(layout *results.Layout) {
	if f.noisy != nil {
		layout.Problem.Noisy = *f.noisy
	}
}

// infer reads a table whose problem the flags and its values must give.
func (f *learnFlags) infer(c *console, path string) (*results.Layout, error) {
	const tooFew = "there is no objective; name their columns, as in --min mass,cost --max stiffness, or give --study"
	goals := slices.Concat(f.minimize, f.maximize)
	if len(goals)+len(f.targets) == 0 && !f.draft {
		return nil, errors.New(tooFew)
	}
	targets, err := parseAssignments(f.targets)
	if err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	s, err := f.table.read(c, path, slices.Concat(splitNames(goals, nil), goals, slices.Sorted(maps.Keys(targets))))
	if err != nil {
		return nil, err
	}
	hints := results.Hints{Draft: f.draft, Objectives: f.objectives(s.Columns), Ignore: splitNames(f.ignore, s.Columns), Conditions: splitNames(f.conditions, s.Columns), Kinds: map[moea.Kind][]string{
		moea.Continuous: splitNames(f.reals, s.Columns), moea.Integer: splitNames(f.integers, s.Columns), moea.Categorical: splitNames(f.choices, s.Columns),
	}}
	hints.Cases, hints.Fidelity = splitNames(f.cases, s.Columns), sheet.Tidy(f.fidelity)
	if hints.Costs, err = parseAssignments(f.costs); err != nil {
		return nil, fmt.Errorf("--costs: %w", err)
	} else if hints.Costs != nil && hints.Fidelity == "" {
		return nil, errors.New("--costs goes with --fidelity")
	}
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		hints.Objectives = append(hints.Objectives, moea.Target(name, targets[name]))
	}
	for i, o := range hints.Objectives {
		if slices.ContainsFunc(hints.Objectives[:i], func(other moea.Objective) bool { return other.Name == o.Name }) {
			return nil, fmt.Errorf("%s is named twice in --min, --max and --target; keep one", o.Name)
		}
	}
	if len(hints.Objectives) == 0 && !f.draft {
		return nil, errors.New(tooFew)
	}
	if hints.Constraints, err = f.constraints(); err != nil {
		return nil, err
	}
	return results.Infer(s, hints)
}

// match reads a table of a study's problem.
func (f *learnFlags) match(c *console, path string, problem moea.Problem) (*results.Layout, error) {
	if len(slices.Concat(f.reals, f.integers, f.choices, f.atLeast, f.atMost, f.targets, f.conditions)) > 0 {
		return nil, fmt.Errorf("%s gives the types and constraints; leave out --real, --integer, --choices, --conditions, --target, --at-least and --at-most", f.study)
	}
	if len(f.cases)+len(f.costs) > 0 || f.fidelity != "" {
		return nil, fmt.Errorf("%s gives the cases and levels; leave out --cases, --fidelity and --costs", f.study)
	}
	names := results.Names(problem)
	for _, o := range f.objectives(names) {
		agrees := func(own moea.Objective) bool {
			return sheet.Fold(own.Name) == sheet.Fold(o.Name) && own.Maximize == o.Maximize
		}
		if !slices.ContainsFunc(problem.Objectives, agrees) {
			return nil, fmt.Errorf("%s has no objective %q to %s; change it, or leave out --min and --max", f.study, o.Name, goalOf(o))
		}
	}
	s, err := f.table.readFor(c, path, problem, f.ignore...)
	if err != nil {
		return nil, err
	}
	return results.Match(s, problem, splitNames(f.ignore, s.Columns))
}

// objectives returns those that the flags name, in the order of the columns.
func (f *learnFlags) objectives(columns []string) []moea.Objective {
	var objectives []moea.Objective
	for _, name := range splitNames(f.minimize, columns) {
		objectives = append(objectives, moea.Minimize(name))
	}
	for _, name := range splitNames(f.maximize, columns) {
		objectives = append(objectives, moea.Maximize(name))
	}
	slices.SortStableFunc(objectives, func(a, b moea.Objective) int { return placeOf(a.Name, columns) - placeOf(b.Name, columns) })
	return objectives
}

func (f *learnFlags) constraints() ([]moea.Constraint, error) {
	lower, err := parseAssignments(f.atLeast)
	if err != nil {
		return nil, fmt.Errorf("--at-least: %w", err)
	}
	upper, err := parseAssignments(f.atMost)
	if err != nil {
		return nil, fmt.Errorf("--at-most: %w", err)
	}
	var constraints []moea.Constraint
	names := slices.AppendSeq(slices.Collect(maps.Keys(lower)), maps.Keys(upper))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		c := moea.Output(name)
		if limit, given := lower[name]; given {
			c.Min = limit
		}
		if limit, given := upper[name]; given {
			c.Max = limit
		}
		constraints = append(constraints, moea.Between(name, c.Min, c.Max))
	}
	return constraints, nil
}

func placeOf(name string, columns []string) int {
	return slices.IndexFunc(columns, func(column string) bool { return sheet.Fold(column) == sheet.Fold(name) })
}

// splitNames divides lists at their commas, except those within the name of a column.
func splitNames(lists, columns []string) []string {
	var names []string
	for _, list := range lists {
		for parts := strings.Split(list, ","); len(parts) > 0; {
			n := len(parts)
			for n > 1 && placeOf(strings.Join(parts[:n], ","), columns) < 0 {
				n--
			}
			if name := sheet.Tidy(strings.Join(parts[:n], ",")); name != "" {
				names = append(names, name)
			}
			parts = parts[n:]
		}
	}
	return names
}
