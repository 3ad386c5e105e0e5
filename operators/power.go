package operators

import "math"

// An exponent is a positive power. Crossover and mutation spend most of their time
// on powers and roots, and math.Pow takes several times as long as these do.
type exponent float64

// of returns x raised to the exponent.
func (e exponent) of(x float64) float64 {
	if e > 1<<10 || e != exponent(int(e)) {
		return math.Pow(x, float64(e))
	}
	result := 1.0
	for n := int(e); ; x *= x {
		if n&1 == 1 {
			result *= x
		}
		if n >>= 1; n == 0 {
			return result
		}
	}
}

// root reverses of, for an x that is not negative.
func (e exponent) root(x float64) float64 {
	if e == 16 { // SBX's usual one
		return math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(x))))
	}
	return math.Exp(math.Log(x) / float64(e))
}
