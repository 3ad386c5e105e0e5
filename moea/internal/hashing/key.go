// Package hashing gives designs their keys, holds tables of them, and derives generators from a seed.
package hashing

import (
	"math"
	"math/bits"
)

// UnitGrid is the number of steps across the unit box. Rounding to it makes
// the mapping of designs exact, so a copy of a design is always recognised as one.
const UnitGrid = 1 << 40

// A Key identifies a design. Two designs share one with a chance of about
// 2^-64 if they differ in one variable, and far less if they differ in more.
type Key struct{ first, second uint64 }

// KeyOf returns the key of a snapped place in the unit box.
func KeyOf(u []float64) Key {
	// Each pair of a variable and a step adds two numbers that are as good as random.
	// Unlike the links of a chain, the terms need not wait for each other.
	var first, second, variable uint64
	for _, v := range u {
		variable += 0x9e3779b97f4a7c15
		term := fold(variable + uint64(int64(v*UnitGrid)))
		first += term
		second += fold(term)
	}
	return Key{first, second}
}

// fold mixes the bits of z with one multiplication, as Wang Yi's generator wyrand does.
func fold(z uint64) uint64 {
	high, low := bits.Mul64(z, z^0xe7037ed1a0b428db)
	return high ^ low
}

// ExactKey identifies a design by its values, which unlike its place in the unit box may lie anywhere.
func ExactKey(x []float64) Key {
	key := Key{1, 2}
	for _, v := range x {
		bits := math.Float64bits(v + 0) // adding zero turns -0 into 0
		key = Key{scramble(key.first ^ bits), scramble(key.second + bits)}
	}
	return key
}
