package operators

import (
	"math"
	"testing"
)

func TestExponentsMatchPow(t *testing.T) {
	for _, e := range []exponent{1, 1.5, 2, 16, 21, 31, 1024, 1025, 1e30} {
		for _, x := range []float64{0, 1e-9, 0.3, 0.999, 1, 1.001, 1.9} {
			for _, c := range [][2]float64{{e.of(x), math.Pow(x, float64(e))}, {e.root(x), math.Pow(x, 1/float64(e))}} {
				if got, want := c[0], c[1]; got != want && !(math.Abs(got-want) <= 1e-12*want) {
					t.Errorf("exponent %v at %v: got %v, want %v", e, x, got, want)
				}
			}
		}
	}
}
