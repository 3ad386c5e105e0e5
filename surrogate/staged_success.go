package surrogate

import "slices"

// levelFailures is what the chance of a result at a level rests on, besides its surrogate.
type levelFailures struct {
	// calls counts all those at the level, and failsOn is as moea.Archive.FailsOn.
	calls   int
	failsOn float64
}

// chance returns that of a call's result at a level. Where all calls have failed, it falls with their number.
func (t *staged) chance(level int, call []float64) float64 {
	if fitted := t.levels[level]; fitted != nil {
		return fitted.Success(call)
	}
	return 1 / float64(1+t.failures[level].calls)
}

// lastChance returns that of a call's result at the last level. A coarser level's failures count as far as the last one shares them.
func (t *staged) lastChance(call []float64) float64 {
	least := 1.0
	for level, known := range t.failures {
		if t.levels[level] != nil {
			least = min(least, 1-known.failsOn*(1-t.chance(level, call)))
		}
	}
	return least * t.working()
}

// working returns the chance that the last level gives any result at all.
func (t *staged) working() float64 {
	if t.untested == nil {
		return 1
	}
	return t.chance(t.stages.Last(), nil)
}

// success is Surrogate.Success.
func (t *staged) success(place []float64) float64 {
	least := 1.0
	for _, c := range t.active {
		least = min(least, t.lastChance(slices.Concat(place, t.places[c])))
	}
	return least
}

// Untested reports whether the last level has no result yet, so that every prediction rests on coarser ones.
func (s *Surrogate) Untested() bool { return s.staged != nil && s.staged.untested != nil }
