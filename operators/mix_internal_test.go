package operators

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestLabelRefusesWhatCheckRowsDoes(t *testing.T) {
	inf, most := math.Inf(1), math.MaxFloat64
	for _, u := range [][]float64{{0, 1}, {most, most}, {0, math.NaN()}, {-inf, 0}, {inf, -inf}, {0}, {0, 0, 0}, nil} {
		got, want := Source{Name: "test"}.label([]moea.Candidate{{U: u}}, 2), inverse.CheckRows([][]float64{u}, 1, 2)
		if (got == nil) != (want == nil) {
			t.Errorf("%v: got the error %v, want %v", u, got, want)
		}
	}
}
