package moea_test

import (
	"maps"
	"math"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAnOutcomeThatLacksAnOutputKeepsTheOthers(t *testing.T) {
	got, err := textbook(4, 10).Problem.Complete([]float64{0, 0, 0}, moea.Outcome{F: []float64{3, math.NaN()}})
	if err == nil || got.F != nil || !maps.Equal(got.Partial, map[string]float64{"f1": 3}) {
		t.Errorf("got %+v and %v", got, err)
	}
}
