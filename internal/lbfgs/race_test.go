package lbfgs

import (
	"slices"
	"testing"
)

func TestARaceEndsEarlyOnlyWhenItIsLost(t *testing.T) {
	calls := 0
	// A quartic nears its minimum of 0 slowly.
	p := Problem{Lower: []float64{-9, -9}, Upper: []float64{9, 9}, MaxStep: 1, Func: func(x, grad []float64) float64 {
		calls++
		a, b := x[0]-1, x[1]
		grad[0], grad[1] = 4*a*a*a, 12*b*b*b
		return a*a*a*a + 3*b*b*b*b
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
