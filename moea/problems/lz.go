package problems

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// An lz is one of the problems f1 to f9 of Tan (2024, table 7.2), after Li and Zhang
// (2009). The first m-1 variables choose a place on the front, and the best value of every
// other winds with them. Variable j, counted from 1, is charged to objective (j-1) mod m.
type lz struct {
	objectives int
	bounds     [2]float64 // of the distance variables
	// best returns the best value of variable j of d.
	best func(position []float64, j, d int) float64
	// cost returns what an objective pays for the misses v of its variables, numbered j.
	cost  func(v, j []float64) float64
	shape func(position []float64) []float64
}

func lzFamily() []builder {
	unit, signed := [2]float64{0, 1}, [2]float64{-1, 1}
	convex := func(x []float64) []float64 { return []float64{x[0], 1 - math.Sqrt(x[0])} }
	concave := func(x []float64) []float64 { return []float64{x[0], 1 - square(x[0])} }
	round := func(x []float64) []float64 { return spherical(x, 0) }
	return []builder{
		{"lz1", lz{2, unit, steepSet, squaredCost, convex}.build},
		{"lz2", lz{2, signed, sineSet(4), squaredCost, convex}.build},
		{"lz3", lz{2, signed, helixSet, squaredCost, convex}.build},
		{"lz4", lz{2, signed, wideningSet, squaredCost, convex}.build},
		{"lz5", lz{2, signed, ripplingSet, squaredCost, convex}.build},
		{"lz6", lz{3, [2]float64{-2, 2}, sheetSet, squaredCost, round}.build},
		{"lz7", lz{2, unit, steepSet, rastriginCost, convex}.build},
		{"lz8", lz{2, unit, steepSet, griewankCost, convex}.build},
		{"lz9", lz{2, signed, sineSet(5), squaredCost, concave}.build},
	}
}

func (p lz) build(size Size) (Benchmark, error) {
	m, d := p.objectives, cmp.Or(size.Variables, 10)
	if err := cmp.Or(fixed("objectives", size.Objectives, m), size.withoutPosition()); err != nil {
		return Benchmark{}, err
	}
	if d < 2*m-1 {
		return Benchmark{}, fmt.Errorf("variables is %d; give at least %d", d, 2*m-1)
	}
	bounds := slices.Concat(slices.Repeat([][2]float64{{0, 1}}, m-1), slices.Repeat([][2]float64{p.bounds}, d-m+1))
	set := func(places [][]float64) [][]float64 {
		for i := range places {
			for j := m; j <= d; j++ {
				places[i] = append(places[i], p.best(places[i], j, d))
			}
		}
		return places
	}
	return Benchmark{Problem: define(bounds, m, 0), values: p.values, front: p.front, set: set}, nil
}

func (p lz) values(x []float64) (f, constraints []float64) {
	m := p.objectives
	misses, numbers := make([][]float64, m), make([][]float64, m)
	for j := m; j <= len(x); j++ {
		i := (j - 1) % m
		misses[i], numbers[i] = append(misses[i], x[j-1]-p.best(x, j, len(x))), append(numbers[i], float64(j))
	}
	f = p.shape(x[:m-1])
	for i := range f {
		f[i] += 20 * p.cost(misses[i], numbers[i])
	}
	return f, nil
}

func (p lz) front(n int) [][]float64 {
	if p.objectives > 2 {
		return sphere(p.objectives, n)
	}
	var points [][]float64
	for _, t := range evenly(n, 0, 1) {
		points = append(points, p.shape([]float64{t}))
	}
	return points
}

// phase returns the angle of variable j of d, on a set that makes halfTurns as x goes from 0 to 1.
func phase(halfTurns, x float64, j, d int) float64 {
	return math.Pi * (halfTurns*x + float64(j)/float64(d))
}

// alternate returns the cosine for an odd j and the sine for an even one.
func alternate(angle float64, j int) float64 {
	if j%2 == 1 {
		return math.Cos(angle)
	}
	return math.Sin(angle)
}

func steepSet(x []float64, j, d int) float64 {
	return math.Pow(x[0], 50*(1+3*float64(j-2)/float64(d-2)))
}

func sineSet(halfTurns float64) func(x []float64, j, d int) float64 {
	return func(x []float64, j, d int) float64 { return math.Sin(phase(halfTurns, x[0], j, d)) }
}

func helixSet(x []float64, j, d int) float64 { return alternate(phase(4, x[0], j, d), j) }

// wideningSet is Li and Zhang's form, which the thesis's results fit better than its printed one.
func wideningSet(x []float64, j, d int) float64 {
	angle := phase(6, x[0], j, d)
	if j%2 == 1 {
		angle /= 3
	}
	return 0.8 * x[0] * alternate(angle, j)
}

func ripplingSet(x []float64, j, d int) float64 {
	return (0.3*square(x[0])*math.Cos(phase(6, x[0], 4*j, d)) + 0.6*x[0]) * alternate(phase(2, x[0], j, d), j)
}

func sheetSet(x []float64, j, d int) float64 { return 2 * x[1] * math.Sin(phase(4, x[0], j, d)) }

func squaredCost(misses, _ []float64) (cost float64) {
	for _, v := range misses {
		cost += v * v
	}
	return cost
}

func rastriginCost(misses, _ []float64) (cost float64) {
	for _, v := range misses {
		cost += 4*v*v - math.Cos(8*math.Pi*v) + 1
	}
	return cost
}

func griewankCost(misses, numbers []float64) float64 {
	product := 1.0
	for k, v := range misses {
		product *= math.Cos(20 * math.Pi * v / math.Sqrt(numbers[k]))
	}
	return 4*squaredCost(misses, nil) - 2*product + 2
}
