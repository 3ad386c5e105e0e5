package moea

import (
	"math"
	"slices"
)

// roundingSlack is the most that Unround changes a share, as a part of it. It covers 33 + 33 + 33 out of 100.
const roundingSlack = 0.02

// Unround returns a design from a table with its shares scaled to add up, if
// rounding is all that keeps the problem from allowing it. Shares that have steps
// or are at a bound keep their values. Any other design is returned as it is.
func (p Problem) Unround(x []float64) (design []float64, scaled bool) {
	if len(p.Mixtures) == 0 || len(x) != len(p.Variables) || p.Check(x) == nil {
		return x, false
	}
	design = slices.Clone(x)
	for _, m := range p.Mixtures {
		if m.check(p.Variables, x) == nil {
			continue
		}
		var free []int
		have, want := 0.0, m.Total
		for _, name := range m.Of {
			j := indexOf(p.Variables, name)
			if v := p.Variables[j]; finite(v.Levels()) || x[j] == v.Min || x[j] == v.Max {
				want -= x[j]
			} else {
				free, have = append(free, j), have+x[j]
			}
		}
		if !(math.Abs(want/have-1) <= roundingSlack) {
			return x, false
		}
		for _, j := range free {
			design[j] *= want / have
		}
	}
	if p.Check(design) != nil {
		return x, false
	}
	return design, true
}
