package study

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// pastWork lists the files of earlier work that a study names.
type pastWork struct {
	tables, runs []namedFile
	failures     [][]float64
}

// FailedStarts returns the designs that the tables of start_from record as failures, once LoadPastWork has read them.
func (s *Study) FailedStarts() [][]float64 { return s.past.failures }

func readPastWork(top *section, priors []paretogen.Prior) (past pastWork) {
	for i, item := range listOrOne(top.get("start_from"), "[known.csv]") {
		if item.node.Kind == yaml.MappingNode {
			past.tables = append(past.tables, readTableFile(item.section("start_from", fmt.Sprintf("start_from %d", i+1))))
		} else {
			past.tables = append(past.tables, namedFile{name: fileName(item), line: item.line})
		}
	}
	for _, item := range listOrOne(top.get("transfer_from"), "[last-year.db]") {
		name := fileName(item)
		if hasPrior(priors, name) || slices.ContainsFunc(past.runs, func(f namedFile) bool { return f.name == name }) {
			item.refuse("a prior or an earlier run has that name; remove or rename one")
		}
		past.runs = append(past.runs, namedFile{name: name, line: item.line})
	}
	return past
}

// listOrOne returns a list's items, or a single value as the only one.
func listOrOne(v value, example string) []value {
	if v.given() && v.node.Kind == yaml.ScalarNode {
		return []value{v}
	}
	return v.items(example)
}

// LoadPastWork reads the files of start_from and transfer_from into Options, for
// the run at runPath. It gives note an account of each table.
func (s *Study) LoadPastWork(runPath string, note func(format string, args ...any)) error {
	r := report{path: s.path}
	s.Options.Start, s.Options.TransferFrom, s.past.failures = nil, nil, nil
	for _, file := range s.past.tables {
		if err := s.loadTable(file, note); err != nil {
			r.add(file.line, "start_from: %s", tableHints.Replace(err.Error()))
		}
	}
	for _, file := range s.past.runs {
		if err := s.loadRun(file, runPath); err != nil {
			r.add(file.line, "transfer_from: %v", err)
		}
	}
	return r.err()
}

func (s *Study) loadTable(file namedFile, note func(format string, args ...any)) error {
	file.table.Names = results.Names(s.Problem)
	table, err := sheet.Read(file.from(s.path), file.table)
	if err != nil {
		return err
	}
	start, err := results.ReadStart(table, s.Problem)
	if err != nil {
		return err
	}
	round := s.Rounding()
	for i, known := range start.Designs {
		if known.F == nil && known.G == nil && known.Arrays == nil {
			start.Designs[i].X = round(known.X)
		}
	}
	s.Options.Start, s.past.failures = slices.Concat(s.Options.Start, start.Designs, start.Lessons), append(s.past.failures, start.Failures...)
	note("Starting from %s: %d with results, which cost no call, and %d to evaluate first.",
		table.Source, len(start.Designs)-len(start.Waiting), len(start.Waiting))
	for _, text := range table.Notes {
		note("  %s", text)
	}
	outside := "Outside the bounds or between the steps"
	if len(s.Problem.Rules)+len(s.Problem.Mixtures) > 0 {
		outside += ", or against a rule or a mixture"
	}
	if s.Problem.Staged() {
		outside += ", or in a case or at a level that is not listed"
	}
	for _, group := range []struct {
		lines []int
		what  string
	}{
		{start.Scaled, "Rounded shares were scaled to add up"},
		{start.Outside, fmt.Sprintf("%s (%d of the results), so only for the models to learn from", outside, len(start.Outside))},
		{start.Differing, "Kept, although an earlier row has the same design with other results"},
		{start.Failed, "Left out as failed"},
		{start.Unplanned, "Left out as pending, with no design or with priority 0"},
		{start.SetAside, "Left out as set aside"},
	} {
		if len(group.lines) > 0 {
			note("  %s: %s.", group.what, sheet.Lines(group.lines))
		}
	}
	if n := len(start.Lessons); n > 0 {
		note("  Of those failures, %d still give some outputs, which train the models.", n)
	}
	if text := start.Coded.Note(); text != "" {
		note("  %s", text)
	}
	if len(start.Unused) > 0 {
		note("  Kept with their rows, but seen by no model: %.300s.", strings.Join(start.Unused, ", "))
	}
	return nil
}

func (s *Study) loadRun(file namedFile, runPath string) error {
	path := file.from(s.path)
	if sameFile(path, runPath) {
		return fmt.Errorf("%s is this run's own file; give --out another, or remove it here", path)
	}
	run, err := runfile.Read(path)
	if err != nil {
		return err
	}
	past := paretogen.PastRun{Name: file.name}
	if past.Archive, err = moea.NewArchive(run.Problem, run.Solutions...); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	s.Options.TransferFrom = append(s.Options.TransferFrom, past)
	return past.Validate(s.Problem)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
