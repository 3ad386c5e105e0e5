package hashing

import "math/rand/v2"

// scramble is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// NewRNG returns the generator for one numbered use of a seed. Generators that
// differ in either number are unrelated.
func NewRNG(seed, use uint64) *rand.Rand {
	first := scramble(seed + 0x9e3779b97f4a7c15)
	return rand.New(rand.NewPCG(first, scramble(first+use)))
}
