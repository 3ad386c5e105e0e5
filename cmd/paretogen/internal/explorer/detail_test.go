package explorer

import (
	"encoding/json"
	"testing"

	"github.com/paretogen/paretogen/inverse"
)

func TestThePageIsToldTheGoverningCasesThatQueryNames(t *testing.T) {
	// The outputs are a mean, one that the cases agree on, and one in which they differ by less than a deviation.
	sd := []float64{1, 1, 1}
	a := inverse.Answer{
		Cases:     []inverse.CaseAnswer{{Name: "cold", F: []float64{1, 5, 2}, FSD: sd}, {Name: "hot", F: []float64{9, 5, 2.1}, FSD: sd}},
		Governing: []int{-1, 0, 1},
	}
	v := &view{Cases: 2, Outputs: []output{{place: 0}, {place: 1}, {place: 2}}}
	got, err := json.Marshal(v.detailOf(a, fullGrain).Governing)
	if want := `["",null,"hot"]`; err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
