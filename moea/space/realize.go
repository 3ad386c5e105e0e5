package space

import (
	"math"
	"slices"
)

// Realize sets x to the design that Snap and Decode make of a candidate, and u to
// the place that Encode gives it. It reports false where Snap does.
func (s *Space) Realize(u, x, candidate []float64) bool {
	if len(candidate) != s.Dim() {
		return false
	}
	if s.restricted() {
		copy(u, candidate)
		if !s.Snap(u) {
			return false
		}
		s.decodeInto(x, u)
		s.encodeInto(u, x)
		return true
	}
	// Each variable stands alone, so one pass does all three.
	u = u[:len(candidate)]
	x = x[:len(candidate)]
	spans := s.spans[:len(candidate)]
	for j, proposed := range candidate {
		if r, place := &spans[j], nearestStep(proposed); r.width > 0 && place > 0 && place < 1 {
			u[j], x[j] = place, r.min+place*r.width
		} else if u[j], x[j] = s.realizeVariable(j, proposed); math.IsNaN(u[j]) {
			return false
		}
	}
	return true
}

func (s *Space) realizeVariable(j int, place float64) (u, x float64) {
	if math.IsNaN(place) {
		return place, place
	}
	x = s.variables[j].fromUnit(s.snapVariable(j, place))
	return onGrid(s.variables[j].Place(x)), x
}

// interior is a quick test that x is a design. Where it reports false, only Domain.Check can tell.
func (s *Space) interior(x []float64) bool {
	if len(x) != len(s.spans) || s.restricted() {
		return false
	}
	for j, value := range x {
		if r := &s.spans[j]; !(value > r.min && value < r.max) {
			return false
		}
	}
	return true
}

// Outside reports whether a stored design is one that the domain does not allow. The error is for values that are no design at all.
func (s *Space) Outside(x []float64) (bool, error) {
	if s.interior(x) {
		return false, nil
	}
	err := Domain{s.variables, s.rules, s.mixtures}.Check(x)
	if err == nil || len(x) != s.Dim() {
		return false, err
	}
	for j, v := range s.variables {
		if err := v.Check(x[j]); err != nil && (!finite(x[j]) || v.Kind == Categorical && x[j] != DroppedChoice) {
			return false, err
		}
	}
	return true, nil
}

// EncodeOutside is Encode for a design that is Outside, whose place may leave the unit box. It returns nil if that is too far to learn from.
// The offsets are nil unless the design differs in a variable that is now fixed. They then say by how much, for each variable.
func (s *Space) EncodeOutside(x []float64) (u, offsets []float64) {
	u = make([]float64, len(x))
	for j, v := range s.variables {
		u[j] = v.Place(x[j])
		if s.levels[j] == 1 && x[j] != v.Min && !v.Absent(x) {
			if offsets == nil {
				offsets = make([]float64, len(x))
			}
			offsets[j] = x[j] - v.Min
		}
	}
	s.centreAbsent(u, x)
	if slices.ContainsFunc(u, tooFar) {
		return nil, nil
	}
	return u, offsets
}
