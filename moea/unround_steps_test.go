package moea_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/paretogen/paretogen/moea"
)

func TestRoundedSharesWithStepsAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := []string{"a", "b", "c", "d", "e"}[:rapid.IntRange(2, 5).Draw(t, "shares")]
		miss := rapid.SampledFrom([]int{-2, -1, 1, 2}).Draw(t, "miss")
		problem := moea.Problem{Mixtures: []moea.Mixture{{Of: names, Total: 1}}}
		var x []float64
		left := 100 + miss
		for k, name := range names {
			hundredths := left
			if k < len(names)-1 {
				hundredths = rapid.IntRange(max(0, left-100), left/2).Draw(t, name)
			}
			left -= hundredths
			x = append(x, float64(hundredths)/100)
			problem.Variables = append(problem.Variables, moea.Variable{Name: name, Max: 1, Step: rapid.SampledFrom([]float64{0.01, 0.01, 0.001, 0}).Draw(t, "step")})
		}
		design, scaled := problem.Domain().Unround(x)
		if err := problem.Check(design); err != nil || !scaled {
			t.Fatalf("%v became %v: %v", x, design, err)
		}
		for k := range x {
			if math.Abs(design[k]-x[k]) > math.Abs(float64(miss))/100+1e-12 || x[k] == 0 && design[k] != 0 {
				t.Fatalf("%v became %v", x, design)
			}
		}
	})
}
