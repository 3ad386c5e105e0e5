package inverse_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/surrogate"
)

// guidedTask returns lz5 with n exact Pareto designs, and the guide that they make with 2n dominated ones.
func guidedTask(t *testing.T, n int, seed uint64, quick bool) (*netTask, inverse.Guide) {
	k := newNetTask(t, "lz5", problems.Size{}, 0)
	designs := k.ParetoSet(n, seed)
	k.train(designs, seed, quick)
	archive, err := moea.NewArchive(k.Problem)
	if err != nil {
		t.Fatal(err)
	}
	for h, x := range slices.Concat(designs, k.walked(slices.Repeat(designs, 2), 0.03, seed)) {
		f, _ := k.Values(x)
		if err := archive.Add(moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: moea.Outcome{F: f}, Status: moea.OK}); err != nil {
			t.Fatal(err)
		}
	}
	forward, err := surrogate.Fit(t.Context(), archive, surrogate.Options{Light: quick})
	if err != nil {
		t.Fatal(err)
	}
	return k, inverse.NewGuide(forward, k.projection, k.points)
}

func TestGuideGradientMatchesDifferences(t *testing.T) {
	k, guide := guidedTask(t, 15, 1, true)
	x := k.data.X[3]
	grad, unused := slices.Repeat([]float64{7}, len(x)), make([]float64, len(x))
	if own, other := guide(x, 3, unused), guide(x, 4, grad); !(own < other) {
		t.Errorf("a design misses its own objectives by %v and another's by %v", own, other)
	}
	for j := range x {
		const step = 1e-5
		above, below := slices.Clone(x), slices.Clone(x)
		above[j], below[j] = x[j]+step, x[j]-step
		if want := (guide(above, 4, unused) - guide(below, 4, unused)) / (2 * step); !(math.Abs(grad[j]-want) < 1e-4*(1+math.Abs(want))) {
			t.Errorf("the gradient in variable %d is %v, want %v", j, grad[j], want)
		}
	}
}

// On lz5 the thesis finds that pulling lowers the error in the variables but raises that in the objectives.
func TestGuidedTrainingLowersTheTrueObjectiveError(t *testing.T) {
	type trial struct {
		model string
		rows  int
		seeds uint64
		quick bool
	}
	trials := []trial{{"mlp-guided", 40, 3, false}, {"walkpull-guided", 40, 3, true}}
	if *full {
		trials = []trial{{"mlp-guided", 100, 3, false}, {"walkpull-guided", 100, 3, false}}
	}
	for _, c := range trials {
		t.Run(c.model, func(t *testing.T) {
			t.Parallel()
			var plain, guided float64
			for seed := range c.seeds {
				k, guide := guidedTask(t, c.rows, seed, c.quick)
				m := inverse.Builtin()[c.model]().(inverse.GuidedModel)
				before := k.score(m)
				m.SetGuide(guide)
				after := k.score(m)
				t.Logf("seed %d: RMSE_f %.4f to %.4f, RMSE_x %.4f to %.4f", seed, before.f, after.f, before.x, after.x)
				plain, guided = plain+before.f, guided+after.f
			}
			if !(guided < plain) {
				t.Errorf("the mean RMSE_f is %.4f with the guide and %.4f without", guided/float64(c.seeds), plain/float64(c.seeds))
			}
		})
	}
}
