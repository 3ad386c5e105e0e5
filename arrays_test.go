package paretogen_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

// A strip is a beam on two supports, with eight thicknesses along it. Its results are taken at some number of stations.
type strip struct{ stations int }

// bend returns the stress and the deflection at each station, under a load that rises along the beam.
func (b strip) bend(thickness []float64) (stress, sag []float64) {
	slope, step := 0.0, 1/float64(b.stations)
	for i := range b.stations {
		at := (float64(i) + 0.5) * step
		between := at * float64(len(thickness)-1)
		h := thickness[int(between)] + (between-math.Floor(between))*(thickness[int(between)+1]-thickness[int(between)])
		moment := at * (1 - at*at)
		slope += step * moment / (h * h * h)
		stress = append(stress, moment/(h*h))
		sag = append(sag, step*slope)
		if i > 0 {
			sag[i] += sag[i-1]
		}
	}
	for i := range sag {
		sag[i] = sag[b.stations-1]*float64(i+1)*step - sag[i]
	}
	return stress, sag
}

func meanOf(values []float64) (mean float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	return mean
}

const stripLimit = 0.4

// numbers returns the problem in which the solver reports three numbers.
func (b strip) numbers() (moea.Problem, moea.Evaluator) {
	p := moea.Problem{
		Variables:   paretogen.Sized(paretogen.Real("h", 0.5, 2), 8),
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Minimize("sag")},
		Constraints: []moea.Constraint{moea.AtMost("peak", stripLimit)},
	}
	return p, moea.Func(func(_ context.Context, x []float64) (f, g []float64, _ error) {
		stress, sag := b.bend(x)
		return []float64{meanOf(x), slices.Max(sag)}, []float64{slices.Max(stress)}, nil
	})
}

// curve returns the same problem with the whole of the stress.
func (b strip) curve(t testing.TB) (moea.Problem, moea.Evaluator) {
	p, _ := b.numbers()
	p.Constraints = append(p.Constraints, paretogen.Output("stress"))
	peak, err := formula.ScopeOf(p).Output("peak", "max(abs(stress))")
	if err != nil {
		t.Fatal(err)
	}
	p.Formulas = []moea.Formula{peak}
	return p, paretogen.ArrayFunc(func(_ context.Context, x []float64) (map[string][]float64, error) {
		stress, sag := b.bend(x)
		return map[string][]float64{"mass": {meanOf(x)}, "sag": {slices.Max(sag)}, "stress": stress}, nil
	})
}

// A calibration ends in a crowd of near-copies, which must not make the model sure of the rest of the box.
func TestBandsHoldAwayFromAConvergedCalibration(t *testing.T) {
	decay := func(p []float64) (flow []float64) {
		for i := range 40 {
			flow = append(flow, p[0]*math.Exp(-p[1]*float64(i)/20))
		}
		return flow
	}
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("start", 1, 5), moea.Real("rate", 0.1, 3)},
		Objectives:  []moea.Objective{moea.Minimize("misfit")},
		Constraints: []moea.Constraint{moea.Output("flow")},
		Data:        map[string][]float64{"seen": decay([]float64{2, 1.5})},
	}
	misfit, err := formula.ScopeOf(problem).Output("misfit", "sqrt(mean((flow - seen)^2))")
	if err != nil {
		t.Fatal(err)
	}
	problem.Formulas = []moea.Formula{misfit}
	solver := moea.ArrayFunc(func(_ context.Context, p []float64) (map[string][]float64, error) {
		return map[string][]float64{"flow": decay(p)}, nil
	})
	var sizes []float64
	for seed := range uint64(6) {
		result, err := paretogen.Optimize(t.Context(), problem, solver, paretogen.Options{Budget: 30, Seed: seed + 1})
		if err != nil {
			t.Fatal(err)
		}
		if best := result.Front()[0]; math.Abs(best.X[0]-2)+math.Abs(best.X[1]-1.5) > 0.02 {
			t.Errorf("seed %d ends at %v", seed+1, best.X)
		}
		for _, u := range result.Archive.Space().LatinHypercube(20, moea.NewRNG(seed, 0)) {
			answer, err := result.Predict(t.Context(), result.Archive.Space().Decode(u), paretogen.Query{})
			if err != nil {
				t.Fatal(err)
			}
			curve := answer.Curves["flow"]
			for i, v := range decay(answer.X) {
				sizes = append(sizes, math.Abs(v-curve.Values[i])/curve.SD[i])
			}
		}
	}
	slices.Sort(sizes)
	median, most := sizes[len(sizes)/2], sizes[len(sizes)*85/100]
	t.Logf("the median error is %.2g deviations, and 85%% are within %.2g", median, most)
	if median < 0.1 || most > 2 {
		t.Fail()
	}
}
