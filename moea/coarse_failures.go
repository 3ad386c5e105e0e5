package moea

import (
	"math"
	"slices"
)

// A design may fail at a coarse level for its own sake, as with a shape that cannot be meshed, or for the level's, as when a long
// time step diverges. Only the last level tells which, so a few such calls are made again there.

// coarseFailures returns the calls that failed at a level, and for each the same call at the last level, or nil.
func (a *Archive) coarseFailures(level int) (failures, finer []*Solution) {
	if len(a.failed) == 0 {
		return nil, nil
	}
	for _, calls := range a.byDesign() {
		last := a.inCases(calls, a.stages.Last())
		for c, call := range a.inCases(calls, level) {
			if failed(call) {
				failures = append(failures, call)
				finer = append(finer, last[c])
			}
		}
	}
	return failures, finer
}

// FailsOn returns the share of a level's failures that the last level has too, among those that it has been called for. Without any, that is 1.
func (a *Archive) FailsOn(level int) float64 {
	_, finer := a.coarseFailures(level)
	finer = slices.DeleteFunc(finer, func(s *Solution) bool { return s == nil })
	if len(finer) == 0 {
		return 1
	}
	return float64(len(slices.DeleteFunc(slices.Clone(finer), succeeded))) / float64(len(finer))
}

// addFiner tries a coarse level's latest failure at the last level. Of 4^k failures, k are tried.
func (b *batch) addFiner() {
	e, stages := b.engine, b.engine.archive.stages
	for level := range stages.Last() {
		failures, _ := e.archive.coarseFailures(level)
		var untried [][]float64
		for _, s := range failures {
			x := stages.Call(s.X, Stage{stages.Of(s.X).Case, stages.Last()})
			if e.config.Problem.Check(x) == nil && !e.known(e.keyOf(x)) {
				untried = append(untried, x)
			}
		}
		tried := len(failures) - len(untried)
		if len(untried) > 0 && float64(len(failures)) >= math.Pow(4, float64(tried+1)) && b.spendable() >= 1 {
			b.accept(e.planOf(Trial{X: untried[len(untried)-1], Operator: finerOperator}))
		}
	}
}
