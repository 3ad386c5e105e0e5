package paretogen_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// withNoise adds normal noise to each objective of a function.
type withNoise struct {
	values func(x []float64) (f, g []float64)
	sd     float64
	seed   uint64
}

func (n withNoise) Evaluate(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
	f, g := n.values(trial.X)
	rng := moea.NewRNG(n.seed+1000, uint64(trial.ID))
	for i := range f {
		f[i] += n.sd * rng.NormFloat64()
	}
	return moea.Outcome{F: f, G: g}, nil
}

func TestNoisyFrontIsTruer(t *testing.T) {
	if !*full {
		t.Skip("22 runs of 300 evaluations; give -full")
	}
	var scores [2][]float64
	for seed := uint64(1); seed <= 11; seed++ {
		b, err := problems.New("dtlz2", problems.Size{})
		if err == nil {
			b, err = b.Shifted(seed)
		}
		if err != nil {
			t.Fatal(err)
		}
		for k, noisy := range []bool{false, true} {
			problem := b.Problem
			problem.Noisy = noisy
			// Each objective ranges from 0 to 1 on the front.
			result, err := paretogen.Optimize(t.Context(), problem, withNoise{b.Values, 0.05, seed}, paretogen.Options{Budget: 300, Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			var truth [][]float64
			for _, s := range result.Front() {
				f, _ := b.Values(s.X)
				truth = append(truth, f)
			}
			scores[k] = append(scores[k], indicator.IGDPlus(truth, b.Front(1000)))
			t.Logf("seed %d, noisy %t: %.4f from %d designs", seed, noisy, scores[k][seed-1], len(truth))
		}
	}
	slices.Sort(scores[0])
	slices.Sort(scores[1])
	plain, noisy := scores[0][5], scores[1][5]
	t.Logf("median IGD+ %.4f without, %.4f with: %.0f%% better", plain, noisy, 100*(1-noisy/plain))
	if noisy > 0.75*plain {
		t.Error("that is under 25%")
	}
}

func TestNoisyRunRepeatsDesignsAndReportsMeans(t *testing.T) {
	// Designs with waste are dominated, by less than the noise.
	values := func(x []float64) (f, g []float64) { return []float64{x[0] + 0.3*x[1], 3 - x[0] + 0.3*x[1]}, nil }
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Int("share", 0, 3), moea.Int("waste", 0, 2)},
		Objectives: []moea.Objective{moea.Minimize("a"), moea.Minimize("b")}, Noisy: true,
	}
	result, err := paretogen.Optimize(t.Context(), problem, withNoise{values, 0.3, 1}, paretogen.Options{
		Budget: 72, Seed: 1, Initial: 12, Algorithm: paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true, Population: 12},
	})
	if err != nil || result.Archive.Calls() != 72 {
		t.Fatalf("12 designs took %d of 72 calls: %v", result.Archive.Calls(), err)
	}
	front := result.Front()
	if len(front) != 4 {
		t.Fatalf("the front has %d designs, want the 4 without waste", len(front))
	}
	for _, s := range front {
		truth, _ := values(s.X)
		for i, sd := range s.Uncertainty.FSD {
			if s.X[1] != 0 || sd <= 0 || sd > 0.2 || math.Abs(s.F[i]-truth[i]) > 3*sd {
				t.Errorf("design %v: %.3f ± %.3f, truly %v", s.X, s.F[i], sd, truth[i])
			}
		}
	}
	answer, err := result.Query(t.Context(), inverse.Query{Best: "a"})
	if err != nil || answer.ID != front[0].ID || !slices.Equal(answer.F, front[0].F) || !slices.Equal(answer.FSD, front[0].Uncertainty.FSD) {
		t.Errorf("the answer %+v (%v) is not the front's end %+v", answer, err, front[0])
	}
	// A limit that the mean meets only just is not met with confidence.
	answer, err = result.Query(t.Context(), inverse.Query{Best: "b", AtMost: map[string]float64{"a": front[2].F[0] + 0.001}})
	if err != nil || answer.ID != front[1].ID || answer.PFeasible < 0.9 {
		t.Errorf("got %+v (%v), want design %d", answer, err, front[1].ID)
	}
}
