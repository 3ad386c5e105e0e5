package inverse_test

import (
	"testing"

	"github.com/paretogen/paretogen/inverse"
)

func TestNoCaseGovernsWhereTheCasesAgree(t *testing.T) {
	// The outputs differ: by dust within the doubt, by much within the doubt, by dust that was measured, and as parts of a mean.
	answer := inverse.Answer{Governing: []int{1, 1, 1, -1}, Cases: []inverse.CaseAnswer{
		{F: []float64{5, 5}, FSD: []float64{0.01, 3}, G: []float64{5, 1}, GSD: []float64{0, 0}},
		{F: []float64{5.001, 6}, FSD: []float64{0.01, 3}, G: []float64{5.001, 2}, GSD: []float64{0, 0}},
	}}
	for i, want := range []int{-1, 1, 1, -1} {
		if got := answer.Governor(i); got != want {
			t.Errorf("output %d is governed by %d, and not %d", i, got, want)
		}
	}
}
