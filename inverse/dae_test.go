package inverse_test

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea/problems"
)

func TestDAEReachesThePublishedIGDRatios(t *testing.T) {
	for i, name := range []string{"dtlz2", "dtlz5"} {
		published := []float64{2.515, 3.205}[i]
		check := func(source string, shift uint64, designs func(k *netTask) [][]float64) {
			t.Run(fmt.Sprintf("%s/%s/shift=%d", name, source, shift), func(t *testing.T) {
				t.Parallel()
				k := newNetTask(t, name, problems.Size{Variables: 500, Objectives: 3}, shift)
				if !*full {
					k = newNetTask(t, name, problems.Size{Variables: 10, Objectives: 3}, shift)
				}
				k.train(designs(k), 1+shift, !*full)
				if got := k.score(new(inverse.DAE)); !(got.ratio >= published) {
					t.Errorf("the IGD ratio is %.2f, below the published %v", got.ratio, published)
				}
			})
		}
		exact := func(k *netTask) [][]float64 { return k.ParetoSet(100, 1) }
		noisy := func(k *netTask) [][]float64 { return k.walked(exact(k), 0.005, 1) }
		check("noisy", 1, noisy)
		if *full {
			check("noisy", 0, noisy)
			check("exact", 0, exact)
			check("exact", 1, exact)
		}
	}
}

func TestDAEReportsASetTooCurvedForIt(t *testing.T) {
	lost := func(name string) float64 {
		k, m := newNetTask(t, name, problems.Size{Variables: 10}, 0), new(inverse.DAE)
		if _, err := m.ReconstructionError(); err == nil {
			t.Error("an unfitted model has a reconstruction error")
		}
		k.train(k.ParetoSet(60, 1), 1, true).score(m)
		lost, err := m.ReconstructionError()
		if err != nil {
			t.Fatal(err)
		}
		return lost
	}
	if straight, curved := lost("zdt1"), lost("lz2"); !(straight < 0.02 && curved > 5*straight) {
		t.Errorf("the reconstruction error is %.3g on a line and %.3g on a helix", straight, curved)
	}
}
