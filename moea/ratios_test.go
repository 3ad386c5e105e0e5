package moea_test

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAnotherOptimisersCrowdDoesNotDecideOnRatios(t *testing.T) {
	byRatios := func(output func(u float64) float64, crowd int) bool {
		var points []*moea.Point
		for k := range 12 + crowd {
			u := (float64(k) + 0.5) / 12
			if k >= 12 {
				u = 0.6 + 1e-6*float64(k)
			}
			points = append(points, &moea.Point{U: []float64{u}, F: []float64{output(u)}})
		}
		return moea.Knee(points, 0, moea.AutoLog) > 0
	}
	misfit := func(u float64) float64 { return (u - 0.6) * (u - 0.6) }
	decades := func(u float64) float64 { return math.Exp(20 * math.Abs(u-0.6)) }
	if byRatios(misfit, 18) {
		t.Error("a misfit that reaches zero is measured by ratios")
	}
	if !byRatios(decades, 0) || !byRatios(decades, 18) {
		t.Error("an output over five decades is not measured by ratios")
	}
}
