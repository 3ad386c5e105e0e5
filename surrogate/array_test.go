package surrogate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// wave is smooth in every value, and its greatest size has many kinks.
func wave(x []float64) []float64 {
	values := make([]float64, 60)
	for i := range values {
		for j, v := range x {
			values[i] += math.Sin(3*v+float64(j)) * math.Cos(float64((j+1)*i)/7)
		}
	}
	return values
}

func peakOf(values []float64) float64 { return max(slices.Max(values), -slices.Min(values)) }

// hiss has a mean that is smooth, and values that no model can learn.
func hiss(x []float64) []float64 {
	values := make([]float64, 60)
	for i := range values {
		angle := 90*float64(1+i/2)*(x[0]+1.3*x[1]+1.7*x[2]) + float64(i%2)*math.Pi/2
		values[i] = (1 + x[0] + x[3]*x[3]) * math.Sin(angle)
	}
	return values
}

func arrayArchive(t *testing.T, n int, curve func([]float64) []float64, peak moea.Formula, texts ...string) *moea.Archive {
	t.Helper()
	p := moea.Problem{
		Variables:   moea.Sized(moea.Real("x", 0, 2), 4),
		Objectives:  []moea.Objective{moea.Maximize("peak")},
		Constraints: []moea.Constraint{moea.Output("curve"), moea.Output("gain"), moea.Output("scaled")},
	}
	for k, text := range texts {
		f, err := formula.ScopeOf(p).Output([]string{"scaled", "peak"}[k], text)
		if err != nil {
			t.Fatal(err)
		}
		p.Formulas = append(p.Formulas, f)
	}
	if peak != nil {
		p.Formulas = append(p.Formulas, peak)
	}
	archive, err := moea.NewArchive(p)
	if err != nil {
		t.Fatal(err)
	}
	for k, u := range archive.Space().LatinHypercube(n, moea.NewRNG(1, 0)) {
		x := archive.Space().Decode(u)
		outcome, err := p.Complete(x, moea.Outcome{Arrays: map[string][]float64{"curve": curve(u), "gain": {1 + u[0]}}})
		if err == nil {
			err = archive.Add(moea.Solution{Trial: moea.Trial{ID: k + 1, X: x}, Outcome: outcome, Status: moea.OK})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return archive
}

// withoutArrays returns the same objective as if it had been measured.
func withoutArrays(t *testing.T, archive *moea.Archive) *moea.Archive {
	t.Helper()
	solutions := archive.Solutions()
	for i := range solutions {
		solutions[i].G, solutions[i].Arrays = nil, nil
	}
	plain, err := moea.NewArchive(moea.Problem{Variables: archive.Problem().Variables, Objectives: archive.Problem().Objectives}, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func fitted(t *testing.T, archive *moea.Archive) *surrogate.Surrogate {
	t.Helper()
	s, err := surrogate.Fit(t.Context(), archive, surrogate.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// judged returns the mean error in the objective, and the share of designs that lie within two deviations.
func judged(t *testing.T, archive *moea.Archive, truth func([]float64) float64) (miss, covered float64) {
	t.Helper()
	places := archive.Space().LatinHypercube(200, moea.NewRNG(2, 0))
	for k, p := range fitted(t, archive).Predict(places) {
		want := -truth(places[k])
		miss += math.Abs(p.F[0].At(0)-want) / float64(len(places))
		if p.F[0].At(-2) <= want && want <= p.F[0].At(2) {
			covered += 1 / float64(len(places))
		}
	}
	return miss, covered
}

func TestAWorstValueIsLearnedThroughItsCurve(t *testing.T) {
	truth := func(u []float64) float64 { return peakOf(wave(u)) * (1 + u[0]) }
	inGo := moea.Derive("peak", func(_, values []float64) float64 { return peakOf(values) }, "scaled")
	for name, archive := range map[string]*moea.Archive{
		"text": arrayArchive(t, 60, wave, nil, "curve * gain", "max(abs(scaled))"),
		"Go":   arrayArchive(t, 60, wave, inGo, "curve * gain"),
	} {
		through, covered := judged(t, archive, truth)
		direct, _ := judged(t, withoutArrays(t, archive), truth)
		t.Log(through, direct, covered)
		if through > direct/3 || covered < 0.88 {
			t.Errorf("%s: the error is %.3g, and %.3g without the curve; %.0f%% lie within two deviations", name, through, direct, 100*covered)
		}
	}
}

func TestACurveThatCannotBeLearnedDoesNoHarm(t *testing.T) {
	truth := func(u []float64) float64 { return (1 + u[0] + u[3]*u[3]) * (1 + u[0] + u[3]*u[3]) / 2 }
	archive := arrayArchive(t, 60, hiss, nil, "curve", "mean(curve^2)")
	with, _ := judged(t, archive, truth)
	without, _ := judged(t, withoutArrays(t, archive), truth)
	if with > 1.01*without {
		t.Errorf("the error is %.3g, and %.3g without the curve", with, without)
	}
}

func TestTheSumOfACurveDoesNoHarm(t *testing.T) {
	truth := func(u []float64) float64 { return floats.Sum(wave(u)[5:20]) }
	for n := 8; n <= 44; n += 3 {
		archive := arrayArchive(t, n, wave, nil, "curve", "sum(curve[5:20])")
		with, _ := judged(t, archive, truth)
		without, _ := judged(t, withoutArrays(t, archive), truth)
		if with > 1.01*without {
			t.Errorf("with %d results the error is %.3g, and %.3g without the curve", n, with, without)
		}
	}
}

func TestANoisyWorstValueMostlyAgreesWithItsCurve(t *testing.T) {
	rng := moea.NewRNG(1, 0)
	noisy := func(u []float64) (values []float64) {
		for i := range 4 {
			values = append(values, 3*math.Pow(u[0]-float64(i)/3, 2)+u[1]+0.1*rng.NormFloat64())
		}
		return values
	}
	agreeing := 0
	for n := 21; n <= 40; n++ {
		s, place := fitted(t, arrayArchive(t, n, noisy, nil, "curve", "max(curve)")), []float64{0.99, 0.5, 0.5, 0.5}
		peak := -s.Predict([][]float64{place})[0].F[0].At(0)
		if math.Abs(peak-slices.Max(s.CurvesIn(place, 0)["curve"].Values)) < 0.01 {
			agreeing++
		}
	}
	if agreeing < 12 {
		t.Errorf("the peak is that of the predicted curve in %d of 20 fits", agreeing)
	}
}

func TestCurvesLieInTheirBands(t *testing.T) {
	for _, n := range []int{25, 60, 450} {
		archive := arrayArchive(t, n, wave, nil, "curve * gain", "max(scaled)")
		s := fitted(t, archive)
		var within, near, count float64
		for _, u := range archive.Space().LatinHypercube(40, moea.NewRNG(2, 0)) {
			curves := s.CurvesIn(u, 0)
			for name, factor := range map[string]float64{"curve": 1, "scaled": 1 + u[0]} {
				for i, v := range wave(u) {
					z := math.Abs(curves[name].Values[i]-v*factor) / curves[name].SD[i]
					count++
					if z <= 2 {
						within++
					}
					if z <= 0.1 {
						near++
					}
				}
			}
		}
		t.Log(n, within/count, near/count)
		if within/count < 0.88 || near/count > 0.5 {
			t.Errorf("with %d designs, %.0f%% lie within two deviations, and %.0f%% within a tenth of one", n, 100*within/count, 100*near/count)
		}
	}
}

func TestGradientsThroughArraysAgreeWithDifferences(t *testing.T) {
	checkArraySlopes(t, arrayArchive(t, 30, wave, nil, "curve * gain + x[1]", "max(abs(scaled)) + sum(x)"))
	checkArraySlopes(t, arrayArchive(t, 90, decibels, nil, "curve", "max(curve)"))
}

func checkArraySlopes(t *testing.T, archive *moea.Archive) {
	t.Helper()
	// A search predicts with the draws that descents use.
	s, err := surrogate.Fit(t.Context(), archive, surrogate.Options{Seed: 1, Focus: archive.Points()})
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range archive.Space().LatinHypercube(5, moea.NewRNG(2, 0)) {
		for _, z := range []float64{0, 1} {
			grad := make([]float64, len(u))
			s.Around(u, false).Gradients(u, nil)[0].Add(grad, z, 1)
			for j := range u {
				const step = 1e-6
				above, below := slices.Clone(u), slices.Clone(u)
				above[j] += step
				below[j] -= step
				p := s.Predict([][]float64{above, below})
				if want := (p[0].F[0].Unbounded(z) - p[1].F[0].Unbounded(z)) / (2 * step); math.Abs(grad[j]-want) > 1e-3*(1+math.Abs(want)) {
					t.Errorf("at %.2f and z = %v, slope %d is %v, want %v", u, z, j, grad[j], want)
				}
			}
		}
	}
}

func TestAPendingDesignLeavesLittleDoubtOfItsCurve(t *testing.T) {
	archive := arrayArchive(t, 30, wave, nil, "curve", "max(abs(curve))")
	s := fitted(t, archive)
	places := archive.Space().LatinHypercube(3, moea.NewRNG(2, 0))
	after, err := s.Pending(t.Context(), places)
	if err != nil {
		t.Fatal(err)
	}
	for k, p := range after.Predict(places) {
		if before := s.Predict(places)[k].F[0].SD(); p.F[0].SD() > before/3 {
			t.Errorf("the deviation goes from %v to %v", before, p.F[0].SD())
		}
	}
}

// decibels has a notch wherever the wave passes zero.
func decibels(x []float64) []float64 {
	values := wave(x)
	for i, v := range values {
		values[i] = 20 * math.Log10(math.Abs(v))
	}
	return values
}

func TestACurveInDecibelsIsLearnedThroughItsNotches(t *testing.T) {
	truth := func(u []float64) float64 { return slices.Max(decibels(u)) }
	archive := arrayArchive(t, 90, decibels, nil, "curve", "max(curve)")
	through, covered := judged(t, archive, truth)
	direct, _ := judged(t, withoutArrays(t, archive), truth)
	t.Log(through, direct, covered)
	if through > direct/1.3 || covered < 0.88 {
		t.Errorf("the error is %.3g, and %.3g without the curve; %.0f%% lie within two deviations", through, direct, 100*covered)
	}
	s := fitted(t, archive)
	var within, count float64
	for _, u := range archive.Space().LatinHypercube(40, moea.NewRNG(2, 0)) {
		curve := s.CurvesIn(u, 0)["curve"]
		for i, v := range decibels(u) {
			if count++; math.Abs(curve.Values[i]-v) <= 2*curve.SD[i] {
				within++
			}
		}
	}
	t.Log(within / count)
	if within/count < 0.88 {
		t.Errorf("%.0f%% of the values lie within two deviations", 100*within/count)
	}
}

func TestACurveThatBlowsUpDoesNotSpoilTheOthers(t *testing.T) {
	unstable := func(x []float64) []float64 {
		values := wave(x)
		for i := range values {
			values[i] *= math.Exp(8 * max(x[0]+x[1]-1.7, 0) * float64(i) / 6)
		}
		return values
	}
	s := fitted(t, arrayArchive(t, 90, unstable, nil, "curve", "gain"))
	var misses []float64
	for _, u := range s.Training()[:20] {
		near := []float64{u.U[0] / 2, u.U[1] / 2, u.U[2], u.U[3]}
		for i, v := range s.CurvesIn(near, 0)["curve"].Values {
			misses = append(misses, math.Abs(v-wave(near)[i]))
		}
	}
	slices.Sort(misses)
	t.Log(misses[len(misses)*9/10])
	if worst := misses[len(misses)*9/10]; worst > 0.2 {
		t.Errorf("a tenth of the stable values, whose size is about 1, are missed by over %.3g", worst)
	}
}
