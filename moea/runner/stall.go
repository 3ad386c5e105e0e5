package runner

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/record"
)

const (
	// stallTolerance is the relative advance that counts as progress.
	stallTolerance = 0.005
	stallRays      = 100
	stallSample    = 31
	// rayMargin tilts rays off the edges, where a point could win by being awful in one objective.
	rayMargin = 0.02
)

// A stallWatch counts the calls since the front last advanced.
//
// It follows the front along fixed rays from the ideal point, keeping the point
// with the least Chebyshev distance for each. A result's gain is the share by
// which it shortens those distances, on average; small gains add up. Counting
// new non-dominated points would not do: with many objectives nearly all are.
// Objectives are scaled by the leaders' range, so units play no part.
type stallWatch struct {
	score   func(*record.Solution) (Score, bool)
	limit   int
	unseen  []record.Solution
	stalled bool

	quiet  int     // calls since the last progress
	gained float64 // since the last progress
	cells  map[int]*cellWatch
}

// A cellWatch follows the front under one set of like conditions.
type cellWatch struct {
	violation float64 // the least so far

	rays, leaders, recent [][]float64
	ideal, span           []float64
	first                 float64 // the first feasible value of a single objective
}

// Quiet returns how many calls of the search have passed since the front last advanced by 0.5%, as Stop.Stalled counts them.
// The solutions are scored as by [Engine].Score.
func Quiet(solutions []record.Solution, score func(*record.Solution) (Score, bool)) int {
	w := newStallWatch(solutions, score, math.MaxInt)
	w.catchUp()
	return w.quiet
}

func newStallWatch(solutions []record.Solution, score func(*record.Solution) (Score, bool), limit int) *stallWatch {
	return &stallWatch{score: score, limit: limit, unseen: slices.Clone(solutions), cells: map[int]*cellWatch{}}
}

// watchStall starts the watch anew, if a stall is to end the run.
func (d *dispatcher) watchStall() {
	if d.Stop.Stalled > 0 {
		d.stall = newStallWatch(d.engine.State().Solutions, d.engine.Score, d.Stop.Stalled)
	}
}

// add notes a result for catchUp. Like catchUp, it does nothing on a nil watch.
func (w *stallWatch) add(s *record.Solution) {
	if w != nil {
		w.unseen = append(w.unseen, *s)
	}
}

// catchUp takes the new results in order of ID, and decides whether the run has stalled.
func (w *stallWatch) catchUp() {
	if w == nil {
		return
	}
	slices.SortFunc(w.unseen, func(a, b record.Solution) int { return a.ID - b.ID })
	for i := range w.unseen {
		s := &w.unseen[i]
		score, counts := w.score(s)
		if counts {
			w.gained += w.gain(score)
		}
		switch {
		case score.Unfinished:
		case w.gained >= stallTolerance:
			w.quiet, w.gained = 0, 0
		case s.Origin != record.Initial && s.Origin != record.Start && s.Origin != record.Imported:
			w.quiet++ // until the search begins, it cannot stall
		}
	}
	w.unseen = w.unseen[:0]
	w.stalled = w.stalled || w.quiet >= w.limit
}

// gain is the mean over the cells that have a result.
func (w *stallWatch) gain(s Score) float64 {
	m := len(s.F)
	if w.cells[s.Cell] == nil {
		w.cells[s.Cell] = &cellWatch{violation: math.Inf(1), rays: pareto.Directions(m, max(stallRays, m)), span: make([]float64, m)}
	}
	return w.cells[s.Cell].gain(s.F, s.Violation) / float64(len(w.cells))
}

func (w *cellWatch) gain(f []float64, violation float64) float64 {
	least := w.violation
	w.violation = min(least, violation)
	switch {
	case violation == 0:
		return w.advance(f)
	case violation < least:
		return 1 - violation/least
	}
	return 0
}

// advance lets a feasible point compete for every ray, and returns its gain.
func (w *cellWatch) advance(f []float64) float64 {
	w.recent = append(w.recent[max(len(w.recent)+1-stallSample, 0):], f)
	if w.leaders == nil {
		w.leaders = slices.Repeat([][]float64{f}, len(w.rays))
		w.ideal = slices.Clone(f)
		w.first = f[0]
		return 1
	}
	if best := w.ideal[0]; len(f) == 1 {
		// A single objective has no front to give a range. Its gain counts against the way that it has come, or against its size if that is less.
		w.ideal[0] = min(best, f[0])
		if f[0] >= best {
			return 0
		}
		return min((best-f[0])/min(w.first-f[0], math.Abs(best)), 1)
	}
	for j := range f {
		w.ideal[j] = min(w.ideal[j], f[j])
		w.span[j] = w.typical(j) - w.ideal[j]
		for _, leader := range w.leaders {
			w.span[j] = max(w.span[j], leader[j]-w.ideal[j])
		}
		if w.span[j] == 0 {
			w.span[j] = f[j] - w.ideal[j]
		}
	}
	total := 0.0
	for k, ray := range w.rays {
		if held, offered := w.distance(w.leaders[k], ray), w.distance(f, ray); offered < held {
			w.leaders[k] = f
			total += 1 - offered/held
		}
	}
	return total / float64(len(w.rays))
}

// typical is the median of the recent results in one objective. As the least span, it keeps
// a leader that happens to be near ideal in one objective from making that the only one to count.
func (w *cellWatch) typical(objective int) float64 {
	values := make([]float64, 0, stallSample)
	for _, f := range w.recent {
		values = append(values, f[objective])
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func (w *cellWatch) distance(f, ray []float64) float64 {
	distance := 0.0
	for j, span := range w.span {
		if span > 0 {
			distance = max(distance, (f[j]-w.ideal[j])/span/(ray[j]+rayMargin))
		}
	}
	return distance
}
