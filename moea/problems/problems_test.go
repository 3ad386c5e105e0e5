package problems

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea"
)

func mustNew(t *testing.T, name string, size Size) Benchmark {
	t.Helper()
	b, err := New(name, size)
	if err == nil {
		err = b.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func randomDesign(b Benchmark, rng *rand.Rand) []float64 {
	x := make([]float64, len(b.Variables))
	for i, v := range b.Variables {
		x[i] = v.Min + rng.Float64()*(v.Max-v.Min)
	}
	return x
}

func TestValuesMatchPymoo(t *testing.T) {
	untested := slices.DeleteFunc(Names(), func(name string) bool { return atQuarter[name] != nil })
	for _, c := range oracle.Cases[struct {
		Name         string
		M, N         int
		Lower, Upper []float64
		X, F, G      [][]float64
	}](t, "problems") {
		b := mustNew(t, c.Name, Size{Objectives: c.M})
		untested = slices.DeleteFunc(untested, func(name string) bool { return name == b.Name })
		if len(b.Variables) != c.N {
			t.Fatalf("%s, %d objectives: %d variables, want %d", c.Name, c.M, len(b.Variables), c.N)
		}
		for i, v := range b.Variables {
			if v.Min != c.Lower[i] || !oracle.Close(v.Max, c.Upper[i], 1e-9) {
				t.Errorf("%s: %+v, want the bounds %v and %v", c.Name, v, c.Lower[i], c.Upper[i])
			}
		}
		for i, x := range c.X {
			var g []float64
			if c.G != nil {
				g = c.G[i]
			}
			trial := moea.Trial{X: slices.Clone(x)}
			got, err := b.Evaluate(t.Context(), trial)
			if err != nil || !oracle.AllClose(got.F, c.F[i], 1e-9) || !oracle.AllClose(got.G, g, 1e-9) || len(g) != len(b.Constraints) {
				t.Errorf("%s, %d objectives, design %d: got %v, %v, %v; want %v, %v", c.Name, c.M, i, got.F, got.G, err, c.F[i], g)
			}
			if clear(got.F); !slices.Equal(trial.X, x) {
				t.Errorf("%s modified or returned the design", c.Name)
			}
		}
	}
	if len(untested) > 0 {
		t.Errorf("no reference values for %v", untested)
	}
}

func TestImpossibleSizesAreRefused(t *testing.T) {
	for _, c := range []struct {
		name string
		size Size
		want string
	}{
		{"zdt5", Size{}, `"zdt5" is unknown; choose one of zdt1, zdt2`},
		{"zdt1", Size{Variables: 1}, "problem zdt1: variables is 1; give a number from 2 to 10000"},
		{"zdt1", Size{Variables: 1 << 30}, "variables is 1073741824; give a number from 2"},
		{"zdt1", Size{Objectives: 3}, "objectives is 3, but this problem always has 2"},
		{"dtlz2", Size{Objectives: -1}, "objectives is -1; give a number from 2 to 100"},
		{"dtlz2", Size{Variables: 4, Objectives: 5}, "variables is 4; with 5 objectives give at least 5"},
		{"c2dtlz2", Size{Position: 4}, "position is 4, but only the WFG"},
		{"wfg4", Size{Position: -2}, "position is -2"},
		{"wfg4", Size{Position: 5}, "position is 5; with 3 objectives give a multiple of 2"},
		{"wfg4", Size{Variables: 4}, "variables is 4, which leaves none beside the 4 position variables; give at least 6"},
		{"wfg2", Size{Variables: 9}, "must form pairs; give 10"},
		{"lz6", Size{Variables: 4}, "variables is 4; give at least 5"},
		{"dtlz2a", Size{Variables: 3, Objectives: 4}, "with 4 objectives give at least 4"},
		{"osy", Size{Variables: 7}, "variables is 7, but this problem always has 6"},
	} {
		if _, err := New(c.name, c.size); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("New(%q, %+v) gave %v, want %q", c.name, c.size, err, c.want)
		}
	}
}

func TestNamesAsPeopleWriteThem(t *testing.T) {
	for typed, want := range map[string]string{"ZDT1": "zdt1", "C2-DTLZ2": "c2dtlz2", "Welded Beam": "welded-beam"} {
		if got := mustNew(t, typed, Size{}).Name; got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}

func TestEvaluateRefusesWhatIsNoDesign(t *testing.T) {
	b := mustNew(t, "zdt1", Size{Variables: 2})
	for want, x := range map[string][]float64{"1 values for 2": {0}, `"x1": -1 is outside`: {-1, 0}} {
		if _, err := b.Evaluate(t.Context(), moea.Trial{X: x}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", x, err, want)
		}
	}
}

func TestShiftedMovesTheOptimumAndKeepsTheFront(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range Names() {
		original := mustNew(t, name, Size{})
		b, err := original.Shifted(7)
		if shiftable := strings.Contains(name, "zdt") || strings.Contains(name, "dtlz"); shiftable != (err == nil) {
			t.Errorf("%s: Shifted gave the error %v", name, err)
		}
		if err != nil {
			continue
		}
		x := randomDesign(b, rng)
		k := len(b.Objectives) - 1
		old := paretoDesign(original, x[:k])
		best := slices.Concat(old[:k], b.shifted)
		want, _ := original.Values(old)
		if got, _ := b.Values(best); !oracle.AllClose(got, want, 1e-12) {
			t.Errorf("%s: the moved optimum gives %v, want %v", name, got, want)
		}
		if got, _ := b.Values(old); got[k] <= want[k] {
			t.Errorf("%s: the old optimum gives %v, no worse than %v", name, got, want)
		}
		for i := k; i < len(best); i++ {
			v := b.Variables[i]
			if share := (best[i] - v.Min) / (v.Max - v.Min); share < 0.15 || share > 0.85 {
				t.Errorf("%s: %s is best at %v", name, v.Name, best[i])
			}
			for _, step := range []float64{-0.01, 0.01} {
				near := slices.Clone(best)
				near[i] += step
				if got, _ := b.Values(near); got[k] <= want[k] {
					t.Errorf("%s: moving %s by %v costs nothing", name, v.Name, step)
				}
			}
		}
		other, _ := b.Shifted(8)
		again, _ := other.Shifted(7)
		if slices.Equal(other.shifted, b.shifted) || !slices.Equal(again.shifted, b.shifted) || again.Name != name+"-shifted-7" {
			t.Errorf("%s: the shift is not a function of the seed alone", again.Name)
		}
	}
}
