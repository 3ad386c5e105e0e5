package indicator

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/moea/pareto"
)

// EstimateHypervolume returns an unbiased Monte Carlo estimate of [Hypervolume]
// and its standard error, from the given number of samples (at least 2 are drawn).
// Each costs O(n m) time, and the same seed gives the same result.
//
// Following Karp and Luby (1983), samples come from the points' own boxes, and
// each counts for one over the number of boxes that hold it. Samples from one
// bounding box would nearly all miss when there are many objectives.
func EstimateHypervolume(points [][]float64, ref []float64, samples int, seed uint64) (volume, standardError float64) {
	all := cornersWithin(points, ref)
	var corners [][]float64
	var cumulative []float64
	total := 0.0
	for _, i := range pareto.NonDominated(all) {
		total += boxVolume(all[i])
		corners, cumulative = append(corners, all[i]), append(cumulative, total)
	}
	if total == 0 || math.IsInf(total, 1) {
		return total, 0
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	sample, n := make([]float64, len(ref)), max(samples, 2)
	var mean, squares float64
	for drawn := 1; drawn <= n; drawn++ {
		box, _ := slices.BinarySearch(cumulative, rng.Float64()*total)
		for j, v := range corners[box] {
			sample[j] = v * rng.Float64()
		}
		holders := 0
		for _, corner := range corners {
			if covers(corner, sample) {
				holders++
			}
		}
		weight := 1 / float64(holders)
		change := weight - mean
		mean += change / float64(drawn)
		squares += change * (weight - mean)
	}
	return total * mean, total * math.Sqrt(squares/float64(n-1)/float64(n))
}
