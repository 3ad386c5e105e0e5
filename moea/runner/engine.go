package runner

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// An Engine proposes trials and records their results. A runner calls it from one goroutine at a time, with one
// exception: while Breed runs, it may call Judge, Save, Score and a Reviser's CanReopen. No method may keep a pointer that it is given.
type Engine interface {
	// Ask appends to dst the trials that are in stock, or else a new batch. It appends none once the
	// budget or the space is used up. The runner does not modify their designs.
	Ask(ctx context.Context, dst []record.Trial) ([]record.Trial, error)
	// Breed stocks at least n new trials if it can. Only an asynchronous run calls it.
	Breed(ctx context.Context, n int) error
	// Release takes back into stock those of the trials that have no result.
	Release(trials []record.Trial)

	// Judge makes the zero value s the record of a pending trial, which stays pending.
	Judge(s *record.Solution, id int, report *Report) error
	// Save stores a record. It is called as soon as the result arrives.
	Save(s *record.Solution) error
	// Admit lets the search see a saved record, whose trial is then no longer pending.
	Admit(s *record.Solution) error

	// Score places a record among the others, for Stop.Stalled. It reports false for one that cannot be on the front.
	Score(s *record.Solution) (Score, bool)
	// State is called often, and should copy nothing.
	State() State
}

// A Reviser is an Engine that can repeat a design and take results back. With any other, streaks are not tested, and a failure always stands.
type Reviser interface {
	Engine
	// Pending returns the trials that are handed out and have no result, in order of ID.
	Pending() []record.Trial
	// Latest returns the highest ID that evaluated a design.
	Latest(x []float64) int
	// Exhausted reports whether no new design is left to propose.
	Exhausted() bool

	// Control returns an allowed design that is known to succeed, if there is one.
	Control() (x []float64, found bool)
	// IssueTest gives a control or a recheck its ID, and makes it pending even beyond the budget.
	IssueTest(trial record.Trial) (record.Trial, error)
	// CancelTests forgets any such trial that is pending.
	CancelTests() error

	// CanReopen reports whether Reopen has any effect.
	CanReopen() bool
	// Reopen takes back records, which are in order of ID. They leave the budget, and their trials are in stock again.
	Reopen(solutions []record.Solution) error
}

// A State says where an engine stands. Its lists are the engine's own, and are good until the next result.
type State struct {
	// Solutions holds every record, and Failed the IDs of the failures of allowed designs. Both are in order of ID.
	Solutions []record.Solution
	Failed    []int
	// Budget is 0 for none. Spent is the cost of the records, and Successes counts those that have a cost and are no failures.
	Budget, Successes int
	Spent             float64
	// Pending counts the trials that have an ID and no result, and Allowance how many more Ask may hand out.
	Pending, Allowance int
	// Stocked says that Ask has trials to hand out without breeding.
	Stocked bool
}

func (h State) position(id int) (int, bool) {
	if id >= 1 && id <= len(h.Solutions) && h.Solutions[id-1].ID == id { // IDs seldom have gaps
		return id - 1, true
	}
	return slices.BinarySearchFunc(h.Solutions, id, func(s record.Solution, id int) int { return s.ID - id })
}

// find returns the record with an ID, or nil.
func (h State) find(id int) *record.Solution {
	if at, found := h.position(id); found {
		return &h.Solutions[at]
	}
	return nil
}

// A Score is a success as a front sees it.
type Score struct {
	// F holds the objectives, all minimised. Violation is 0 for a feasible design.
	F         []float64
	Violation float64
	// Cell numbers the conditions. Each cell has a front of its own.
	Cell int
	// Unfinished says that there is no score because the design needs further calls. Such a call is no sign of a stall.
	Unfinished bool
}
