package inverse

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paretogen/paretogen/moea/indicator"
)

// bow returns n designs along a curved set of 20 variables, each value with normal noise.
func bow(n int, noise float64, seed uint64) Dataset {
	rng, data := rand.New(rand.NewPCG(seed, 0)), Dataset{Noise: noise, Quick: true}
	for range n {
		at, x := rng.Float64(), make([]float64, 20)
		for j := range x {
			x[j] = 0.5 + 0.25*math.Sin(2*at+float64(j)) + noise*rng.NormFloat64()
		}
		data.W = append(data.W, []float64{at, 1 - at})
		data.X = append(data.X, x)
	}
	return data
}

// A stiff fit is only of use if it also bends once the noise is small.
func TestModelsAverageNoiseAwayAtEachSize(t *testing.T) {
	for _, name := range []string{"invgp", "dae", "walkpull"} {
		for _, noise := range []float64{0.05, 0.005} {
			model, truth := Builtin()[name](), bow(50, 0, 2)
			if err := model.Fit(t.Context(), bow(60, noise, 1)); err != nil {
				t.Fatal(err)
			}
			designs, err := model.Predict(t.Context(), truth.W)
			if err != nil {
				t.Fatal(err)
			}
			if got := indicator.GD(designs, bow(5000, 0, 3).X) / math.Sqrt(20); got > 0.6*noise {
				t.Errorf("%s is %.2g from the set, and its data %g", name, got, noise)
			}
		}
	}
}
