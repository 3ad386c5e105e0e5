package problems

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
)

// atQuarter holds, for the problems that pymoo lacks, the objectives where every variable is 0.25.
// A separate implementation of the formulas gave them.
var atQuarter = map[string][]float64{
	"dtlz1a": {7.4785, 22.4355, 89.7422, 358.9688},
	"dtlz2a": {1.2322, .5104, .5524, .5979},
	"dtlz3a": {754.8687, 312.6768, 338.4390, 366.3237},
	"lz1":    {5.25, 6.75},
	"lz2":    {82.6107, 87.5268},
	"lz3":    {27.6493, 87.5268},
	"lz4":    {10.9825, 6.75},
	"lz5":    {10.6611, 9.3113},
	"lz6":    {21.1990, 17.5199, 22.7507},
	"lz7":    {20.25, 25.5},
	"lz8":    {73.2539, 65.5},
	"lz9":    {53.3445, 71.8789},
}

func TestValuesOfTheThesisProblems(t *testing.T) {
	for name, want := range atQuarter {
		b := mustNew(t, name, Size{Objectives: len(want)})
		if got, _ := b.Values(slices.Repeat([]float64{0.25}, len(b.Variables))); !floats.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 6e-5 }) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestSources(t *testing.T) {
	target := mustNew(t, "dtlz1a", Size{Objectives: 2, Variables: 5})
	for k, power := range map[int]float64{1: 0.5, 2: 0.75, 3: 0.9} {
		source, err := target.Source(k)
		if err != nil {
			t.Fatal(err)
		}
		u := math.Pow(0.3, power)
		if got, _ := source.Values([]float64{0.3, 0.5 / float64(k), 1 / float64(k)}); !oracle.AllClose(got, []float64{u / 2, (1 - u) / 2}, 1e-12) {
			t.Errorf("%s gives %v at its optimum", source.Name, got)
		}
	}
	if _, err := target.Source(4); err == nil || !strings.Contains(err.Error(), "choose 1, 2 or 3") {
		t.Errorf("source 4 gave %v", err)
	}
	if _, err := mustNew(t, "dtlz1", Size{}).Source(1); err == nil || !strings.Contains(err.Error(), "has no source tasks") {
		t.Errorf("a source of dtlz1 gave %v", err)
	}
}

func TestParetoSetsLieOnTheFrontAndCoverIt(t *testing.T) {
	for _, name := range Names() {
		b := mustNew(t, name, Size{})
		known := strings.HasPrefix(name, "zdt") || strings.HasPrefix(name, "dtlz") || strings.HasPrefix(name, "lz")
		if known != (b.ParetoSet(1, 1) != nil) || b.ParetoSet(0, 1) != nil {
			t.Errorf("%s: sets of 0 and 1 designs are %v and %v", name, b.ParetoSet(0, 1), b.ParetoSet(1, 1))
		}
		if !known {
			continue
		}
		checkSet(t, b)
		if shifted, err := b.Shifted(3); err == nil {
			checkSet(t, shifted)
		}
		for k := range 3 {
			if source, err := b.Source(k + 1); err == nil {
				checkSet(t, source)
			}
		}
	}
}

func checkSet(t *testing.T, b Benchmark) {
	const n = 200
	set, front := b.ParetoSet(n, 1), b.Front(300)
	var reached [][]float64
	for _, x := range set {
		if err := b.Check(x); err != nil {
			t.Fatalf("%s: %v", b.Name, err)
		}
		f, _ := b.Values(x)
		reached = append(reached, f)
	}
	all := slices.Concat(reached, front)
	for _, f := range all[n:] {
		floats.AddConst(1e-4, f) // the resolution at which broken fronts are found
	}
	if best := pareto.NonDominated(all); len(set) != n || best[n-1] != n-1 {
		t.Errorf("%s: of %d designs, some are dominated", b.Name, len(set))
	}
	limit := 2 * math.Pow(n, -1/float64(len(b.Objectives)-1))
	if gd, igd := indicator.GD(reached, front), indicator.IGD(reached, front); gd > limit/2 || igd > limit {
		t.Errorf("%s: GD %v and IGD %v", b.Name, gd, igd)
	}
	if !slices.EqualFunc(set, b.ParetoSet(n, 1), slices.Equal) || slices.EqualFunc(set, b.ParetoSet(n, 2), slices.Equal) {
		t.Errorf("%s: the set is not a function of the seed", b.Name)
	}
}
