package inverse

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// noisyBend returns designs near a curve in the middle of the box, with a constant last column.
func noisyBend(n int, noise float64) Dataset {
	data, rng := Dataset{Seed: 1, Quick: true}, moea.NewRNG(1, 0)
	for h := range n {
		t := float64(h) / float64(n-1)
		data.W = append(data.W, []float64{t, 1 - t})
		data.X = append(data.X, []float64{0.2 + 0.6*t + noise*rng.NormFloat64(), 0.3 + 0.4*math.Sin(3*t) + noise*rng.NormFloat64(), 0.7})
	}
	return data
}

func TestOptimalPullMatchesItsFormula(t *testing.T) {
	designs, x := noisyBend(20, 0).X, []float64{0.4, 0.5, 0.6}
	want, total := make([]float64, 3), 0.0
	for _, origin := range designs {
		weight := math.Exp(-linalg.SqDist(x, origin) / 0.02)
		linalg.Axpy(weight, origin, want)
		total += weight
	}
	// The second query is so far away that every weight of the plain formula is zero.
	got := optimalPull{linalg.FromRows(designs), walkNoise}.pull(linalg.FromRows([][]float64{x, {100, 0.3, 0.7}}))
	for j := range want {
		if !(math.Abs(got.At(0, j)-want[j]/total) < 1e-12 && math.Abs(got.At(1, j)-designs[19][j]) < 1e-12) {
			t.Errorf("variable %d was pulled to %v and %v, want %v and %v", j, got.At(0, j), got.At(1, j), want[j]/total, designs[19][j])
		}
	}
}

func TestWalkPullVarianceMatchesSimulation(t *testing.T) {
	data, w := noisyBend(40, 0.015), [][]float64{{0.25, 0.75}}
	var base GP
	if err := base.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	mean, variance, err := gpMoments(t.Context(), &base, w)
	if err != nil {
		t.Fatal(err)
	}
	draws, rng := linalg.New(2000, 3), moea.NewRNG(5, 0)
	for i := range draws.Data {
		draws.Data[i] = mean[0][i%3] + math.Sqrt(variance[0][i%3])*rng.NormFloat64()
	}
	// A variance from 100 draws has a standard error of 14%.
	for name, tolerance := range map[string]float64{"walkpull": 0.1, "walkpull-net": 0.1, "walkpull-npp": 0.45, "walkpull-net-npp": 0.45} {
		m := Builtin()[name]()
		if err := m.Fit(t.Context(), data); err != nil {
			t.Fatal(err)
		}
		got, err := m.(VarianceModel).Variance(t.Context(), w)
		if err != nil {
			t.Fatal(err)
		}
		pulled, err := m.(PullingModel).Pull(t.Context(), draws.ToRows())
		if err != nil {
			t.Fatal(err)
		}
		for j, column := range linalg.FromRows(pulled).T().ToRows() {
			if want := stat.Variance(column, nil); !(math.Abs(got[0][j]-want) <= tolerance*want+1e-20) {
				t.Errorf("%s: variable %d has variance %.3g, want %.3g", name, j, got[0][j], want)
			}
		}
	}
}

func TestNearestPointProjectionKeepsKnownDesigns(t *testing.T) {
	data, m := noisyBend(20, 0.01), walkPull{nearest: true}
	if err := m.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	if got, err := m.Pull(t.Context(), data.X); err != nil || !slices.EqualFunc(got, data.X, slices.Equal) {
		t.Errorf("the designs were moved to %v, with error %v", got, err)
	}
}
