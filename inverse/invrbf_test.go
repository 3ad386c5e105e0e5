package inverse

import "testing"

func TestRBFInterpolatesCleanDataAndSmoothsNoise(t *testing.T) {
	for noise, limit := range map[float64]float64{0: 0.01, 0.05: 0.02} {
		m := new(rbf)
		if err := m.Fit(t.Context(), wave(100, noise, 1)); err != nil {
			t.Fatal(err)
		}
		if got := missOn(t, m, wave(200, 0, 2)); got > limit {
			t.Errorf("noise %v: error %.3g", noise, got)
		}
	}
}
