package moea

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea/record"
)

// RepeatOperator marks the second call of a design, which an operator makes to find out whether the problem is noisy.
const RepeatOperator = "repeat"

// trifle is the share of an output's usual range within which two calls agree. Parallel solvers seldom repeat their last digits.
const trifle = 1e-3

// Repeated reports whether a design has succeeded in two calls, so that Problem().Noisy is known to be right.
func (a *Archive) Repeated() bool { return a.repeated }

// compareRepeat makes the problem noisy if a new result disagrees with its design's last one.
// An imported result may be another simulator's, and so shows nothing.
func (a *Archive) compareRepeat(s *Solution, key DesignKey) {
	if a.problem.Noisy || s.Status != OK || s.Origin == record.Imported {
		return
	}
	before := a.find(a.latest.Get(key))
	if before == nil || before.Status != OK || before.Origin == record.Imported {
		return
	}
	a.repeated = true
	old := slices.Concat(before.F, before.G)
	for i, v := range slices.Concat(s.F, s.G) {
		values := lists.Map(lists.Evenly(a.points, mostSample), func(p *Point) float64 { return p.Output(i) })
		slices.Sort(values)
		usual := values[len(values)*3/4] - values[len(values)/4]
		a.problem.Noisy = a.problem.Noisy || math.Abs(v-old[i]) > max(trifle*usual, 1e-9*math.Abs(v))
	}
}

// spent reports whether a design is not to be proposed: it is about to be
// evaluated, or another evaluation would teach nothing. Under noise a repeat does.
func (e *Engine) spent(key DesignKey, operator string) bool {
	if !e.archive.problem.Noisy && operator != RepeatOperator || e.planned.Has(key) {
		return e.known(key)
	}
	latest := e.archive.find(e.archive.latest.Get(key))
	return latest != nil && latest.Status.Failure()
}

// unspent returns how many designs may still be proposed, at most.
func (e *Engine) unspent() float64 {
	if e.archive.problem.Noisy {
		return e.archive.space.Size() - float64(e.planned.Count())
	}
	return e.archive.space.Size() - float64(e.archive.latest.Count())
}
