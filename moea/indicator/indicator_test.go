package indicator

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea/pareto"
)

type volumeCase struct {
	Name   string
	Points [][]float64
	Ref    []float64
	HV     float64
}

func TestHypervolumeMatchesPygmo(t *testing.T) {
	for _, c := range oracle.Cases[volumeCase](t, "hypervolume") {
		before := slices.Concat(c.Points...)
		if got := Hypervolume(c.Points, c.Ref); !oracle.Close(got, c.HV, 1e-10) {
			t.Errorf("%s, %d objectives: got %v, want %v", c.Name, len(c.Ref), got, c.HV)
		}
		if got, se := EstimateHypervolume(c.Points, c.Ref, 4000, 1); math.Abs(got-c.HV) > 4*se+1e-12 || se > 0.03*c.HV {
			t.Errorf("%s, %d objectives: estimated %v ± %v, want %v", c.Name, len(c.Ref), got, se, c.HV)
		}
		if !slices.Equal(slices.Concat(c.Points...), before) {
			t.Errorf("%s: the points were modified", c.Name)
		}
	}
}

func inclusionExclusion(points [][]float64, ref []float64) float64 {
	total := 0.0
	for subset := uint(1); subset < 1<<len(points); subset++ {
		term := float64(bits.OnesCount(subset)%2*2 - 1)
		for j := range ref {
			side := math.Inf(1)
			for i, p := range points {
				if subset>>i&1 == 1 {
					side = min(side, max(ref[j]-p[j], 0))
				}
			}
			term *= side
		}
		total += term
	}
	return total
}

func TestHypervolumeMatchesInclusionExclusion(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 800 {
		m, levels := 1+trial%8, []int{3, 12, 1 << 30}[trial%3]
		points := make([][]float64, rng.IntN(11))
		for i := range points {
			for range m {
				points[i] = append(points[i], 2*float64(rng.IntN(levels))/float64(levels)-1)
			}
		}
		ref := slices.Repeat([]float64{0.8}, m)
		if got, want := Hypervolume(points, ref), inclusionExclusion(points, ref); !oracle.Close(got, want, 1e-10) {
			t.Fatalf("Hypervolume(%v) = %v, want %v", points, got, want)
		}
	}
}

// Whole-number points summing to h dominate all of the cube of side h+1 but the
// cells whose lower corners sum to less than h.
func TestHypervolumeOfLargeLattices(t *testing.T) {
	for _, c := range [][2]int{{2, 900}, {3, 300}, {4, 14}, {6, 5}, {8, 3}} {
		m, h := c[0], c[1]
		points := pareto.Lattice(m, h)
		for _, p := range points {
			for j := range p {
				p[j] = math.Round(p[j] * float64(h))
			}
		}
		want := math.Pow(float64(h+1), float64(m)) - float64(combin.Binomial(h-1+m, m))
		if got := Hypervolume(points, slices.Repeat([]float64{float64(h + 1)}, m)); got != want {
			t.Errorf("%d points in %d objectives: got %v, want %v", len(points), m, got, want)
		}
	}
}

func TestHypervolumeWithTiesInAnyOrderAndBelowZero(t *testing.T) {
	for _, s := range []float64{0, -5} {
		points := [][]float64{{2 + s, 1 + s, 3 + s}, {2 + s, 3 + s, 1 + s}, {1 + s, 2 + s, 2 + s}}
		for _, order := range combin.Permutations(3, 3) {
			got := Hypervolume([][]float64{points[order[0]], points[order[1]], points[order[2]]}, []float64{4 + s, 4 + s, 4 + s})
			if got != 16 {
				t.Errorf("shift %v, order %v: got %v, want 16", s, order, got)
			}
		}
	}
}

func TestHypervolumeOfValuesThatAreNotFinite(t *testing.T) {
	inf, ref := math.Inf(1), []float64{2, 2}
	for _, c := range []volumeCase{
		{Points: [][]float64{{math.NaN(), 0}, {0, inf}, {1, 1}}, HV: 1},
		{Points: [][]float64{{-inf, 1}, {-inf, 0}}, HV: inf},
	} {
		estimate, _ := EstimateHypervolume(c.Points, ref, 0, 1)
		if got := Hypervolume(c.Points, ref); got != c.HV || estimate != c.HV {
			t.Errorf("%v: got %v and the estimate %v, want %v", c.Points, got, estimate, c.HV)
		}
	}
}

func sphere(n, m int) (points [][]float64, ref []float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range n {
		p := make([]float64, m)
		for j := range p {
			p[j] = math.Abs(rng.NormFloat64())
		}
		floats.Scale(1/floats.Norm(p, 2), p)
		points = append(points, p)
	}
	return points, slices.Repeat([]float64{1.1}, m)
}

func TestStandardErrorIsCalibrated(t *testing.T) {
	points, ref := sphere(20, 6)
	exact := Hypervolume(points, ref)
	var scores []float64
	for seed := range uint64(300) {
		estimate, se := EstimateHypervolume(points, ref, 500, seed)
		scores = append(scores, (estimate-exact)/se)
	}
	if mean, sd := stat.MeanStdDev(scores, nil); math.Abs(mean) > 0.2 || math.Abs(sd-1) > 0.15 {
		t.Errorf("errors in standard errors have mean %v and deviation %v, want 0 and 1", mean, sd)
	}
	if again, se := EstimateHypervolume(points, ref, 500, 0); (again-exact)/se != scores[0] {
		t.Error("the same seed gave another estimate")
	}
}

func TestDistancesMatchPymoo(t *testing.T) {
	for _, c := range oracle.Cases[struct {
		Points, Front [][]float64
		IGD, GD       float64
		IGDPlus       float64 `json:"igd_plus"`
	}](t, "indicators") {
		got := []float64{IGD(c.Points, c.Front), IGDPlus(c.Points, c.Front), GD(c.Points, c.Front)}
		if want := []float64{c.IGD, c.IGDPlus, c.GD}; !oracle.AllClose(got, want, 1e-12) {
			t.Errorf("IGD, IGD+ and GD are %v, want %v", got, want)
		}
	}
}

func TestEmptySetsNeverScoreWell(t *testing.T) {
	some := [][]float64{{1, 2}}
	got := []float64{IGD(nil, some), IGD(some, nil), GD(nil, some), GD(some, nil)}
	if want := []float64{math.Inf(1), math.NaN(), math.NaN(), math.Inf(1)}; !oracle.AllClose(got, want, 0) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMismatchedReferencePanics(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "2 and 3 objectives") {
			t.Errorf("recovered %q", message)
		}
	}()
	Hypervolume([][]float64{{1, 1}}, []float64{2, 2, 2})
}

func BenchmarkHypervolume(b *testing.B) {
	for _, size := range [][2]int{{1000, 3}, {1000, 4}, {300, 5}, {100, 8}} {
		points, ref := sphere(size[0], size[1])
		b.Run(fmt.Sprintf("n=%d/m=%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				Hypervolume(points, ref)
			}
		})
	}
}

func TestIGDRatioAndRMSE(t *testing.T) {
	front, known := [][]float64{{0, 4}, {3, 0}}, [][]float64{{0, 4}}
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"a useful addition", IGDRatio(known, [][]float64{{3, 1}}, front), 5},
		{"a useless addition", IGDRatio(known, [][]float64{{30, 10}}, front), 1},
		{"nothing left to gain", IGDRatio(front, known, front), 1},
		{"RMSE", RMSE(front, [][]float64{{0, 0}, {0, 0}}), 2.5},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}
