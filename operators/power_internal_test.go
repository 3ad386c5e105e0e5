package operators

import (
	"math"
	"testing"
)

func TestExponentsMatchPow(t *testing.T) {
	for _, e := range []exponent{1, 1.5, 2, 16, 21, 31, 1024, 1025, 1e30} {
		for _, x := range []float64{0, 1e-9, 0.3, 0.999, 1, 1.001, 1.9} {
			const y = 0.3
			ofX, ofY := e.ofBoth(x, y)
			rootX, rootY := e.rootOfBoth(x, y)
			for _, c := range [][2]float64{
				{ofX, math.Pow(x, float64(e))}, {ofY, math.Pow(y, float64(e))}, {rootX, math.Pow(x, 1/float64(e))}, {rootY, math.Pow(y, 1/float64(e))},
			} {
				if got, want := c[0], c[1]; got != want && !(math.Abs(got-want) <= 1e-12*want) {
					t.Errorf("exponent %v at %v and %v: got %v, want %v", e, x, y, got, want)
				}
			}
		}
	}
}

func TestUnfoldMatchesItsBranches(t *testing.T) {
	for _, q := range []float64{0, 1e-300, 0.4, math.Nextafter(1, 0), 1, math.Nextafter(1, 2), 1.7, math.Nextafter(2, 0)} {
		want := q
		if q > 1 {
			want = 1 / (2 - q)
		}
		if got := unfold(q); got != want {
			t.Errorf("unfold(%v) = %v, want %v", q, got, want)
		}
	}
}
