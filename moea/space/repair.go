package space

import (
	"math"
	"slices"
)

// repair moves u, which breaks a rule, to an allowed design nearby. It does so only where the
// region has anchors: elsewhere allowed designs are common, and another candidate is the better remedy.
func (s *Space) repair(u []float64) bool {
	anchors := s.region().anchors
	if len(anchors) == 0 {
		return false
	}
	moved := u
	for i, rule := range s.rules {
		holds := func(w []float64) bool { return rule.Holds(s.Decode(w)) }
		if holds(moved) {
			continue
		}
		moved = s.graft(moved, s.nearest(anchors, moved, s.columns[i]), s.columns[i], holds)
		if moved == nil {
			return false
		}
	}
	if !s.obeys(moved) { // mending one rule broke another
		moved = s.graft(u, s.nearest(anchors, u, s.ruled), s.ruled, s.obeys)
		if moved == nil {
			return false
		}
	}
	copy(u, moved)
	return true
}

// nearest returns the place that is nearest to u in some variables. Two choices are 1 apart.
func (s *Space) nearest(places [][]float64, u []float64, columns []int) (best []float64) {
	least := math.Inf(1)
	for _, place := range places {
		distance := 0.0
		for _, j := range columns {
			if d := place[j] - u[j]; s.Ordered(j) {
				distance += d * d
			} else if d != 0 {
				distance++
			}
		}
		if distance < least {
			best, least = place, distance
		}
	}
	return best
}

// graft gives a copy of u the anchor's values in some variables, and then takes back as much of
// u's own as the test allows. It returns nil if the anchor's values do not pass.
func (s *Space) graft(u, anchor []float64, columns []int, passes func(u []float64) bool) (grafted []float64) {
	wanted := slices.Clone(u)
	placed := make([]float64, len(u))
	try := func() bool {
		copy(placed, wanted)
		s.place(placed)
		if !passes(placed) {
			return false
		}
		grafted = append(grafted[:0], placed...)
		return true
	}
	for _, j := range columns {
		wanted[j] = anchor[j]
	}
	if !try() {
		return nil
	}
	// Taking one value back may free another, so whole values get two rounds. Ever shorter steps follow.
	for _, steps := range [][]float64{{1}, {1, 0x1p-1, 0x1p-3, 0x1p-5, 0x1p-7, 0x1p-9, 0x1p-12, 0x1p-15}} {
		for _, j := range columns {
			for _, t := range steps {
				if wanted[j] == u[j] || t < 1 && !s.Ordered(j) {
					break
				}
				wanted[j] = (1-t)*anchor[j] + t*u[j]
				if try() {
					break
				}
				wanted[j] = anchor[j]
			}
		}
	}
	return grafted
}
