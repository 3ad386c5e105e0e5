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
func (e exponent) root(x float64) float64 { return math.Exp(math.Log(x) / float64(e)) }

// usual is the exponent of SBX's usual index, for which squares and square roots do.
const usual exponent = 16

// ofBoth is of for two values, whose long chains of steps can then overlap.
func (e exponent) ofBoth(x, y float64) (float64, float64) {
	if e != usual {
		return e.of(x), e.of(y)
	}
	x, y = x*x, y*y
	x, y = x*x, y*y
	x, y = x*x, y*y
	return x * x, y * y
}

// rootOfBoth reverses ofBoth.
func (e exponent) rootOfBoth(x, y float64) (float64, float64) {
	if e == usual {
		return math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(x)))), math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(y))))
	}
	root := e.root(x)
	if x == y { // as for parents far from both bounds
		return root, root
	}
	return root, e.root(y)
}
