package runner

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/paretogen/paretogen/moea/record"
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
type streak []record.Solution

func (s streak) last() record.Solution { return s[len(s)-1] }

// causeOf is a failure's message without its numbers, which differ from call to call.
func causeOf(s record.Solution) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || strings.ContainsRune(".+-", r) {
			return -1
		}
		return r
	}, s.Error)
}

// commonest returns the streak's latest failure of its commonest cause, and how many share that.
func (s streak) commonest() (failure record.Solution, count int) {
	counts := map[string]int{}
	for _, f := range s {
		cause := causeOf(f)
		counts[cause]++
		if counts[cause] >= count {
			failure, count = f, counts[cause]
		}
	}
	return failure, count
}

// familiar reports whether a failure's cause was met before the evaluation with the ID before.
func (h State) familiar(failure record.Solution, before int) bool {
	earlier, _ := slices.BinarySearch(h.Failed, before)
	cause := causeOf(failure)
	return slices.ContainsFunc(h.Failed[max(earlier-recalledFailures, 0):earlier], func(id int) bool { return causeOf(*h.find(id)) == cause })
}

// novel reports whether enough of a streak has a cause that is new to the run.
func (h State) novel(s streak) bool { return len(s) > 0 && h.novelSince(s, s[0].ID) }

// novelSince is novel for the end of a streak that began with the ID first.
func (h State) novelSince(s streak, first int) bool {
	if len(s) < shortestStreak {
		return false
	}
	failure, count := s.commonest()
	return count >= shortestStreak && !h.familiar(failure, first)
}

// suspect reports whether the designs alone are unlikely to explain the end of a streak that began with the ID first.
func (h State) suspect(s streak, first int) bool {
	if len(s) >= failureLimit {
		failures, _ := slices.BinarySearch(h.Failed, s[0].ID)
		evaluations, _ := h.position(s[0].ID)
		rate := float64(failures+1) / float64(evaluations+2)
		if len(s) >= longestStreak || math.Pow(rate, float64(len(s))) < streakChance {
			return true
		}
	}
	return h.novelSince(s, first)
}

// trailing returns the failures since the last call that succeeded.
func (h State) trailing() (s streak) {
	for _, solution := range slices.Backward(h.Solutions) {
		if solution.Origin == record.Imported {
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
func (h State) streakAround(id int) streak {
	failed := func(at int) bool {
		return at >= 0 && at < len(h.Solutions) && h.Solutions[at].Status.Failure() && h.Solutions[at].Origin != record.Imported
	}
	from, _ := h.position(id)
	to := from + 1
	for failed(from - 1) {
		from--
	}
	for failed(to) {
		to++
	}
	return h.Solutions[from:to:to]
}
