package inverse_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// optimized returns the 100 survivors of a textbook NSGA-III run. The run passes
// them to a new engine every 100 generations, to keep its archive small.
func (k *netTask) optimized(generations int, seed uint64) (designs [][]float64) {
	var start []moea.KnownDesign
	for leg := range uint64(generations / 100) {
		engine, err := paretogen.NewEngine(k.Problem, paretogen.Options{
			Seed: 1000*seed + leg, Start: start,
			Algorithm: paretogen.Algorithm{Core: "nsga3", Population: 100, Operators: []string{"sbx"}, NoScreen: true},
		})
		for g := 0; g < 100 && err == nil; g++ {
			var trials []moea.Trial
			if trials, err = engine.Ask(k.tb.Context(), 100); err == nil {
				err = engine.Evaluate(k.tb.Context(), k.Benchmark, trials, moea.RunOptions{})
			}
		}
		if err != nil {
			k.tb.Fatal(err)
		}
		start, designs = nil, nil
		for _, p := range engine.Population() {
			x := k.space.Decode(p.U)
			start, designs = append(start, moea.KnownDesign{X: x, F: p.F}), append(designs, x)
		}
	}
	return designs
}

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
				got, plain := k.score(new(inverse.DAE)), k.score(new(inverse.GP))
				gap := 0.0 // both fronts lie on the unit sphere
				for _, p := range k.points {
					gap += (floats.Norm(p.F, 2) - 1) / float64(len(k.points))
				}
				t.Logf("data %.4f from the front: IGD ratio %.2f, RMSE_f %.3f; invgp has %.2f and %.3f", gap, got.ratio, got.f, plain.ratio, plain.f)
				if !(got.ratio >= published) {
					t.Errorf("the IGD ratio is below the published %v", published)
				}
			})
		}
		exact := func(k *netTask) [][]float64 { return k.ParetoSet(100, 1) }
		noisy := func(k *netTask) [][]float64 { return k.walked(exact(k), 0.005, 1) }
		run := func(k *netTask) [][]float64 { return k.optimized(10000, 1) }
		check("noisy", 1, noisy)
		if *full {
			check("noisy", 0, noisy)
			check("exact", 0, exact)
			check("exact", 1, exact)
			check("run", 1, run)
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
