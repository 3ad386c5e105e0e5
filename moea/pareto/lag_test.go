package pareto

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomCase(rng *rand.Rand) (point []float64, front [][]float64) {
	objectives := 1 + rng.IntN(4)
	rows := make([][]float64, 2+rng.IntN(8))
	for h := range rows {
		for range objectives {
			rows[h] = append(rows[h], rng.Float64())
		}
	}
	return rows[0], rows[1:]
}

func shifted(point []float64, by float64) []float64 {
	moved := slices.Clone(point)
	for i := range moved {
		moved[i] += by
	}
	return moved
}

func TestLagIsTheShiftAtWhichDominanceEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		point, front := randomCase(rng)
		dominated := func(by float64) bool {
			return slices.ContainsFunc(front, func(other []float64) bool { return Dominates(other, shifted(point, by)) })
		}
		if lag := Lag(point, front); !dominated(1e-9-lag) || dominated(-1e-9-lag) {
			t.Fatalf("%v lags %v behind %v", point, lag, front)
		}
	}
}

func TestAdvance(t *testing.T) {
	front := [][]float64{{0, 4}, {2, 2}, {4, 0}}
	for _, c := range []struct {
		name  string
		point []float64
		want  float64
	}{
		{"behind", []float64{3, 3}, 0},
		{"in a gap", []float64{1, 3}, 0},
		{"ahead", []float64{1, 1.5}, 0.5},
		{"past an end", []float64{-1, 5}, 1},
		{"ahead and past an end", []float64{-1, 3.5}, 1.5},
	} {
		if got := Advance(c.point, front); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
