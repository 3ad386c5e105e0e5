package space

import (
	"cmp"
	"math"
	"slices"
)

// A pin is a value of a continuous variable that a rule singles out, with its place on the unit grid.
// That place decodes to the value itself, which is seldom a point of the grid.
type pin struct{ u, x float64 }

// pins holds those of one variable, in order.
type pins []pin

func pinsOf(v Variable, column int, rules []Rule) (all pins) {
	if !math.IsInf(v.Levels(), 1) {
		return nil
	}
	for _, rule := range rules {
		if branched, can := rule.(BranchedRule); can {
			for _, x := range branched.Pins(column) {
				if x >= v.Min && x <= v.Max {
					all = append(all, pin{onGrid(v.Place(x)), x})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(p, q pin) int { return cmp.Compare(p.u, q.u) })
	return slices.CompactFunc(all, func(p, q pin) bool { return p.u == q.u })
}

// nearest needs at least one pin.
func (p pins) nearest(u float64) pin {
	i, _ := slices.BinarySearchFunc(p, u, func(q pin, u float64) int { return cmp.Compare(q.u, u) })
	if i == len(p) || i > 0 && u-p[i-1].u < p[i].u-u {
		i--
	}
	return p[i]
}

// at reports whether a pin has the place u.
func (p pins) at(u float64) bool { return len(p) > 0 && p.nearest(u).u == u }

// has reports whether a pin has the value x.
func (p pins) has(x float64) bool {
	_, found := slices.BinarySearchFunc(p, x, func(q pin, x float64) int { return cmp.Compare(q.x, x) })
	return found
}
