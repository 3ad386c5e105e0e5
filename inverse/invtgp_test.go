package inverse

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

// alongFront returns n designs of the given set, at evenly spaced places on a front of two objectives.
func alongFront(n int, set func(t float64) []float64) Dataset {
	var data Dataset
	for h := range n {
		t := float64(h) / float64(n-1)
		data.W, data.X = append(data.W, []float64{t, 1 - t}), append(data.X, set(t))
	}
	return data
}

func bends(t float64) (first, second float64) { return math.Sin(9 * t * t), math.Abs(math.Cos(5 * t)) }

func bentSet(t float64) []float64 {
	a, b := bends(t)
	return []float64{0.5 + 0.3*a, 0.2 + 0.5*b}
}

func fittedTransfer(t *testing.T, data Dataset, sources ...SourceTask) *transferGP {
	t.Helper()
	m := &transferGP{sources: sources}
	if err := m.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	return m
}

func missOn(t *testing.T, m Model, truth Dataset) float64 {
	t.Helper()
	x, err := m.Predict(t.Context(), truth.W)
	if err != nil {
		t.Fatal(err)
	}
	return indicator.RMSE(x, truth.X)
}

// opinions returns all that a model says at w.
func opinions(t *testing.T, m VarianceModel, w [][]float64) []float64 {
	x, _ := m.Predict(t.Context(), w)
	variance, _ := m.Variance(t.Context(), w)
	residuals, _ := m.(HeldOutModel).Residuals(t.Context())
	return slices.Concat(slices.Concat(x, variance, residuals)...)
}

func TestTransferWithoutUsefulSourcesIsTheGP(t *testing.T) {
	data, w, rng := alongFront(14, bentSet), alongFront(9, bentSet).W, moea.NewRNG(1, 0)
	noise := alongFront(60, func(float64) []float64 { return []float64{rng.Float64(), rng.Float64()} })
	want := opinions(t, fittedGP(t, data), w)
	for name, sources := range map[string][]SourceTask{
		"none":     nil,
		"noise":    {{W: noise.W, X: noise.X, Columns: []int{0, 1}}},
		"one row":  {{W: noise.W[:1], X: noise.X[:1], Columns: []int{0, -1}}},
		"constant": {{W: noise.W, X: slices.Repeat([][]float64{{3}}, 60), Columns: []int{1}}},
	} {
		if got := opinions(t, fittedTransfer(t, data, sources...), w); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestExpertWithLambdaZeroIsTheGP(t *testing.T) {
	data, source, w := alongFront(14, bentSet), alongFront(30, bentSet), alongFront(9, bentSet).W
	m, targets := fittedTransfer(t, data), linalg.FromRows(data.X).T()
	want := opinions(t, m, w)
	for j, mean := range m.target.mean {
		floats.AddConst(-mean, targets.Row(j))
	}
	places := linalg.FromRows(slices.Concat(data.W, source.W))
	m.places, m.experts = []linalg.Matrix{places}, make([][]transferExpert, 1)
	for _, g := range m.target.groups {
		s := couplingSearch{&g, g.correlations(squaredDistances(places, places)), targets, linalg.FromRows(source.X).T(), make([]float64, places.Rows)}
		e, _ := s.expert(coupling{sourceNoise: 0.1, targetNoise: g.noise}, g.variables)
		m.experts[0] = append(m.experts[0], e)
	}
	if got := opinions(t, m, w); !oracle.AllClose(got, want, 1e-7) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTransferFromSourcesOfOtherVariables(t *testing.T) {
	data, truth := alongFront(14, bentSet), alongFront(101, bentSet)
	for name, c := range map[string]struct {
		columns []int
		set     func(a, b float64) []float64
	}{
		"reordered and shifted": {[]int{1, -1, 0}, func(a, b float64) []float64 { return []float64{1 + b, 0.5, 0.1 * a} }},
		"mirrored":              {[]int{0, 1}, func(a, b float64) []float64 { return []float64{-a, -b} }},
		"mixed and unmatched":   {[]int{-1, -1}, func(a, b float64) []float64 { return []float64{a + b, a - 2*b} }},
	} {
		// A quick fit freezes a kernel that is too smooth for the kinks, so it gains little here.
		for quick, share := range map[bool]float64{false: 0.7, true: 1} {
			data.Quick = quick
			source := alongFront(80, func(t float64) []float64 { return c.set(bends(t)) })
			task := SourceTask{W: source.W, X: source.X, Columns: c.columns}
			m := fittedTransfer(t, data, task)
			if got, alone := missOn(t, m, truth), missOn(t, fittedGP(t, data), truth); got >= share*alone {
				t.Errorf("%s, quick %v: error %.3g, and %.3g without the source", name, data.Quick, got, alone)
			}
			if !oracle.AllClose(opinions(t, fittedTransfer(t, data, task, task, task), truth.W), opinions(t, m, truth.W), 1e-12) {
				t.Errorf("%s: repeating the source changed the answers or their variance", name)
			}
		}
	}
}

func TestTransferRefusesSourcesThatDoNotFit(t *testing.T) {
	data := alongFront(5, bentSet)
	for want, source := range map[string]SourceTask{
		"no training data":          {},
		"3 objectives instead of 2": {W: [][]float64{{0, 0, 1}}, X: [][]float64{{0}}, Columns: []int{0}},
		"but matches for 1":         {W: data.W, X: data.X, Columns: []int{0}},
		"cannot match column 2":     {W: data.W, X: data.X, Columns: []int{0, 2}},
		"cannot match column 1":     {W: data.W, X: data.X, Columns: []int{1, 1}},
	} {
		if err := (&transferGP{sources: []SourceTask{source}}).Fit(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
