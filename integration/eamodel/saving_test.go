// This test measures quality, and would take minutes under the race detector.
//go:build !race

package eamodel_test

import "testing"

func TestOneLineSavesEvaluations(t *testing.T) {
	for _, p := range programs() {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if fitness, ratio, err := p.saving(t.Context(), 160, 3); err != nil || ratio < 2 {
				t.Errorf("plain eaopt reaches %v with %.1f times the evaluations; %v", fitness, ratio, err)
			}
		})
	}
}
