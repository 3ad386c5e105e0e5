package surrogate

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
)

// sums returns rows of 20 switches that add up to the output, and 300 that have no effect.
func sums(rows int, rng *rand.Rand) (data Data) {
	for range rows {
		x, sum := make([]float64, 320), 0.0
		for j := range x {
			if x[j] = float64(rng.IntN(2)); j < 20 {
				sum += x[j] * math.Sin(float64(j))
			}
		}
		data.X = append(data.X, x)
		data.Y = append(data.Y, sum)
	}
	return data
}

func TestGroupedGPFindsTheGroupThatMatters(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	data, unseen := sums(60, rng), sums(50, rng)
	missed := func(ends ...int) float64 {
		posterior, err := GroupedGP{Ends: ends}.Fit(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		mean, _ := posterior.Predict(unseen.X)
		return 1 - stat.RSquaredFrom(lists.Map(mean, posterior.(Warped).Value), unseen.Y, nil)
	}
	if apart, together := missed(0, 20, 320), missed(320); apart > 0.01 || together < 0.5 {
		t.Errorf("the share of the variance that is missed is %.3g with the groups, and %.3g without", apart, together)
	}
}

func TestGroupedGPRefusesGroupsThatDoNotFit(t *testing.T) {
	for _, ends := range [][]int{nil, {20}, {400}, {30, 20, 320}, {-1, 320}} {
		if _, err := (GroupedGP{Ends: ends}).Fit(t.Context(), sums(5, rand.New(rand.NewPCG(1, 2)))); err == nil || !strings.Contains(err.Error(), "320 features") {
			t.Errorf("%v: got %v", ends, err)
		}
	}
}
