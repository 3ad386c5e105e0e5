package moea_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestUnround(t *testing.T) {
	problem := moea.Problem{
		Variables: []moea.Variable{moea.Real("a", 0, 100), moea.Real("b", 0, 60), moea.Real("c", 0, 100), {Name: "d", Max: 50, Step: 5}},
		Mixtures:  []moea.Mixture{{Of: []string{"a", "b", "c", "d"}, Total: 100}},
	}
	for _, c := range []struct {
		x    []float64
		want string
	}{
		{[]float64{33, 33, 33, 0}, "[33.333 33.333 33.333 0.000] true"},
		{[]float64{15.1, 60, 15.1, 10}, "[15.000 60.000 15.000 10.000] true"},
		{[]float64{20, 30, 50, 0}, "[20.000 30.000 50.000 0.000] false"},
		{[]float64{30, 30, 30, 0}, "[30.000 30.000 30.000 0.000] false"},
		{[]float64{0.2, 60, 0, 40}, "[0.199 59.801 0.000 40.000] true"},     // a trace does not vanish
		{[]float64{20, 59.9, 19.5, 0}, "[20.296 59.915 19.789 0.000] true"}, // b keeps its bound
		{[]float64{33, 33, 32, 1}, "[33.000 33.000 32.000 1.000] false"},    // d is between its steps
	} {
		given := slices.Clone(c.x)
		design, scaled := problem.Domain().Unround(given)
		if got := fmt.Sprintf("%.3f %t", design, scaled); got != c.want || !slices.Equal(given, c.x) {
			t.Errorf("%v: got %s and left %v, want %s", c.x, got, given, c.want)
		}
	}
}
