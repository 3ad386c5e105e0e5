package hashing

import (
	"slices"
	"testing"
)

func TestKeyTableMatchesAMap(t *testing.T) {
	// The fewer bits of the keys differ, the more of them share a home, up to the table's last slot.
	for _, differing := range []uint64{^uint64(0), 0xff000007, 3} {
		rng := NewRNG(1, differing)
		keys := make([]Key, 700)
		for i := range keys {
			keys[i] = Key{uint64(i), rng.Uint64() | ^differing}
		}
		var table Table
		want := map[Key]int{}
		for step := range 6000 {
			if key, value := keys[rng.IntN(len(keys))], 1+rng.IntN(9); rng.IntN(4) == 0 {
				table.Remove(key)
				delete(want, key)
			} else {
				table.Raise(key, value)
				want[key] = max(want[key], value)
			}
			if key := keys[rng.IntN(len(keys))]; table.Get(key) != want[key] || table.Count() != len(want) {
				t.Fatalf("step %d: got %d among %d keys, want %d among %d", step, table.Get(key), table.Count(), want[key], len(want))
			}
		}
	}
}

// Designs on a lattice are the hard case for a sum, since they are permutations and shifts of each other.
func TestKeysOfALatticeCollideOnlyAsRandomNumbersDo(t *testing.T) {
	const variables, levels, designs = 9, 4, 1 << 18
	const expected = designs / 2 * designs >> 28 // pairs that agree in 28 given bits
	for _, step := range []float64{1.0 / UnitGrid, 1.0 / 4} {
		keys, u := make([]Key, designs), make([]float64, variables)
		for i := range keys {
			for j, rest := 0, i; j < variables; j, rest = j+1, rest/levels {
				u[j] = float64(rest%levels) * step
			}
			keys[i] = KeyOf(u)
		}
		for part, bitsOf := range []func(Key) uint64{
			func(k Key) uint64 { return k.first >> 36 }, func(k Key) uint64 { return k.first << 36 },
			func(k Key) uint64 { return k.second >> 36 }, func(k Key) uint64 { return k.second << 36 },
		} {
			values := make([]uint64, designs)
			for i, key := range keys {
				values[i] = bitsOf(key)
			}
			slices.Sort(values)
			// One chance agreement recurs for every value of the other variables, so the count varies widely.
			if repeats := designs - len(slices.Compact(values)); repeats > 8*expected {
				t.Errorf("steps of %v, part %d: %d repeats, where chance gives about %d", step, part, repeats, expected)
			}
		}
	}
}
