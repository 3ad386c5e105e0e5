// Package status says where a run stands, for the command and the explorer alike.
package status

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

// A Standing is a run's state and counts.
type Standing struct {
	State      string `json:"state"`
	Reason     string `json:"reason"`
	Calls      int    `json:"calls"`
	Budget     *int   `json:"budget"`
	InProgress int    `json:"in_progress"`
	Failed     int    `json:"failed"`
	Front      int    `json:"front"`
	Improving  bool   `json:"improving"`
	// Cost is how much of the budget is used. Without levels, it is the number of calls.
	Cost float64 `json:"cost"`
}

// A Tally counts simulator calls, and adds up their cost in calls of the last level.
type Tally struct {
	Calls    int     `json:"calls"`
	Failures int     `json:"failed"`
	Cost     float64 `json:"cost"`
	exact    float64
}

// Spends reports whether what is left of a budget pays for no call of the problem.
func (t Tally) Spends(budget int, problem moea.Problem) bool {
	return record.RoundedCost(t.exact+problem.Stages().Costs[0]) > float64(budget)
}

// TallyOf counts the calls among some solutions.
func TallyOf(solutions []moea.Solution) Tally {
	var t Tally
	for _, s := range solutions {
		t.Add(s)
	}
	return t
}

// Add counts a solution, unless it cost nothing.
func (t *Tally) Add(s moea.Solution) {
	if s.Cost == 0 {
		return
	}
	t.exact += s.Cost
	t.Cost = record.RoundedCost(t.exact)
	t.Calls++
	if s.Status.Failure() {
		t.Failures++
	}
}

// ByHand reports whether a person makes the run's evaluations.
func ByHand(run runfile.Run) bool { return run.Progress != nil && run.Progress.Workers == 0 }

// Of leaves Front and Improving to the caller, who has the estimates. inUse is what runfile.InUse said just before the run was read.
func Of(run runfile.Run, inUse bool) Standing {
	done := TallyOf(run.Solutions)
	s, progress := Standing{Calls: done.Calls, Failed: done.Failures, Cost: done.Cost}, cmp.Or(run.Progress, &runner.Progress{})
	if progress.Budget > 0 {
		s.Budget = &progress.Budget
	}
	byHand, awaited := ByHand(run), len(run.Pending)+len(lab.Unfinished(run.Solutions))
	switch ending := progress.Ending; {
	case inUse && progress.Outage != "" && ending == "":
		s.State, s.Reason = "waiting", progress.Outage
	case inUse:
		s.State, s.InProgress = "running", min(len(run.Pending), max(progress.Workers, 1))
	case byHand && awaited > 0:
		s.State, s.Reason, s.InProgress = "waiting", "results are still to be told", awaited
	case s.Budget != nil && done.Spends(*s.Budget, run.Problem) && ending != runner.Aborted, ending == runner.BudgetSpent && run.Problem.Staged():
		s.State, s.Reason = "finished", string(runner.BudgetSpent)
	case ending == runner.SpaceExhausted || ending == runner.Stalled:
		s.State, s.Reason = "finished", string(ending)
	case run.Progress == nil && len(run.Pending) == 0:
		s.State, s.Reason = "finished", "nothing is pending, and the file records no budget"
	case byHand:
		s.State, s.Reason = "stopped", "nothing is pending; suggest gives the next designs"
	case progress.Outage != "" && ending != "":
		s.State, s.Reason = "stopped", "it gave up waiting ("+progress.Outage+"); the same command resumes it"
	case ending == "":
		s.State, s.Reason = "stopped", "its process has gone; the same command resumes it"
	default:
		s.State, s.Reason = "stopped", string(ending)+"; the same command resumes it"
	}
	return s
}

// Improvement says whether the front has advanced lately: within the last fifth of the calls, or the last ten if that is more.
// With cases or levels, complete designs stand for the calls.
func Improvement(archive *moea.Archive) (improving bool, sentence string) {
	what := "The front"
	if len(archive.Problem().Objectives) == 1 {
		what = "The best value"
	}
	const fewest = 10
	calls := "calls"
	archive = archive.Designs()
	if archive.Staged() {
		calls = "complete designs"
	}
	if !slices.ContainsFunc(archive.Points(), func(p *moea.Point) bool { return p.Violation == 0 }) {
		what = "The design closest to the constraints"
	}
	switch quiet := archive.Quiet(); {
	case archive.Calls() == 0 || len(archive.Points()) == 0 || usedUp(archive):
		return false, ""
	case archive.Staged() && archive.Calls() < fewest:
		return true, "Too few designs are complete to tell whether more calls would gain."
	case quiet < max(archive.Calls()/5, fewest):
		return true, what + " was still improving in the latest calls, so more are likely to gain."
	default:
		return false, fmt.Sprintf("%s has hardly improved in the last %d %s.", what, quiet, calls)
	}
}

// usedUp reports whether every design has its result, so that no call can gain.
func usedUp(archive *moea.Archive) bool {
	space := archive.Space()
	if archive.Problem().Noisy || float64(archive.Len()) < space.Size() {
		return false
	}
	known := map[moea.DesignKey]bool{}
	for _, s := range archive.Records() {
		if s.Status != moea.Incomplete && archive.Problem().Check(s.X) == nil {
			known[moea.KeyOf(space.Encode(s.X))] = true
		}
	}
	return float64(len(known)) >= space.Size()
}
