package inverse

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/internal/linalg"
)

func TestLocalPullUndoesOnlyAMoveAcrossTheSet(t *testing.T) {
	p := localPull{neighbours: 6, walk: 1e-4}
	for h := range 21 {
		p.designs = append(p.designs, []float64{0.2 + 0.02*float64(h), 0.2 + 0.02*float64(h), 0.5})
	}
	// The second lies past the end, from where a mean of the designs would move inwards.
	for _, along := range []float64{0.333, 0.61} {
		walked := []float64{along + 0.01, along - 0.01, 0.53}
		if got := p.pull(linalg.FromRows([][]float64{walked})).Row(0); linalg.Dist(got, []float64{along, along, 0.5}) > 1e-5 {
			t.Errorf("%v was pulled to %v", walked, got)
		}
		for i, want := range []float64{0.5, 0.5, 0, 0.5, 0.5, 0, 0, 0, 0} {
			if got := p.jacobian(walked).Data[i]; math.Abs(got-want) > 1e-4 {
				t.Errorf("entry %d of the Jacobian is %v, and of the projection on the line %v", i, got, want)
			}
		}
	}
}
