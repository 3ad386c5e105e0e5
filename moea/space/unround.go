package space

import (
	"math"
	"slices"
)

const (
	// roundingSlack is the most by which rounded shares miss their total, as a part of it. It covers 33 + 33 + 33 out of 100.
	roundingSlack = 0.02
	// shareReach is the part of itself that a share may gain or lose, when others cannot move.
	shareReach = 0.1
)

// Unround returns a design from a table with its shares scaled to add up, if rounding is all that
// keeps the domain from allowing it. Shares stay on their steps and within their bounds, and
// one of 0 stays 0. Any other design is returned as it is.
func (d Domain) Unround(x []float64) (design []float64, scaled bool) {
	if len(d.Mixtures) == 0 || len(x) != len(d.Variables) || d.Check(x) == nil {
		return x, false
	}
	design = slices.Clone(x)
	for _, m := range d.Mixtures {
		if m.check(d.Variables, x) != nil && !m.scaleFree(d.Variables, design) {
			m.scaleAll(d.Variables, design)
		}
	}
	if d.Check(design) != nil {
		return x, false
	}
	return design, true
}

// scaleFree makes x add up if it can do so with the shares that have no steps and are not at a bound, which rounding has most likely hit.
func (m Mixture) scaleFree(variables []Variable, x []float64) bool {
	var free []int
	have, want := 0.0, m.Total
	for _, name := range m.Of {
		j := indexOf(variables, name)
		if v := variables[j]; finite(v.Levels()) || x[j] == v.Min || x[j] == v.Max {
			want -= x[j]
		} else {
			free = append(free, j)
			have += x[j]
		}
	}
	factor := want / have
	barred := func(j int) bool { return variables[j].Check(x[j]*factor) != nil }
	if !(math.Abs(factor-1) <= roundingSlack) || slices.ContainsFunc(free, barred) {
		return false
	}
	for _, j := range free {
		x[j] *= factor
	}
	return true
}

// scaleAll makes x add up, if it can, by moving every share towards the total in proportion to its size.
func (m Mixture) scaleAll(variables []Variable, x []float64) {
	lack := m.Total
	for _, name := range m.Of {
		j := indexOf(variables, name)
		if variables[j].Check(x[j]) != nil {
			return
		}
		lack -= x[j]
	}
	if math.Abs(lack) > (roundingSlack+givenSlack)*math.Abs(m.Total) {
		return
	}
	near := slices.Clone(variables)
	for _, name := range m.Of {
		j := indexOf(variables, name)
		near[j] = variables[j].reaching(x[j], lack)
	}
	// A blend's fallback lies equally far along the range of every share, but for their steps.
	if settled := newBlend(m, near).fallback; settled != nil {
		for _, name := range m.Of {
			j := indexOf(variables, name)
			x[j] = variables[j].Align(settled[j])
		}
	}
}

// reaching narrows a share to the values that x may move to, in the direction of what its mixture lacks.
func (v Variable) reaching(x, lack float64) Variable {
	reach := shareReach * math.Abs(x)
	if stride := v.stride(); stride > 0 {
		reach = stride * math.Ceil(reach/stride)
	}
	end := v.Nearest(x + math.Copysign(reach, lack))
	v.Min = min(x, end)
	v.Max = max(x, end)
	v.Log = false
	return v
}
