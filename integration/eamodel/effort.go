package eamodel

import (
	"slices"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
)

// cheapBelow is the time of a call under which learning costs more than it saves.
const cheapBelow = time.Millisecond

// isCheap is the run's one look at the clock. A resumed run reads the stored times, and so decides the same.
func (r *run) isCheap(first []*design) bool {
	if effort := r.options.Algorithm.Effort; effort != "" {
		return effort == paretogen.LowEffort
	}
	timed := lists.Keep(first, func(d *design) bool { return d.done.Load() })
	times := lists.Map(timed, func(d *design) time.Duration { return d.report.Duration })
	slices.Sort(times)
	return len(times) > 0 && times[len(times)/2] < cheapBelow
}

// A ration limits one island's learning on a cheap fitness. It counts work and not time, so that a seeded run is repeatable.
type ration struct {
	// whole is the work that may be done at once, and 0 for no limit. After that, a fit waits until the island has made due calls.
	whole, spent float64
	due          int
}

// cheapWork is the work of all islands that takes a few seconds.
const cheapWork = 4e7

// workOf returns the work of fitting some outputs and searching them: the rows, known and bred, times their width.
func workOf(known, bred, width, outputs int) float64 {
	const overhead = 100 // of a row, in columns
	return float64(outputs * (known + bred) * (width + overhead + known))
}

// allows reports whether a fit may be made after so many calls.
func (r ration) allows(calls int) bool { return calls >= r.due }

// spend notes a fit. Once the ration is used up, the calls at least double between fits, and grow faster if a fit is dear.
func (r *ration) spend(work float64, calls int) {
	if r.spent += work; r.whole > 0 && r.spent >= r.whole {
		r.due = int(float64(calls) * (2 + 50*work/r.whole))
	}
}
