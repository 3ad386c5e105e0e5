package oracle

import (
	"encoding/json"
	"math"
	"testing"
)

func TestClose(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct {
		got, want float64
		close     bool
	}{
		{0.009, 0, true}, {0.011, 0, false}, {1009, 1000, true}, {1011, 1000, false},
		{inf, inf, true}, {1, inf, false}, {-inf, inf, false}, {inf, 1, false},
		{nan, nan, true}, {nan, 1, false}, {1, nan, false},
	} {
		if Close(c.got, c.want, 0.01) != c.close {
			t.Errorf("Close(%v, %v, 0.01) = %v", c.got, c.want, !c.close)
		}
	}
	if AllClose([]float64{1}, []float64{1, 2}, 1) {
		t.Error("lists of different lengths are close")
	}
}

func TestFloats(t *testing.T) {
	var got Floats
	err := json.Unmarshal([]byte(`[1.5, "inf", "nan"]`), &got)
	if err != nil || !AllClose(got, []float64{1.5, math.Inf(1), math.NaN()}, 0) {
		t.Errorf("got %v, %v", got, err)
	}
	if json.Unmarshal([]byte(`["many", 1]`), &got) == nil {
		t.Error("a word was read as a number")
	}
}
