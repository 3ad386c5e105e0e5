package moea

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A failing design and a broken set-up look alike, one call at a time. They
// differ in that a broken set-up fails every design, and so leaves a streak.
const (
	// shortestStreak is how many failures in a row are suspect if their cause is new to the run.
	shortestStreak = 5
	// A streak of a familiar cause is suspect once its chance, at the run's own rate
	// of failure, is below streakChance. It has from failureLimit to longestStreak calls.
	streakChance  = 1e-4
	longestStreak = 50
	// recalledFailures is how many earlier failures are searched for a cause.
	recalledFailures = 200
)

// A streak holds failures in a row, oldest first.
type streak []Solution

func (s streak) last() Solution { return s[len(s)-1] }

// causeOf is a failure's message without its numbers, which differ from call to call.
func causeOf(s Solution) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || strings.ContainsRune(".+-", r) {
			return -1
		}
		return r
	}, s.Error)
}

// commonest returns the streak's latest failure of its commonest cause, and how many share that.
func (s streak) commonest() (failure Solution, count int) {
	counts := map[string]int{}
	for _, f := range s {
		cause := causeOf(f)
		if counts[cause]++; counts[cause] >= count {
			failure, count = f, counts[cause]
		}
	}
	return failure, count
}

// familiar reports whether a failure's cause was met before the evaluation with the ID before.
func (a *Archive) familiar(failure Solution, before int) bool {
	earlier, _ := slices.BinarySearch(a.failed, before)
	cause := causeOf(failure)
	return slices.ContainsFunc(a.failed[max(earlier-recalledFailures, 0):earlier], func(id int) bool { return causeOf(*a.find(id)) == cause })
}

// novel reports whether enough of a streak has a cause that is new to the run.
func (a *Archive) novel(s streak) bool { return len(s) > 0 && a.novelSince(s, s[0].ID) }

// novelSince is novel for the end of a streak that began with the ID first.
func (a *Archive) novelSince(s streak, first int) bool {
	if len(s) < shortestStreak {
		return false
	}
	failure, count := s.commonest()
	return count >= shortestStreak && !a.familiar(failure, first)
}

// untestable reports whether a streak has a new cause, while the problem allows no design that is known to succeed.
func (a *Archive) untestable(s streak) bool {
	if !a.novel(s) {
		return false
	}
	_, found := a.control()
	return !found
}

// suspect reports whether the designs alone are unlikely to explain the end of a streak that began with the ID first.
func (a *Archive) suspect(s streak, first int) bool {
	if len(s) >= failureLimit {
		failures, _ := slices.BinarySearch(a.failed, s[0].ID)
		evaluations, _ := a.position(s[0].ID)
		rate := float64(failures+1) / float64(evaluations+2)
		if len(s) >= longestStreak || math.Pow(rate, float64(len(s))) < streakChance {
			return true
		}
	}
	return a.novelSince(s, first)
}

// trailing returns the failures since the last call that succeeded.
func (a *Archive) trailing() (s streak) {
	for _, solution := range slices.Backward(a.solutions) {
		if solution.Operator == ImportedOperator {
			continue
		}
		if !solution.Status.Failure() {
			break
		}
		s = append(s, solution)
	}
	slices.Reverse(s)
	return s
}

// streakAround returns the streak that holds a failed evaluation.
func (a *Archive) streakAround(id int) streak {
	failed := func(at int) bool {
		return at >= 0 && at < len(a.solutions) && a.solutions[at].Status.Failure() && a.solutions[at].Operator != ImportedOperator
	}
	from, _ := a.position(id)
	to := from + 1
	for failed(from - 1) {
		from--
	}
	for failed(to) {
		to++
	}
	return a.solutions[from:to:to]
}

// control returns a design that is known to succeed. It avoids the front, which would then hold it twice.
func (a *Archive) control() (x []float64, found bool) {
	front := map[int]bool{}
	for _, p := range Best(a.points) {
		front[p.ID] = true
	}
	for _, p := range slices.Backward(a.points) {
		if p.Outside || p.Operator == ImportedOperator {
			continue
		}
		if !front[p.ID] {
			return a.find(p.ID).X, true
		}
		if !found {
			x, found = a.find(p.ID).X, true
		}
	}
	return x, found
}
