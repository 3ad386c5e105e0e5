package lab

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// An entry is where an ID stands. It has no Status while it lacks a result, and no Reason while it counts.
type entry struct {
	moea.Aside
	// claimed says that one of the results being told is about this entry.
	claimed bool
}

// A trialIndex holds every ID that a run has given out. It makes an entry only when that is asked for.
type trialIndex struct {
	run     runfile.Run
	aside   map[int]int // the latest position in the run's Aside
	entries map[int]*entry
	// byDesign lists the entries in order of ID, under their coarse designs.
	byDesign map[string][]*entry
	nextID   int
}

func newTrialIndex(run runfile.Run) *trialIndex {
	l := &trialIndex{run: run, aside: map[int]int{}, entries: map[int]*entry{}, nextID: 1}
	for at, a := range run.Aside {
		l.aside[a.ID] = at
	}
	for id := range l.ids {
		l.nextID = max(l.nextID, id+1)
	}
	return l
}

// ids yields every ID, some of them twice.
func (l *trialIndex) ids(yield func(int) bool) {
	more := true
	for i := range l.run.Aside {
		more = more && yield(l.run.Aside[i].ID)
	}
	for i := range l.run.Pending {
		more = more && yield(l.run.Pending[i].ID)
	}
	for i := range l.run.Solutions {
		more = more && yield(l.run.Solutions[i].ID)
	}
}

// entry returns nil for an ID that the run has not given out.
func (l *trialIndex) entry(id int) *entry {
	if e := l.entries[id]; e != nil {
		return e
	}
	e := &entry{}
	if s, found := l.run.Solution(id); found {
		e.Solution = s
	} else if at := slices.IndexFunc(l.run.Pending, func(t moea.Trial) bool { return t.ID == id }); at >= 0 {
		e.Trial = l.run.Pending[at]
	} else if at, found := l.aside[id]; found {
		e.Aside = l.run.Aside[at]
	} else {
		return nil
	}
	l.entries[id] = e
	return e
}

// like returns the entries whose designs may be x, as a spreadsheet keeps it.
func (l *trialIndex) like(x []float64) []*entry {
	if l.byDesign == nil {
		l.byDesign = map[string][]*entry{}
		for _, id := range slices.Compact(slices.Sorted(l.ids)) {
			e := l.entry(id)
			key := coarse(e.X)
			l.byDesign[key] = append(l.byDesign[key], e)
		}
	}
	return l.byDesign[coarse(x)]
}

// continuedBy reports whether the entry is incomplete, and a told solution contradicts nothing in it.
func (e *entry) continuedBy(problem moea.Problem, told moea.Solution) bool {
	return e.Status == moea.Incomplete && e.Reason == "" && agrees(problem, e.Solution, told, false)
}

// continued returns a told solution with what the incomplete entry has besides.
func (e *entry) continued(problem moea.Problem, told moea.Solution) moea.Solution {
	extra, values := map[string]json.RawMessage{}, problem.Measurements(e.Outcome)
	maps.Copy(extra, e.Extra)
	maps.Copy(extra, told.Extra)
	maps.Copy(values, problem.Measurements(told.Outcome))
	told.Extra = extra
	if e.Arrays != nil {
		arrays := maps.Clone(e.Arrays)
		maps.Copy(arrays, told.Arrays)
		told.Arrays = arrays
	}
	told.F, told.G = problem.Arrange(values)
	var err error
	if told.Outcome, err = problem.Complete(told.X, told.Outcome); err == nil {
		told.Status, told.Error = moea.OK, ""
	} else if !told.Status.Failure() {
		told.Error = problem.Lacking(told.Outcome, err)
	}
	return told
}

// claim returns the first unclaimed entry with the design x that passes a test, or nil.
func (l *trialIndex) claim(x []float64, passes func(*entry) bool) *entry {
	for _, e := range l.like(x) {
		if !e.claimed && sameValues(e.X, x) && passes(e) {
			e.claimed = true
			return e
		}
	}
	return nil
}
