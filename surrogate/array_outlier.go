package surrogate

import (
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// farthestArray is how many times the usual distance an array may lie from the most typical one.
const farthestArray = 10

// tamed returns some designs' arrays, of which those that have blown up are drawn in. One unstable step response would otherwise be all that a model sees.
// The usual distance is that of most designs, or of half of those that no search has steered if that is more.
func tamed(designs []*design, arrays [][]float64) [][]float64 {
	sample := sampleOf(arrays)
	middle := lists.Map(linalg.FromRows(sample).T().ToRows(), median)
	typical := arrays[lists.Nearest(sample, middle, 1)[0]]
	distances := lists.Map(arrays, func(array []float64) float64 { return linalg.Dist(array, typical) })

	firsts := lists.Map(designs, (*design).first)
	unsteered := lists.Map(moea.Unsteered(firsts), func(p *moea.Point) float64 { return distances[slices.Index(firsts, p)] })
	most := farthestArray * max(slices.Sorted(slices.Values(distances))[len(distances)*3/4], median(unsteered))

	arrays = slices.Clone(arrays)
	for h, distance := range distances {
		if distance > most && most > 0 {
			arrays[h] = linalg.Between(typical, arrays[h], most/distance)
		}
	}
	return arrays
}

// sampleOf returns a few of each array's elements, which are enough to judge its shape by.
func sampleOf(arrays [][]float64) [][]float64 {
	const elements = 24
	return lists.Map(arrays, func(array []float64) []float64 { return lists.Evenly(array, elements) })
}
