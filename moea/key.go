package moea

import (
	"math/bits"
	"slices"
)

// A DesignKey identifies a design. Two designs share one with a chance of about
// 2^-64 if they differ in one variable, and far less if they differ in more.
type DesignKey struct{ first, second uint64 }

// KeyOf returns the key of a snapped place in the unit box.
func KeyOf(u []float64) DesignKey {
	// Each pair of a variable and a step adds two numbers that are as good as random.
	// Unlike the links of a chain, the terms need not wait for each other.
	var first, second, variable uint64
	for _, v := range u {
		variable += 0x9e3779b97f4a7c15
		term := fold(variable + uint64(int64(v*unitGrid)))
		first, second = first+term, second+fold(term)
	}
	return DesignKey{first, second}
}

// fold mixes the bits of z with one multiplication, as Wang Yi's generator wyrand does.
func fold(z uint64) uint64 {
	high, low := bits.Mul64(z, z^0xe7037ed1a0b428db)
	return high ^ low
}

// A keyTable is a map from designs to numbers, in which 0 stands for none. Keys are
// random already, so it has no hash to compute. The zero value is empty and ready to use.
type keyTable struct {
	entries []keyEntry
	// slots is the only part that is read at random, so it is kept small enough for the cache.
	// A key has the first slot that was free from its home on. That holds its position in
	// entries plus 1, under some bits of the key, so a search seldom reads another key's entry.
	// The length is a power of two, and at least twice that of entries.
	slots []uint32
}

type keyEntry struct {
	key   DesignKey
	value int
}

func (t *keyTable) count() int { return len(t.entries) }

// mask covers the numbers of the slots, and the part of a slot that holds a position.
func (t *keyTable) mask() uint32 { return uint32(len(t.slots) - 1) }

// find returns the key's slot and its position in entries, or else the slot that would take it and -1.
func (t *keyTable) find(key DesignKey) (slot uint32, at int) {
	if len(t.slots) == 0 {
		return 0, -1
	}
	mask := t.mask()
	for slot = uint32(key.second) & mask; t.slots[slot] != 0; slot = (slot + 1) & mask {
		if held := t.slots[slot] ^ uint32(key.second)&^mask; held <= mask && t.entries[held-1].key == key {
			return slot, int(held - 1)
		}
	}
	return slot, -1
}

// link makes a slot lead to the entry at a position.
func (t *keyTable) link(slot uint32, at int) {
	t.slots[slot] = uint32(t.entries[at].key.second)&^t.mask() | uint32(at+1)
}

// relink makes the slot that find gives for the entry at a position lead to it.
func (t *keyTable) relink(at int) {
	slot, _ := t.find(t.entries[at].key)
	t.link(slot, at)
}

func (t *keyTable) get(key DesignKey) int {
	if _, at := t.find(key); at >= 0 {
		return t.entries[at].value
	}
	return 0
}

// raise sets a key's value, unless it has a higher one.
func (t *keyTable) raise(key DesignKey, value int) {
	if 2*t.count() >= len(t.slots) {
		t.reserve(max(t.count(), 256))
	}
	if slot, at := t.find(key); at >= 0 {
		t.entries[at].value = max(t.entries[at].value, value)
	} else {
		t.entries = append(t.entries, keyEntry{key, value})
		t.link(slot, t.count()-1)
	}
}

// reserve makes room for n more keys.
func (t *keyTable) reserve(n int) {
	t.entries = slices.Grow(t.entries, n)
	t.slots = make([]uint32, 2<<bits.Len(uint(max(t.count()+n, 1)-1)))
	for at := range t.entries {
		t.relink(at)
	}
}

func (t *keyTable) remove(key DesignKey) {
	gap, at := t.find(key)
	if at < 0 {
		return
	}
	// The keys that follow may have passed over this slot, so each takes a slot anew.
	t.slots[gap] = 0
	for slot := (gap + 1) & t.mask(); t.slots[slot] != 0; slot = (slot + 1) & t.mask() {
		follower := int(t.slots[slot]&t.mask()) - 1
		t.slots[slot] = 0
		t.relink(follower)
	}
	last := t.count() - 1
	if at < last {
		t.entries[at] = t.entries[last]
		t.relink(at)
	}
	t.entries = t.entries[:last]
}

// A keySet is a set of designs.
type keySet struct{ keyTable }

func (s *keySet) add(key DesignKey)      { s.raise(key, 1) }
func (s *keySet) has(key DesignKey) bool { return s.get(key) != 0 }
