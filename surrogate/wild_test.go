package surrogate

import (
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestOneScreeningFindsSuspectsAndDropsWildRepeats(t *testing.T) {
	rng := moea.NewRNG(1, 0)
	rows := make([]row, 40)
	for h := range rows {
		x := float64(h) / 40
		rows[h] = row{x: []float64{x}, values: []float64{x + 0.02*rng.NormFloat64()}}
	}
	const single, repeated, agreeing = 5, 20, 33
	rows[single].values = []float64{9}
	rows[repeated].values = []float64{0.5, 9}
	rows[agreeing].values = []float64{9, 9.1}

	screenByNeighbours(rows)
	for h, r := range rows {
		if r.suspect != (h == single) {
			t.Errorf("row %d: suspect is %v", h, r.suspect)
		}
	}
	if !slices.Equal(rows[repeated].values, []float64{0.5}) || len(rows[agreeing].values) != 2 {
		t.Errorf("the repeats are now %v and %v", rows[repeated].values, rows[agreeing].values)
	}
}
