package lbfgs

import (
	"math"
	"slices"
	"testing"
)

func TestARaceEndsEarlyOnlyWhenItIsLost(t *testing.T) {
	calls := 0
	// A quartic nears its minimum of 0 slowly.
	p := Problem{Lower: []float64{-9, -9}, Upper: []float64{9, 9}, MaxStep: 1, Func: func(x, grad []float64) float64 {
		calls++
		grad[0], grad[1] = 4*math.Pow(x[0]-1, 3), 12*math.Pow(x[1], 3)
		return math.Pow(x[0]-1, 4) + 3*math.Pow(x[1], 4)
	}}
	alone, won := []float64{4, 2}, []float64{4, 2}
	p.Minimize(alone, 60)
	if p.Race(won, 60, 1e-6); !slices.Equal(won, alone) {
		t.Errorf("a race that can be won ends at %v, want %v", won, alone)
	}
	calls = 0
	if p.Race([]float64{4, 2}, 60, -1); calls > 30 {
		t.Errorf("a lost race took %d of 60 evaluations", calls)
	}
}
