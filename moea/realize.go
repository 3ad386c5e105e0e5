package moea

import "math"

// realize sets x to the design that Snap and Decode make of a candidate, and u to
// the place that Encode gives it. It reports false where Snap does.
func (s *Space) realize(u, x, candidate []float64) bool {
	if len(candidate) != s.Dim() {
		return false
	}
	if s.restricted() {
		if copy(u, candidate); !s.Snap(u) {
			return false
		}
		s.decodeInto(x, u)
		s.encodeInto(u, x)
		return true
	}
	// Each variable stands alone, so one pass does all three.
	u, x, spans := u[:len(candidate)], x[:len(candidate)], s.spans[:len(candidate)]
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

// interior is a quick test that x is a design. Where it reports false, only Problem.Check can tell.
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
