package lbfgs

import (
	"math"
	"testing"
)

func rosenbrock(x, grad []float64) float64 {
	a, b := 1-x[0], x[1]-x[0]*x[0]
	grad[0], grad[1] = -2*a-400*b*x[0], 200*b
	return a*a + 100*b*b
}

func TestFindsKnownMinima(t *testing.T) {
	for _, c := range []struct{ upper, want []float64 }{
		{[]float64{2, 2}, []float64{1, 1}},
		{[]float64{0.5, 2}, []float64{0.5, 0.25}},
	} {
		x := []float64{-1.2, 1}
		Problem{Func: rosenbrock, Lower: []float64{-2, -2}, Upper: c.upper, MaxStep: 0.5, Tolerance: 1e-14}.Minimize(x, 200)
		if math.Hypot(x[0]-c.want[0], x[1]-c.want[1]) > 1e-4 {
			t.Errorf("below %v: got %v, want %v", c.upper, x, c.want)
		}
	}
}

func TestKeepsItsLimitAndAvoidsUndefinedPlaces(t *testing.T) {
	calls := 0
	holed := func(x, grad []float64) float64 {
		if calls++; x[0] > 0 {
			return math.NaN()
		}
		return rosenbrock(x, grad)
	}
	x := []float64{-1.2, 1}
	value := Problem{Func: holed, Lower: []float64{-2, -2}, Upper: []float64{2, 2}, MaxStep: 2}.Minimize(x, 30)
	if calls > 30 || x[0] > 0 || value != rosenbrock(x, make([]float64, 2)) || value > 4 {
		t.Errorf("%d calls ended at %v with %v", calls, x, value)
	}
}
