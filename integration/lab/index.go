package lab

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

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
	if at, found := slices.BinarySearchFunc(l.run.Solutions, id, func(s moea.Solution, id int) int { return s.ID - id }); found {
		e.Solution = l.run.Solutions[at]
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
	if told.Extra = extra; e.Arrays != nil {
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

// agrees reports whether two solutions have one design, and the same value wherever both have one. With whole, held must have all of told's.
func agrees(problem moea.Problem, held, told moea.Solution, whole bool) bool {
	values := measured(problem, held.Outcome)
	for name, value := range measured(problem, told.Outcome) {
		if own, has := values[name]; has && !sameValues(own, value) || !has && whole {
			return false
		}
	}
	return sameValues(held.X, told.X)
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

// coarse is a key that a design shares with its copies from a spreadsheet.
func coarse(x []float64) string {
	var key []byte
	for _, v := range x {
		key = strconv.AppendFloat(key, rounded(v+0, keptDigits), 'e', 1, 64)
	}
	return string(key)
}

// A spreadsheet that saves CSV cuts numbers of longDigits or more down to as few as keptDigits.
const longDigits, keptDigits = 10, 6

// sameValue reports whether two numbers are equal, but for a spreadsheet's cutting of a long one.
func sameValue(a, b float64) bool {
	if a == b {
		return true
	}
	if digits(a) < digits(b) {
		a, b = b, a
	}
	return digits(a) >= longDigits && a != math.Trunc(a) && rounded(a, max(digits(b), keptDigits)) == b
}

func sameValues(a, b []float64) bool { return slices.EqualFunc(a, b, sameValue) }

// digits counts the significant digits in the shortest spelling of x.
func digits(x float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	return max(len(mantissa)-1, 1)
}

func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // it reads whatever it writes
	return x
}

// difference names the first thing in which a told solution differs from a held one, or returns "".
func difference(problem moea.Problem, held, told moea.Solution) string {
	if held.X == nil {
		return "it no longer fits the problem"
	}
	for j, v := range problem.Variables {
		if !sameValue(held.X[j], told.X[j]) {
			return fmt.Sprintf(differs, v.Name, v.Value(told.X[j]), v.Value(held.X[j]))
		}
	}
	if held.Status.Failure() != told.Status.Failure() {
		return fmt.Sprintf(differs, "the status", told.Status, held.Status)
	}
	here, there := measured(problem, told.Outcome), measured(problem, held.Outcome)
	for _, name := range problem.MeasuredNames() {
		ours, weHave := here[name]
		theirs, theyHave := there[name]
		if weHave && theyHave && !sameValues(ours, theirs) {
			return describeDifference(name, ours, theirs)
		} else if weHave != theyHave && !told.Status.Failure() {
			return fmt.Sprintf("only one of the two has %s", name)
		}
	}
	return ""
}

const differs = "%s is %v here and %v there"

// describeDifference names the first value in which two results for an output differ.
func describeDifference(name string, here, there []float64) string {
	if len(here) != len(there) {
		return fmt.Sprintf(differs, "the length of "+name, len(here), len(there))
	}
	k := 0
	for sameValue(here[k], there[k]) {
		k++
	}
	if len(here) > 1 {
		name = fmt.Sprintf("%s[%d]", name, k)
	}
	return fmt.Sprintf(differs, name, here[k], there[k])
}

// measured returns an outcome's numbers and arrays alike.
func measured(problem moea.Problem, outcome moea.Outcome) map[string][]float64 {
	values := map[string][]float64{}
	for name, value := range problem.Measurements(outcome) {
		values[name] = []float64{value}
	}
	maps.Copy(values, outcome.Arrays)
	return values
}
