package problems

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/moea/pareto"
)

// wfgDistance is the customary number of distance variables.
const wfgDistance = 20

// A wfg is a problem of Huband, Hingston, Barone and While (2006). Its variables,
// scaled to [0, 1], are transformed and then reduced group by group to m-1
// positions and one distance.
type wfg struct {
	// transform may change y, whose first k values are positions, and returns what is to be reduced.
	transform func(y []float64, k int) []float64
	// reduce sums up a group that starts at the given index.
	reduce func(group []float64, start int) float64
	shape  func(position []float64) []float64
	front  func(m, n int) [][]float64 // before objective i is stretched by 2i
	// paired marks distance variables that go in twos, and degenerate a front that narrows to a line.
	paired, degenerate bool
}

func wfgFamily() []builder {
	concave := func(transform func([]float64, int) []float64, reduce func([]float64, int) float64) wfg {
		sineCosine := curve(func(t float64) (float64, float64) { return math.Sincos(t * math.Pi / 2) })
		shape := func(position []float64) []float64 { return sineCosine.surface(position, 1) }
		return wfg{transform: transform, reduce: reduce, shape: shape, front: sphere}
	}
	mixed := convex(func(t float64) float64 { return 1 - t + math.Sin(10*math.Pi*t)/(10*math.Pi) })
	disconnected := convex(func(t float64) float64 { return 1 - t*square(math.Cos(5*math.Pi*t)) })
	linear := func(position []float64) []float64 { return curve(straight).surface(position, 1) }
	// From three objectives on, WFG3's front is more than its intended line
	// (Ishibuchi, Masuda and Nojima, 2016), and has no formula.
	line := func(m, n int) [][]float64 {
		if m > 2 {
			return nil
		}
		return plane(m, n, 1)
	}
	return []builder{
		{"wfg1", wfg{transform: wfg1, reduce: weightedMean, shape: mixed.shape, front: mixed.front}.build},
		{"wfg2", wfg{transform: wfg2, reduce: plainMean, shape: disconnected.shape, front: disconnected.front, paired: true}.build},
		{"wfg3", wfg{transform: wfg2, reduce: plainMean, shape: linear, front: line, paired: true, degenerate: true}.build},
		{"wfg4", concave(wfg4, plainMean).build},
		{"wfg5", concave(wfg5, plainMean).build},
		{"wfg6", concave(wfg6, nonSeparable).build},
		{"wfg7", concave(wfg7, plainMean).build},
		{"wfg8", concave(wfg8, plainMean).build},
		{"wfg9", concave(wfg9, nonSeparable).build},
	}
}

func (w wfg) build(size Size) (Benchmark, error) {
	m := cmp.Or(size.Objectives, 3)
	k := cmp.Or(size.Position, max(2*(m-1), 4))
	variables := cmp.Or(size.Variables, k+wfgDistance)
	switch {
	case k%(m-1) != 0:
		return Benchmark{}, fmt.Errorf("position is %d; with %d objectives give a multiple of %d", k, m, m-1)
	case variables <= k:
		return Benchmark{}, fmt.Errorf("variables is %d, which leaves none beside the %d position variables; give at least %d, or a smaller position", variables, k, k+2)
	case w.paired && (variables-k)%2 != 0:
		return Benchmark{}, fmt.Errorf("variables is %d, but those beside the %d position variables must form pairs; give %d", variables, k, variables+1)
	}
	bounds := make([][2]float64, variables)
	for i := range bounds {
		bounds[i][1] = wfgScale(i)
	}
	return Benchmark{
		Problem: define(bounds, m, 0),
		values:  func(x []float64) (f, g []float64) { return w.objectives(x, m, k), nil },
		front: func(n int) [][]float64 {
			points := w.front(m, n)
			for _, p := range points {
				stretch(p, 0)
			}
			return points
		},
	}, nil
}

// wfgScale is both the range of variable i and the extent of the front in objective i.
func wfgScale(i int) float64 { return float64(2 * (i + 1)) }

func stretch(shape []float64, distance float64) []float64 {
	for i, h := range shape {
		shape[i] = distance + wfgScale(i)*h
	}
	return shape
}

func (w wfg) objectives(x []float64, m, k int) []float64 {
	y := make([]float64, len(x))
	for i := range y {
		y[i] = x[i] / wfgScale(i)
	}
	y = w.transform(y, k)
	distance, position, width := w.reduce(y[k:], k), make([]float64, m-1), k/(m-1)
	for i := range position {
		position[i] = w.reduce(y[i*width:][:width], i*width)
		if w.degenerate && i > 0 {
			position[i] = distance*(position[i]-0.5) + 0.5
		}
	}
	return stretch(w.shape(position), distance)
}

// A convex is the convex shape with this function of the first position as its last objective.
type convex func(t float64) float64

func bowl(t float64) (first, second float64) {
	cos, sin := cosineSine(t)
	return 1 - cos, 1 - sin
}

func (last convex) shape(position []float64) []float64 {
	h := curve(bowl).surface(position, 1)
	h[len(position)] = last(position[0])
	return h
}

func (last convex) front(m, n int) [][]float64 {
	steps := max(descentSteps, 64*n)
	grid, pieces := evenly(steps+1, 0, 1), descents(steps, last)
	if m == 2 {
		var points [][]float64
		for _, u := range evenly(8*n, 0, 1) {
			points = append(points, last.shape([]float64{along(pieces, u)}))
		}
		return spread(points, n)
	}
	// Even positions would crowd a few corners of a surface, so follow even directions.
	return thinned(n, func(count int) [][]float64 {
		var points [][]float64
		for _, direction := range pareto.Directions(m, count) {
			if position, ok := last.toward(direction, grid, pieces); ok {
				points = append(points, last.shape(position))
			}
		}
		return points
	})
}

// toward returns the position at which a direction meets the front, or false if it
// passes through a gap. The first coordinate is one of pieces, and the rest are on grid.
func (last convex) toward(direction, grid, pieces []float64) (position []float64, ok bool) {
	const narrowestGap = 0.01
	m := len(direction)
	position = make([]float64, m-1)
	// Working outwards, each coordinate sets the ratio of one more objective to
	// those before it, whose sum so far is reach.
	reach := 1.0
	for j := 1; j < m; j++ {
		places, split := grid, bowl
		if j == m-1 {
			places, split = pieces, func(t float64) (first, second float64) {
				first, _ = bowl(t)
				return first, last(t)
			}
		}
		before := floats.Sum(direction[:j])
		i := sort.Search(len(places)-1, func(i int) bool {
			first, second := split(places[i])
			return second*before <= first*reach*direction[j]
		})
		if i > 0 && places[i]-places[i-1] > narrowestGap {
			return nil, false
		}
		first, second := split(places[i])
		position[m-1-j], reach = places[i], first*reach+second
	}
	return position, true
}
