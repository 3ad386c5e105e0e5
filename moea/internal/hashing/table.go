package hashing

import (
	"math/bits"
	"slices"
)

// A Table is a map from designs to numbers, in which 0 stands for none. Keys are
// random already, so it has no hash to compute. The zero value is empty and ready to use.
type Table struct {
	entries []keyEntry
	// slots is the only part that is read at random, so it is kept small enough for the cache.
	// A key has the first slot that was free from its home on. That holds its position in
	// entries plus 1, under some bits of the key, so a search seldom reads another key's entry.
	// The length is a power of two, and at least twice that of entries.
	slots []uint32
}

type keyEntry struct {
	key   Key
	value int
}

// Count returns the number of keys.
func (t *Table) Count() int { return len(t.entries) }

// mask covers the numbers of the slots, and the part of a slot that holds a position.
func (t *Table) mask() uint32 { return uint32(len(t.slots) - 1) }

// find returns the key's slot and its position in entries, or else the slot that would take it and -1.
func (t *Table) find(key Key) (slot uint32, at int) {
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
func (t *Table) link(slot uint32, at int) {
	t.slots[slot] = uint32(t.entries[at].key.second)&^t.mask() | uint32(at+1)
}

// relink makes the slot that find gives for the entry at a position lead to it.
func (t *Table) relink(at int) {
	slot, _ := t.find(t.entries[at].key)
	t.link(slot, at)
}

// Get returns a key's value, or 0.
func (t *Table) Get(key Key) int {
	if _, at := t.find(key); at >= 0 {
		return t.entries[at].value
	}
	return 0
}

// Raise sets a key's value, unless it has a higher one.
func (t *Table) Raise(key Key, value int) {
	if 2*t.Count() >= len(t.slots) {
		t.Reserve(max(t.Count(), 256))
	}
	if slot, at := t.find(key); at >= 0 {
		t.entries[at].value = max(t.entries[at].value, value)
	} else {
		t.entries = append(t.entries, keyEntry{key, value})
		t.link(slot, t.Count()-1)
	}
}

// Reserve makes room for n more keys.
func (t *Table) Reserve(n int) {
	t.entries = slices.Grow(t.entries, n)
	t.slots = make([]uint32, 2<<bits.Len(uint(max(t.Count()+n, 1)-1)))
	for at := range t.entries {
		t.relink(at)
	}
}

// Remove forgets a key, if it is there.
func (t *Table) Remove(key Key) {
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
	last := t.Count() - 1
	if at < last {
		t.entries[at] = t.entries[last]
		t.relink(at)
	}
	t.entries = t.entries[:last]
}

// A Set is a set of designs.
type Set struct{ Table }

// Add puts a key in the set.
func (s *Set) Add(key Key) { s.Raise(key, 1) }

// Has reports whether a key is in the set.
func (s *Set) Has(key Key) bool { return s.Get(key) != 0 }
