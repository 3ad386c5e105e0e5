package moea

import (
	"cmp"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea/record"
)

// A Log says whether an objective is measured by ratios.
type Log int8

// The settings of Log.
const (
	// AutoLog goes by ratios if the values have one sign and span many decades.
	AutoLog Log = iota
	AlwaysLog
	NeverLog
)

const (
	// An output spans many decades if, in a sample that no search has steered, its logarithm has at least
	// the deviation manyDecades. The ninth decile is then about 30 times the first.
	manyDecades = 1.33
	// upperShare of that must show in the upper half alone.
	upperShare = 0.75
	// leastSample is the fewest values that have a deviation worth the name, and fairSample as many as make it sure.
	leastSample, fairSample = 6, 27
	// mostSample bounds the values that are sorted.
	mostSample = 1000
)

// Output returns an objective or, counting on from those, a constraint value.
func (p *Point) Output(i int) float64 {
	if i < len(p.F) {
		return p.F[i]
	}
	return p.G[i-len(p.F)]
}

// Knee returns the size from which an output of some points is measured by ratios, or 0 if it is not.
func Knee(points []*Point, output int, log Log) float64 {
	least := math.Inf(1)
	positive := 0
	negative := 0
	for _, p := range points {
		if v := p.Output(output); v > 0 {
			least = min(least, v)
			positive++
		} else if v < 0 {
			least = min(least, -v)
			negative++
		}
	}
	switch oneSign := max(positive, negative) == len(points); {
	case log == NeverLog || positive+negative == 0:
		return 0
	case oneSign && (log == AlwaysLog || spansDecades(points, output, least)):
		return least * 1e-6 // so far below every value that the scale is a logarithm
	case log == AlwaysLog:
		return least
	}
	return 0
}

// Unsteered returns the points that no search has chosen, which show an output's usual values. If those are too few, it returns all.
func Unsteered(points []*Point) []*Point {
	sample := lists.Keep(points, func(p *Point) bool {
		return p.Origin == record.Initial || p.Origin == record.Imported || p.Origin == record.Start || p.Origin == record.Random
	})
	if len(sample) < leastSample {
		return points
	}
	return sample
}

// besideCrowd leaves out of a sample the near-copies of the design with an output's least size. Whatever
// their origin says, a search has converged there, as in the table of another optimiser.
func besideCrowd(sample []*Point, output int) []*Point {
	const reach, fewest = 0.01, 2
	centre := slices.MinFunc(sample, func(p, q *Point) int { return cmp.Compare(math.Abs(p.Output(output)), math.Abs(q.Output(output))) })
	near := func(p *Point) bool { return linalg.Dist(p.U, centre.U) <= reach }
	crowd := lists.Keep(sample, func(p *Point) bool { return near(p) && !slices.Equal(p.U, centre.U) })
	if len(crowd) < fewest || len(sample)-len(crowd) <= leastSample {
		return sample
	}
	return slices.DeleteFunc(slices.Clone(sample), near)
}

// spansDecades reports whether ratios suit an output of one sign, whose least size is given.
func spansDecades(points []*Point, output int, least float64) bool {
	sample := besideCrowd(Unsteered(points), output)
	if len(sample) < leastSample {
		return false
	}
	logs := sortedLogs(lists.Evenly(sample, mostSample), output)
	median := (logs[len(logs)/2] + logs[(len(logs)-1)/2]) / 2
	whole, upper := deviations(logs, median)
	// An output that can reach zero has its decades at the low end alone, and falls far below its usual values. Those are of no interest.
	if median-math.Log(least) > 8*whole {
		return false
	}
	// Results far above the usual ones leave no doubt, however the search came by them.
	far := math.Exp(median + 2.5*manyDecades)
	if above := lists.Keep(points, func(p *Point) bool { return math.Abs(p.Output(output)) > far }); len(above) >= 3 {
		return true
	}
	if whole < upperShare*manyDecades {
		return false
	}
	if early := points[:min(len(points), fairSample)]; len(sample) < len(early) {
		// A small sample leaves it in doubt, and a search's first steps are hardly steered.
		more, higher := deviations(sortedLogs(early, output), median)
		whole, upper = max(whole, more), max(upper, higher)
	}
	return whole >= manyDecades && upper >= upperShare*manyDecades
}

func sortedLogs(points []*Point, output int) []float64 {
	logs := lists.Map(points, func(p *Point) float64 { return math.Log(math.Abs(p.Output(output))) })
	slices.Sort(logs)
	return logs
}

// deviations returns the root mean square distance of some sorted values from a centre: of them all, and of those above it.
func deviations(values []float64, centre float64) (whole, upper float64) {
	of := func(values []float64) (squares float64) {
		for _, v := range values {
			squares += (v - centre) * (v - centre)
		}
		return math.Sqrt(squares / float64(max(len(values), 1)))
	}
	above, _ := slices.BinarySearch(values, centre)
	return of(values), of(values[above:])
}
