// Package status says where a run stands, for the command and the explorer alike.
package status

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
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
}

// A Tally counts simulator calls.
type Tally struct{ Calls, Failures int }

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
	if t.Calls++; s.Status.Failure() {
		t.Failures++
	}
}

// ByHand reports whether a person makes the run's evaluations.
func ByHand(run runfile.Run) bool { return run.Progress != nil && run.Progress.Workers == 0 }

// Of leaves Front and Improving to the caller, who has the estimates. inUse is what runfile.InUse said just before the run was read.
func Of(run runfile.Run, inUse bool) Standing {
	done := TallyOf(run.Solutions)
	s, progress := Standing{Calls: done.Calls, Failed: done.Failures}, cmp.Or(run.Progress, &runner.Progress{})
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
	case s.Budget != nil && s.Calls >= *s.Budget && ending != runner.Aborted:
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
func Improvement(archive *moea.Archive) (improving bool, sentence string) {
	what := "The front"
	if len(archive.Problem().Objectives) == 1 {
		what = "The best value"
	}
	if !slices.ContainsFunc(archive.Points(), func(p *moea.Point) bool { return p.Violation == 0 }) {
		what = "The design closest to the constraints"
	}
	switch quiet := archive.Quiet(); {
	case archive.Calls() == 0 || len(archive.Points()) == 0 || usedUp(archive):
		return false, ""
	case quiet < max(archive.Calls()/5, 10):
		return true, what + " was still improving in the latest calls, so more are likely to gain."
	default:
		return false, fmt.Sprintf("%s has hardly improved in the last %d calls.", what, quiet)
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
