package lists

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFarthestMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{1, 3, 12} {
		// Whole numbers give ties and duplicates.
		points, weights := make([][]float64, 5*boxSize), make([]float64, 5*boxSize)
		for i := range points {
			points[i] = Map(make([]float64, width), func(float64) float64 { return float64(rng.IntN(9)) })
			weights[i] = float64(1 + rng.IntN(3))
		}
		place := slices.Repeat([]float64{0.5}, width)
		farthest := NewFarthest(points)
		farthest.Weights = weights
		farthest.Occupy(place)

		gaps := slices.Repeat([]float64{math.Inf(1)}, len(points))
		for step := range points {
			want := 0
			for i := range gaps {
				gaps[i] = min(gaps[i], weights[i]*squaredDistance(points[i], place))
				if gaps[i] > gaps[want] {
					want = i
				}
			}
			if got := farthest.Next(); got != want {
				t.Fatalf("width %d, step %d: took %d, want %d", width, step, got, want)
			}
			gaps[want] = -1
			place = points[want]
		}
	}
}
