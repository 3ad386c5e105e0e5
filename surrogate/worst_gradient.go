package surrogate

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A casesAround is the Neighbourhood of a design in several cases. The best designs lie where cases tie, so it rounds off the corner between them.
type casesAround struct {
	*staged
	// around holds the neighbourhood in each case that contends for some output, and otherwise nil.
	around []*Neighbourhood
	// contending lists for each output the cases that may be the greatest, and those that may be the least.
	contending [][2][]int
	// rounding is, for each output, the gap within which two cases both count.
	rounding []float64
}

// A descent follows up to mostContenders cases for each output, which are within contenderReach deviations of the worst.
const mostContenders, contenderReach = 4, 2

// cornerWidth is the rounding, in deviations.
const cornerWidth = 0.3

func (t *staged) around(features, place []float64, fixedSD bool) *casesAround {
	n := &casesAround{staged: t, around: make([]*Neighbourhood, len(t.places))}
	cases := t.top.Predict(lists.Map(t.active, func(c int) []float64 { return slices.Concat(place, t.places[c]) }))
	for i := range t.unlike {
		own := outputOf(cases, i)
		var contending [2][]int
		for k, side := range []float64{1, -1} {
			// A step may make another case the worst, so the runner-up is followed too.
			contending[k] = lists.Lowest(len(own), t.following(i, 2), func(c int) float64 { return -side * own[c].At(0) })
			contending[k] = append(contending[k], contenders(own, side, contenderReach, t.following(i, mostContenders))...)
			contending[k] = lists.Pick(t.active, slices.Compact(slices.Sorted(slices.Values(contending[k]))))
			if i < len(t.goals.Objectives) && t.goals.Objectives[i].Mean {
				contending[k] = t.active
			}
		}
		n.contending = append(n.contending, contending)
		n.rounding = append(n.rounding, cornerWidth*slices.Min(lists.Map(own, Estimate.SD)))
	}
	for _, c := range slices.Concat(lists.Map(n.contending, func(sides [2][]int) []int { return slices.Concat(sides[:]...) })...) {
		if n.around[c] == nil {
			n.around[c] = t.top.Around(slices.Concat(features, t.features[c]), fixedSD)
		}
	}
	return n
}

// gradients is Neighbourhood.Gradients. Each has the greatest of the cases, and a G also has the least, for Towards.
func (n *casesAround) gradients(features []float64, wanted []bool) []Gradient {
	m := len(n.goals.Objectives)
	sidesOf := func(i int) int {
		switch {
		case wanted != nil && !wanted[i]:
			return 0
		case i < m:
			return 1
		}
		return 2
	}
	inCases := make([][]Gradient, len(n.around))
	for c, around := range n.around {
		needed := make([]bool, len(n.contending))
		for i, contending := range n.contending {
			needed[i] = slices.ContainsFunc(contending[:sidesOf(i)], func(cases []int) bool { return slices.Contains(cases, c) })
		}
		if slices.Contains(needed, true) {
			inCases[c] = around.Gradients(slices.Concat(features, n.features[c]), needed)
		}
	}
	gradients := make([]Gradient, len(n.contending))
	for i, contending := range n.contending {
		for k, cases := range contending[:sidesOf(i)] {
			own := lists.Map(cases, func(c int) Gradient { return inCases[c][i] })
			if mean := i < m && n.goals.Objectives[i].Mean; k == 0 {
				gradients[i] = n.farthest(own, i, 1, mean, len(features))
			} else {
				gradients[i].least = new(n.farthest(own, i, -1, mean, len(features)))
			}
		}
	}
	return gradients
}

// farthest returns the estimate of the case that lies farthest to one side, or of their mean, with its slopes in the first columns.
// It is exact at the median, and two deviations to that side.
func (n *casesAround) farthest(cases []Gradient, output int, side float64, mean bool, columns int) Gradient {
	at := func(z float64) (value float64, slope []float64) {
		values := lists.Map(cases, func(g Gradient) float64 { return side * g.Unbounded(z) })
		value, weights := softMax(values, n.rounding[output])
		if mean {
			weights = slices.Repeat([]float64{1 / float64(len(values))}, len(values))
			value = linalg.Dot(weights, values)
		}
		slope = make([]float64, n.top.space.FeatureCount())
		for c, g := range cases {
			if g.byMean != nil {
				g.Add(slope, z, weights[c])
			}
		}
		return side * value, slope[:columns]
	}
	median, byMedian := at(0)
	far, byFar := at(2 * side)
	reach := side * heavyQuantile(2)
	g := Gradient{Estimate: Estimate{mean: median, sd: max((far-median)/reach, 0), heavy: true}, byMean: byMedian, bySD: linalg.Sub(byFar, byMedian)}
	linalg.Blend(g.bySD, 0, 1/reach, g.bySD, nil, nil)
	return g
}

// softMax returns the greatest of some values with its corners rounded off over a width, and its slope in each.
func softMax(values []float64, width float64) (float64, []float64) {
	top := slices.Max(values)
	weights := lists.Map(values, func(v float64) float64 { return math.Exp((v - top) / max(width, math.SmallestNonzeroFloat64)) })
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	linalg.Blend(weights, 0, 1/total, weights, nil, nil)
	return top + width*math.Log(total), weights
}

// Towards returns the gradient that a limit on one side must hold for: 1 for a maximum, and -1 for a minimum. They differ only for a design in several cases.
func (g Gradient) Towards(side float64) Gradient {
	if side < 0 && g.least != nil {
		return *g.least
	}
	return g
}
