package inverse_test

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// A netTask is a benchmark with training designs, on which to judge the network models.
type netTask struct {
	problems.Benchmark
	tb         testing.TB
	space      *moea.Space
	projection inverse.Projection
	points     []*moea.Point
	data       inverse.Dataset
}

// newNetTask returns a task with no designs yet. A shift other than 0 moves the problem's optimum.
func newNetTask(tb testing.TB, name string, size problems.Size, shift uint64) *netTask {
	b, err := problems.New(name, size)
	if err == nil && shift != 0 {
		b, err = b.Shifted(shift)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return &netTask{Benchmark: b, tb: tb, space: moea.NewSpace(b.Problem)}
}

// train makes the designs the training data.
func (k *netTask) train(designs [][]float64, seed uint64, quick bool) *netTask {
	k.points = k.evaluate(designs)
	k.projection = inverse.NewProjection(moea.Objectives(k.points))
	k.data = inverse.NewDataset(k.space, k.projection, k.points, seed)
	k.data.Quick = quick
	return k
}

func (k *netTask) evaluate(designs [][]float64) (points []*moea.Point) {
	for _, x := range designs {
		f, _ := k.Values(x)
		points = append(points, &moea.Point{U: k.space.Encode(x), F: f})
	}
	return points
}

// walked returns the designs with normal noise on every variable, as a share of its range.
func (k *netTask) walked(designs [][]float64, noise float64, seed uint64) (walked [][]float64) {
	rng := moea.NewRNG(seed, 99)
	for _, x := range designs {
		u := k.space.Encode(x)
		for j := range u {
			u[j] = min(max(u[j]+noise*rng.NormFloat64(), 0), 1)
		}
		walked = append(walked, k.space.Decode(u))
	}
	return walked
}

// A netScore holds the measures of Tan (2024).
type netScore struct{ x, f, ratio float64 }

// score fits a model and asks it for 1000 exact Pareto designs, which are also the reference of the IGD ratio.
func (k *netTask) score(m inverse.Model) netScore {
	designs := k.ParetoSet(1000, 1000+k.data.Seed)
	truth := k.evaluate(designs)
	if err := m.Fit(k.tb.Context(), k.data); err != nil {
		k.tb.Fatal(err)
	}
	x, err := m.Predict(k.tb.Context(), inverse.NewDataset(k.space, k.projection, truth, 0).W)
	if err != nil {
		k.tb.Fatal(err)
	}
	for q := range x {
		x[q] = k.space.Decode(k.space.FromFeatures(x[q]))
	}
	f, front := moea.Objectives(k.evaluate(x)), moea.Objectives(truth)
	return netScore{indicator.RMSE(x, designs), indicator.RMSE(f, front), indicator.IGDRatio(moea.Objectives(k.points), f, front)}
}

func TestWarmStartsImproveQuickNetworks(t *testing.T) {
	for name, variables := range map[string]int{"dae": 200, "walkpull-net": 30, "mlp": 30, "mlp-each": 30} {
		k := newNetTask(t, "dtlz2", problems.Size{Variables: variables, Objectives: 3}, 1)
		k.train(k.ParetoSet(60, 1), 1, true)
		m := inverse.Builtin()[name]().(inverse.WarmModel)
		cold := k.score(m)
		state, err := m.State(t.Context())
		if err == nil {
			err = m.WarmStart(t.Context(), state)
		}
		if err != nil {
			t.Fatal(err)
		}
		if warm := k.score(m); !(warm.f < cold.f) {
			t.Errorf("%s: RMSE_f is %.3g from a warm start and %.3g from a cold one", name, warm.f, cold.f)
		}
		if again := k.score(m); again != cold {
			t.Errorf("%s: the state outlived the fit that it was for", name)
		}
	}
}

func BenchmarkNetworkFit(b *testing.B) {
	for _, quick := range []bool{true, false} {
		for _, variables := range []int{10, 30, 500} {
			k := newNetTask(b, "dtlz2", problems.Size{Variables: variables, Objectives: 3}, 1)
			k.train(k.walked(k.ParetoSet(100, 1), 0.01, 1), 1, quick)
			for _, name := range []string{"invgp", "dae", "walkpull", "walkpull-npp", "walkpull-net", "walkpull-net-npp", "mlp", "mlp-each"} {
				b.Run(fmt.Sprintf("quick=%v/d=%d/%s", quick, variables, name), func(b *testing.B) {
					for b.Loop() {
						if err := inverse.Builtin()[name]().Fit(b.Context(), k.data); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
