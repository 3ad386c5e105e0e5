package inverse_test

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// designError trains a model on 100 exact Pareto designs and returns its RMSE_x on 1,000 others.
func designError(t *testing.T, model inverse.Model, b problems.Benchmark) float64 {
	known, truth, space := b.ParetoSet(100, 1), b.ParetoSet(1000, 2), moea.NewSpace(b.Problem)
	projection := inverse.NewProjection(objectivesAt(b, known))
	dataset := func(x [][]float64) (data inverse.Dataset) {
		for h, f := range objectivesAt(b, x) {
			data.W, data.X = append(data.W, projection.Preference(f)), append(data.X, space.Encode(x[h]))
		}
		return data
	}
	if err := model.Fit(t.Context(), dataset(known)); err != nil {
		t.Fatal(err)
	}
	x, err := model.Predict(t.Context(), dataset(truth).W)
	if err != nil {
		t.Fatal(err)
	}
	for q := range x {
		x[q] = space.Decode(x[q])
	}
	return indicator.RMSE(x, truth)
}

// The limits are the best of each row of table 7.3 in Tan (2024).
func TestGPBeatsThePublishedDesignErrors(t *testing.T) {
	for i, published := range []float64{.039, .363, .376, .147, .013, .716, .040, .038, .312} {
		b, err := problems.New(fmt.Sprint("lz", i+1), problems.Size{})
		if err != nil {
			t.Fatal(err)
		}
		got := designError(t, new(inverse.GP), b)
		if got >= published {
			t.Errorf("%s: RMSE_x is %.2g, and the published one %v", b.Name, got, published)
		}
	}
}
