package moea

import "slices"

// longestSlab bounds what a slab holds in reserve, and what one slice of it keeps alive.
const longestSlab = 1 << 13

// The most that is set aside at the start, since a run may stop far short of its budget.
const reservedEvaluations, reservedValues = 1 << 16, 1 << 22

// reserve sets aside a new engine's memory at once. Growing by steps would have
// the garbage collector go through the archive at each.
func (e *Engine) reserve() {
	n, a := min(e.config.Budget, reservedEvaluations), e.archive
	a.solutions, a.points, a.pointSlab.free = make([]Solution, 0, n), make([]*Point, 0, n), make([]Point, n)
	a.latest.reserve(n)
	variables := a.space.Dim()
	e.designs.free = make([]float64, min(2*n*variables, reservedValues))
	e.nursery = newNursery(min(e.config.Batch, reservedEvaluations, reservedValues/variables)+spareCandidates, variables)
}

// A slab cuts short slices from long ones, so that they need no allocation each.
type slab[T any] struct {
	free   []T
	length int // of the latest long slice
}

// take returns n zero values.
func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.length = max(min(2*s.length, longestSlab), 16*n)
		s.free = make([]T, s.length)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// clone is slices.Clone.
func (s *slab[T]) clone(values []T) []T {
	if len(values) == 0 {
		return slices.Clone(values)
	}
	return append(s.take(len(values))[:0], values...)
}

// inserted is slices.Insert, except that a full list doubles. Growing by a quarter would copy it four times as often.
func inserted[T any](list []T, at int, value T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	if list = append(list, value); at < len(list)-1 {
		copy(list[at+1:], list[at:])
		list[at] = value
	}
	return list
}
