package moea

import "slices"

// The most that is set aside at the start, since a run may stop far short of its budget.
const reservedEvaluations, reservedValues = 1 << 16, 1 << 22

// reserve sets aside a new engine's memory at once. Growing by steps would have
// the garbage collector go through the archive at each.
func (e *Engine) reserve() {
	a := e.archive
	n := min(e.config.Budget, reservedEvaluations)
	a.solutions = make([]Solution, 0, n)
	a.points = make([]*Point, 0, n)
	a.pointSlab.Reserve(n)
	a.latest.Reserve(n)
	variables := a.space.Dim()
	e.designs.Reserve(min(2*n*variables, reservedValues))
	e.offspring = newCandidateBuffer(min(e.config.Batch, reservedEvaluations, reservedValues/variables)+spareCandidates, variables)
}

// inserted is slices.Insert, except that a full list doubles. Growing by a quarter would copy it four times as often.
func inserted[T any](list []T, at int, value T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	list = append(list, value)
	if at < len(list)-1 {
		copy(list[at+1:], list[at:])
		list[at] = value
	}
	return list
}
