// This test measures quality, and would take minutes under the race detector.
//go:build !race

package eamodel_test

import "testing"

func TestOneLineSavesEvaluations(t *testing.T) {
	for _, p := range programs() {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if ratio := saving(p.runs(t, 3, 1000, false), p.runs(t, 3, 160, true), 160); ratio < 2 {
				t.Errorf("plain eaopt needs only %.1f times the evaluations", ratio)
			}
		})
	}
}
