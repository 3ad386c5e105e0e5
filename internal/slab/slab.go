// Package slab cuts short slices from long ones, so that they need no allocation each.
package slab

import "slices"

// longest bounds what a slab holds in reserve, and what one slice of it keeps alive.
const longest = 1 << 13

// A Slab hands out slices that share no elements. The zero value is ready to use.
type Slab[T any] struct {
	free   []T
	length int // of the latest long slice
}

// Reserve allocates the next n values at once.
func (s *Slab[T]) Reserve(n int) { s.free = make([]T, n) }

// Take returns n zero values.
func (s *Slab[T]) Take(n int) []T {
	if len(s.free) < n {
		s.length = max(min(2*s.length, longest), 16*n)
		s.Reserve(s.length)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// Clone is slices.Clone.
func (s *Slab[T]) Clone(values []T) []T {
	if len(values) == 0 {
		return slices.Clone(values)
	}
	return append(s.Take(len(values))[:0], values...)
}
