package paretogen_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/problems"
)

var full = flag.Bool("full", false, "run the quality tests at full size")

// curve returns count evenly spaced points of f2(f1) in each range of f1.
func curve(count int, f2 func(float64) float64, ranges ...[2]float64) (front [][]float64) {
	for _, r := range ranges {
		for k := range count {
			f1 := r[0] + (r[1]-r[0])*float64(k)/float64(count-1)
			front = append(front, []float64{f1, f2(f1)})
		}
	}
	return front
}

// latticeOn puts the reference directions on DTLZ1's plane, or on the unit sphere.
func latticeOn(sphere bool, m, divisions int) [][]float64 {
	front := pareto.Lattice(m, divisions)
	for _, w := range front {
		length := 2.0
		if sphere {
			length = 0
			for _, v := range w {
				length = math.Hypot(length, v)
			}
		}
		for i := range w {
			w[i] /= length
		}
	}
	return front
}

// finalPopulation runs a textbook algorithm and returns the first front of its last population.
func finalPopulation(t *testing.T, b problems.Benchmark, core string, population, generations int, seed uint64) (front [][]float64) {
	engine, err := paretogen.NewEngine(b.Problem, paretogen.Options{
		Seed: seed, Algorithm: paretogen.Algorithm{Core: core, Population: population, Operators: []string{"sbx"}, NoScreen: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	for range generations {
		trials, err := engine.Ask(t.Context(), population)
		if err == nil {
			err = engine.Evaluate(t.Context(), b, trials, moea.RunOptions{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return moea.Objectives(moea.Best(engine.Population()))
}

// The limits are the upper quartiles of pymoo 0.6.1.5's IGD over 11 seeds, plus 10%.
func TestTextbookAlgorithmsMatchPymoo(t *testing.T) {
	convex := curve(1000, func(f1 float64) float64 { return 1 - math.Sqrt(f1) }, [2]float64{0, 1})
	broken := curve(200, func(f1 float64) float64 { return 1 - math.Sqrt(f1) - f1*math.Sin(10*math.Pi*f1) },
		[2]float64{0, 0.0830015349}, [2]float64{0.182228780, 0.2577623634}, [2]float64{0.4093136748, 0.4538821041},
		[2]float64{0.6183967944, 0.6525117038}, [2]float64{0.8233317983, 0.8518328654})
	for _, c := range []struct {
		core, problem                 string
		d, m, population, generations int
		front                         [][]float64
		quartile                      float64
		quick                         bool
	}{
		{"nsga2", "zdt1", 30, 2, 100, 250, convex, 4.85e-3, true},
		{"nsga2", "zdt3", 30, 2, 100, 250, broken, 5.54e-3, false},
		{"nsga2", "zdt4", 10, 2, 100, 250, convex, 5.75e-3, false},
		{"nsga3", "dtlz1", 7, 3, 92, 400, latticeOn(false, 3, 12), 1.34e-3, false},
		{"nsga3", "dtlz2", 12, 3, 92, 250, latticeOn(true, 3, 12), 1.48e-3, true},
		{"nsga3", "dtlz1", 9, 5, 212, 600, latticeOn(false, 5, 6), 1.61e-3, false},
		{"nsga3", "dtlz2", 14, 5, 212, 350, latticeOn(true, 5, 6), 4.64e-3, false},
	} {
		seeds := 3
		if *full {
			seeds = 11
		} else if !c.quick {
			continue
		}
		b, err := problems.New(c.problem, problems.Size{Variables: c.d, Objectives: c.m})
		if err != nil {
			t.Fatal(err)
		}
		var igd []float64
		for seed := range uint64(seeds) {
			igd = append(igd, indicator.IGD(finalPopulation(t, b, c.core, c.population, c.generations, seed+1), c.front))
		}
		slices.Sort(igd)
		t.Logf("%s on %s, %d objectives: median IGD %.3g, pymoo's upper quartile %.3g", c.core, c.problem, c.m, igd[seeds/2], c.quartile)
		if igd[seeds/2] > 1.1*c.quartile {
			t.Errorf("%s on %s, %d objectives, is over 10%% worse", c.core, c.problem, c.m)
		}
	}
}
