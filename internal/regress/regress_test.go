package regress

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/oracle"
)

type reference struct {
	Alpha, C, Epsilon, Gamma float64
	HasIntercept             bool `json:"fit_intercept"`
	X, Query                 [][]float64
	Y, Prediction            []float64
}

func column(values []float64) linalg.Matrix { return linalg.FromRows([][]float64{values}).T() }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRidgeMatchesScikitLearn(t *testing.T) {
	for i, c := range oracle.Cases[reference](t, "ridge") {
		if !c.HasIntercept { // mirrored data has no intercept, and counts each error twice
			for h, y := range c.Y {
				c.X, c.Y = append(c.X, floats.ScaleTo(slices.Clone(c.X[h]), -1, c.X[h])), append(c.Y, -y)
			}
			c.Alpha *= 2
		}
		r := must(FitRidge(linalg.FromRows(c.X), column(c.Y), []float64{c.Alpha}))
		if got := r.Predict(linalg.FromRows(c.Query)).Data; !oracle.AllClose(got, c.Prediction, 1e-9) {
			t.Errorf("case %d: got %v, want %v", i, got, c.Prediction)
		}
		for h, y := range c.Y {
			without := must(FitRidge(linalg.FromRows(slices.Delete(slices.Clone(c.X), h, h+1)), column(slices.Delete(slices.Clone(c.Y), h, h+1)), []float64{c.Alpha}))
			if want := y - without.Predict(linalg.FromRows(c.X[h:h+1])).At(0, 0); !oracle.Close(r.Residuals.At(h, 0), want, 1e-9) {
				t.Errorf("case %d, row %d: residual %v, but a refit gives %v", i, h, r.Residuals.At(h, 0), want)
			}
		}
	}
}

func TestLeastSquaresOnCollinearInputs(t *testing.T) {
	x := linalg.FromRows([][]float64{{0, 1}, {0.3, 0.7}, {1, 0}})
	r := must(FitRidge(x, column([]float64{1, 1.6, 3}), []float64{0}))
	if got := r.Predict(linalg.FromRows([][]float64{{2, -1}, {1, 1}})).Data; !oracle.AllClose(got, []float64{5, 2}, 1e-12) {
		t.Errorf("got %v", got)
	}
}

func TestBayesMatchesTheFormulasOfOneInput(t *testing.T) {
	x, y := []float64{1, 2, 4, 7, 8}, []float64{0.1, 0.5, 0.3, 0.9, 0.7}
	b := must(FitBayes(column(x), column(y)))
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	mean, sd := stat.PopMeanStdDev(x, nil)
	var noise, cross float64
	for h := range x {
		miss := y[h] - intercept - slope*x[h]
		noise += miss * miss / 3
		cross += (x[h] - mean) / sd * y[h]
	}
	v, q := 1/(1+5/noise), (12-mean)/sd
	got := []float64{b.Predict(column([]float64{12})).At(0, 0), b.Variance(column([]float64{12})).At(0, 0)}
	if want := []float64{0.5 + v*cross/noise*q, noise*1.2 + v*q*q}; !oracle.AllClose(got, want, 1e-12) {
		t.Errorf("mean and variance %v, want %v", got, want)
	}
}

func TestSVRMatchesScikitLearn(t *testing.T) {
	for i, c := range oracle.Cases[reference](t, "svr") {
		s := must(FitSVR(t.Context(), linalg.FromRows(c.X), column(c.Y), SVROptions{c.C, c.Epsilon, c.Gamma, 1e-9, 1e6}))
		if got := s.Predict(linalg.FromRows(c.Query)).Data; !oracle.AllClose(got, c.Prediction, 1e-4) {
			t.Errorf("case %d: got %v, want %v", i, got, c.Prediction)
		}
	}
}

// hills returns rows of five inputs, with an output that depends on the fourth and a smaller one on the second.
func hills(n int, seed uint64) (x, y linalg.Matrix) {
	x, y = linalg.New(n, 5), linalg.New(n, 2)
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range x.Data {
		x.Data[i] = rng.Float64()
	}
	for h := range n {
		copy(y.Row(h), []float64{math.Sin(6 * x.At(h, 3)), x.At(h, 1)})
	}
	return x, y
}

func TestForestFindsWhatMatters(t *testing.T) {
	x, y := hills(300, 1)
	unseen, truth := hills(300, 2)
	for _, options := range []ForestOptions{{Trees: 40}, {Trees: 40, Candidates: 2, Leaf: 5}} {
		f := must(FitForest(t.Context(), x, y, options))
		if s := f.Importances; s[3] < 0.7 || s[1] < 2*max(s[0], s[2], s[4]) || !oracle.Close(floats.Sum(s), 1, 1e-12) {
			t.Errorf("%+v: importances %.3f", options, s)
		}
		miss, heldOut := floats.Distance(f.Predict(unseen).Data, truth.Data, 2), floats.Norm(f.Residuals().Data, 2)
		if spread := floats.Norm(centering(truth).Apply(truth).Data, 2); miss > 0.35*spread || math.Abs(heldOut/miss-1) > 0.25 {
			t.Errorf("%+v: error %.3g and held-out error %.3g, against a spread of %.3g", options, miss, heldOut, spread)
		}
	}
}

func TestEverySplitIsTheBestByBruteForce(t *testing.T) {
	x, y := hills(60, 3)
	for i, v := range x.Data {
		x.Data[i] = math.Round(10 * v) // ties
	}
	const leaf = 3
	tr := must(FitForest(t.Context(), x, y, ForestOptions{Trees: 1, Leaf: leaf})).trees[0]
	// left returns the squared error that a cut leaves, or +Inf if it is not allowed.
	left := func(rows []int, input int, threshold float64) (sum float64) {
		for _, low := range []bool{true, false} {
			for j := range y.Cols {
				var values, weights []float64
				for _, h := range rows {
					if (x.At(h, input) <= threshold) == low {
						values, weights = append(values, y.At(h, j)), append(weights, tr.draws[h])
					}
				}
				if len(values) < leaf {
					return math.Inf(1)
				}
				sum += stat.PopVariance(values, weights) * floats.Sum(weights)
			}
		}
		return sum
	}
	for _, at := range tr.nodes {
		rows, best, got := tr.rows[at.from:at.to], math.Inf(1), math.Inf(1)
		for input := range x.Cols {
			for _, h := range rows {
				best = min(best, left(rows, input, x.At(h, input)))
			}
		}
		if at.low > 0 {
			got = left(rows, int(at.input), at.threshold)
		}
		if !oracle.Close(got, best, 1e-9) {
			t.Errorf("%+v leaves %v, but %v is possible", at, got, best)
		}
	}
}
