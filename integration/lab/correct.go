package lab

import (
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

const (
	// toldLog is the Log of a result that Tell recorded, and that so came from no starting table.
	toldLog = "entered by tell"
	// correctedRemark is the Error of a result that Correct set aside. Unlike one that a person set aside, it may come back.
	correctedRemark = "corrected in the starting table"
	// mostRetyped is how many values of a design a correction may change: two, if they were swapped.
	mostRetyped = 2
)

// Correct brings the run file at path in line with the table that it started from, and returns the IDs of the
// results that it set aside as replaced. The table's rows are start, and failed holds the designs that it lists as failures.
//
// A result is replaced if the table lacks it, but has a new row with the same design, or with the same results for
// nearly the same design. The new row takes its ID. What a simulator gave is never replaced, and nor is anything
// in a noisy problem, where another value may be another measurement. After an error no result has changed.
func Correct(path string, problem moea.Problem, start []moea.KnownDesign, failed [][]float64) (ids []int, err error) {
	if problem.Noisy || len(start)+len(failed) == 0 {
		return nil, nil
	}
	old, err := runfile.Read(path)
	if err != nil || len(old.Solutions)+len(old.Aside) == 0 || old.CheckPending(problem) != nil {
		return nil, nil //nolint:nilerr // such a file is for Open to create or refuse
	}
	if err := lineUp(path, problem, old); err != nil {
		return nil, err
	}
	err = runfile.Amend(path, func(run runfile.Run) (runfile.Amendment, error) {
		c := newCorrection(run, problem, start)
		c.plan(failed)
		for _, aside := range c.change.SetAside {
			ids = append(ids, aside.ID)
		}
		return c.change, nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return ids, nil
}

// A tableRow is a result in the table, and where it stands in the run.
type tableRow struct {
	moea.Solution // whose ID is 0 unless the run counts it
	// returned says that an earlier correction set it aside, and used that it has corrected a result.
	returned, used bool
}

type correction struct {
	problem moea.Problem
	rows    []*tableRow
	// stale holds the results that a table may have given, and that this one lacks.
	stale []moea.Solution
	// designs counts the different designs, in the run and the table, that have each set of results.
	designs map[string]int
	nextID  int
	change  runfile.Amendment
}

func resultsKey(s moea.Solution) string { return fmt.Sprint(s.F, s.G, moea.ArraysKey(s.Arrays)) }
func rowKey(s moea.Solution) string     { return fmt.Sprint(s.X, resultsKey(s)) }

func newCorrection(run runfile.Run, problem moea.Problem, start []moea.KnownDesign) *correction {
	c := &correction{problem: problem, designs: map[string]int{}, nextID: newTrialIndex(run).nextID}
	listed := map[string]*tableRow{}
	for _, s := range knownResults(problem, start) {
		if key := rowKey(s); listed[key] == nil {
			listed[key] = &tableRow{Solution: s}
			c.rows = append(c.rows, listed[key])
			c.designs[resultsKey(s)]++
		}
	}
	for _, aside := range run.Aside {
		if r := listed[rowKey(aside.Solution)]; r != nil {
			r.returned = aside.Error == correctedRemark && run.OfItsSimulator(aside.Solution)
			r.used = !r.returned // a person's verdict stands
		}
	}
	for _, s := range run.Solutions {
		if r := listed[rowKey(s)]; r != nil {
			r.ID, r.returned = s.ID, false
		} else if s.Status == moea.OK {
			c.designs[resultsKey(s)]++
			if s.Origin == record.Imported || s.Duration == 0 {
				c.stale = append(c.stale, s)
			}
		}
	}
	return c
}

func (c *correction) plan(failed [][]float64) {
	byDesign, byResults, failures := map[string][]*tableRow{}, map[string][]*tableRow{}, map[string]bool{}
	for _, r := range c.rows {
		byDesign[coarse(r.X)] = append(byDesign[coarse(r.X)], r)
		byResults[resultsKey(r.Solution)] = append(byResults[resultsKey(r.Solution)], r)
	}
	for _, x := range failed {
		failures[fmt.Sprint(x)] = true
	}
	c.match(func(s moea.Solution) []*tableRow { return byDesign[coarse(s.X)] }, func(s moea.Solution, r *tableRow) bool { return sameValues(s.X, r.X) })
	c.match(func(s moea.Solution) []*tableRow { return byResults[resultsKey(s)] }, func(s moea.Solution, r *tableRow) bool {
		return fromTable(s) && c.designs[resultsKey(s)] == 2 && differences(s.X, r.X) <= mostRetyped
	})
	for _, s := range c.stale {
		if fromTable(s) && failures[fmt.Sprint(s.X)] {
			c.setAside(s)
		}
	}
	// The engine imports the other new rows, but none that has ever been set aside.
	for _, r := range c.rows {
		if r.returned && !r.used {
			c.record(r, c.nextID, moea.ImportedOperator)
			c.nextID++
		}
	}
}

// match replaces each stale result that one of its candidate rows corrects.
func (c *correction) match(candidates func(moea.Solution) []*tableRow, corrects func(moea.Solution, *tableRow) bool) {
	c.stale = slices.DeleteFunc(c.stale, func(s moea.Solution) bool {
		for _, r := range candidates(s) {
			// A row that the run counts already is a correction only of what the table gave before it.
			if r.used || r.ID != 0 && (r.ID < s.ID || !fromTable(s)) || !corrects(s, r) {
				continue
			}
			if c.setAside(s); r.ID == 0 {
				c.record(r, s.ID, s.Operator)
			}
			r.used = true
			return true
		}
		return false
	})
}

func (c *correction) setAside(s moea.Solution) {
	s.Error = correctedRemark
	c.change.SetAside = append(c.change.SetAside, moea.Aside{Solution: s, Reason: moea.Replaced})
}

func (c *correction) record(r *tableRow, id int, operator string) {
	s := r.Solution
	s.Trial = moea.Trial{ID: id, X: s.X, Operator: operator}.Classified()
	c.change.Record = append(c.change.Record, s)
}

func fromTable(s moea.Solution) bool { return s.Origin == record.Imported && s.Log != toldLog }

func differences(a, b []float64) (n int) {
	for j := range a {
		if !sameValue(a[j], b[j]) {
			n++
		}
	}
	return n
}
