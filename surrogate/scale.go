package surrogate

import "math"

// A scale leads from the latent values of a model, where it is normal, to those of its output. nil is the identity.
type scale struct {
	warp Warped // nil for none
	// knee is that of moea.Knee. If it is positive, the model has learned asinh(value / knee).
	knee float64
	// low and high bound an output that has kept its sign.
	low, high float64
	// widest is the range of the data, which no deviation exceeds.
	widest float64
	// ends holds where the scale goes on in a straight line, since its curve would turn a little doubt into absurd values.
	ends [2]end
	// noise is the latent variance of a measurement around its mean. It is part of an estimate only if the output is exact.
	noise float64
}

// A guardedWarp gives NaN where a user's warp panics. Estimates call it long after the fit has returned.
type guardedWarp struct{ Warped }

func (w guardedWarp) Value(latent float64) float64 { return orNaN(w.Warped.Value, latent) }
func (w guardedWarp) Slope(latent float64) float64 { return orNaN(w.Warped.Slope, latent) }
func (w guardedWarp) Latent(value float64) float64 { return orNaN(w.Warped.Latent, value) }

func orNaN(f func(float64) float64, x float64) (y float64) {
	y = math.NaN()
	defer func() { _ = recover() }()
	return f(x)
}

type end struct{ latent, value, slope float64 }

func unbounded() scale {
	inf := math.Inf(1)
	return scale{low: -inf, high: inf, widest: inf, ends: [2]end{{-inf, -inf, 1}, {inf, inf, 1}}}
}

// ratioReach is how many times the largest value a scale by ratios keeps its curve for.
const ratioReach = 4

// straighten sets the ends at the least and the greatest value that the data shows. A scale by ratios keeps its curve all the way to zero.
func (s *scale) straighten(least, greatest float64) {
	s.ends = unbounded().ends
	if greatest == least {
		return
	}
	for k, value := range [2]float64{least, greatest} {
		if s.knee > 0 {
			if towardsZero := k == 0 && least > 0 || k == 1 && greatest < 0; towardsZero {
				continue
			}
			value *= ratioReach
		}
		latent := s.latent(value)
		s.ends[k] = end{latent, value, s.slope(latent)}
	}
}

// modelled returns a value as the model is given it.
func (s *scale) modelled(value float64) float64 {
	if s.knee > 0 {
		return math.Asinh(value / s.knee)
	}
	return value
}

// beyond returns the end that a latent value lies past, or nil.
func (s *scale) beyond(latent float64) *end {
	switch {
	case latent < s.ends[0].latent:
		return &s.ends[0]
	case latent > s.ends[1].latent:
		return &s.ends[1]
	}
	return nil
}

func (s *scale) value(latent float64) float64 {
	if s == nil {
		return latent
	}
	if e := s.beyond(latent); e != nil {
		return e.value + e.slope*(latent-e.latent)
	}
	if s.warp != nil {
		latent = s.warp.Value(latent)
	}
	if s.knee > 0 {
		return s.knee * math.Sinh(max(min(latent, 300), -300))
	}
	return latent
}

func (s *scale) latent(value float64) float64 {
	if s == nil || math.IsInf(value, 0) {
		return value
	}
	if e := s.ends[0]; value < e.value {
		return e.latent + (value-e.value)/e.slope
	}
	if e := s.ends[1]; value > e.value {
		return e.latent + (value-e.value)/e.slope
	}
	value = s.modelled(value)
	if s.warp != nil {
		return s.warp.Latent(value)
	}
	return value
}

// slope is the derivative of value.
func (s *scale) slope(latent float64) float64 {
	if s == nil {
		return 1
	}
	if e := s.beyond(latent); e != nil {
		return e.slope
	}
	slope := 1.0
	if s.warp != nil {
		slope = s.warp.Slope(latent)
	}
	if s.knee > 0 {
		slope *= math.Hypot(s.knee, s.value(latent))
	}
	return slope
}
