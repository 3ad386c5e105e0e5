package problems

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A dtlz is a problem of Deb, Thiele, Laumanns and Zitzler (2005). Its first m-1
// variables choose a position on the front, and the rest a distance g from it.
type dtlz struct {
	distance   int     // the customary number of distance variables
	optimum    float64 // their best value
	g          func(distance []float64) float64
	objectives func(position []float64, g float64) []float64
	front      func(m, n int) [][]float64
	// positions returns the map from [0, 1] onto a position variable's Pareto values. Nil means all are.
	positions func() func(u float64) float64
}

func dtlzFamily() []builder {
	crowded := func(position []float64, g float64) []float64 {
		return spherical(apply(slices.Clone(position), func(x float64) float64 { return math.Pow(x, 100) }), g)
	}
	uncrowded := func() func(float64) float64 { return func(u float64) float64 { return math.Pow(u, 0.01) } }
	patched := func() func(float64) float64 { return onDescents(func(t float64) float64 { return -ripple(t) }) }
	return []builder{
		{"dtlz1", dtlz{5, 0.5, ruggedDistance, flat, halfPlane, nil}.build},
		{"dtlz2", dtlz2().build},
		{"dtlz3", dtlz{10, 0.5, ruggedDistance, spherical, sphere, nil}.build},
		{"dtlz4", dtlz{10, 0.5, squaredDistance, crowded, sphere, uncrowded}.build},
		{"dtlz5", dtlz{10, 0.5, squaredDistance, narrowing, arc, nil}.build},
		{"dtlz6", dtlz{10, 0, rootDistance, narrowing, arc, nil}.build},
		{"dtlz7", dtlz{20, 0, linearDistance, patches, patchesFront, patched}.build},
	}
}

func dtlz2() dtlz { return dtlz{10, 0.5, squaredDistance, spherical, sphere, nil} }

func (d dtlz) build(size Size) (Benchmark, error) {
	if err := size.withoutPosition(); err != nil {
		return Benchmark{}, err
	}
	m := cmp.Or(size.Objectives, 3)
	variables := cmp.Or(size.Variables, m-1+d.distance)
	if variables < m {
		return Benchmark{}, fmt.Errorf("variables is %d; with %d objectives give at least %d", variables, m, m)
	}
	return Benchmark{
		Problem:  define(slices.Repeat([][2]float64{{0, 1}}, variables), m, 0),
		values:   func(x []float64) (f, g []float64) { return d.objectives(x[:m-1], d.g(x[m-1:])), nil },
		front:    func(n int) [][]float64 { return d.front(m, n) },
		set:      func(places [][]float64) [][]float64 { return complete(places, d.positions, variables, d.optimum) },
		distance: variables - m + 1,
		optimum:  d.optimum,
	}, nil
}

func squaredDistance(distance []float64) (g float64) {
	for _, x := range distance {
		g += square(x - 0.5)
	}
	return g
}

func ruggedDistance(distance []float64) (g float64) {
	for _, x := range distance {
		g += 100 * (1 + square(x-0.5) - math.Cos(20*math.Pi*(x-0.5)))
	}
	return g
}

func rootDistance(distance []float64) (g float64) {
	for _, x := range distance {
		g += math.Pow(x, 0.1)
	}
	return g
}

func flat(position []float64, g float64) []float64 { return curve(straight).surface(position, (1+g)/2) }

func halfPlane(m, n int) [][]float64 { return plane(m, n, 0.5) }

func spherical(position []float64, g float64) []float64 {
	return curve(cosineSine).surface(position, 1+g)
}

// narrowing draws every angle but the first towards 45 degrees as g falls to 0.
func narrowing(position []float64, g float64) []float64 {
	angles := slices.Clone(position)
	apply(angles[1:], func(x float64) float64 { return (0.5 + g*x) / (1 + g) })
	return spherical(angles, g)
}

// arc is the front of DTLZ5 and DTLZ6. From four objectives on, points with g > 0
// are non-dominated too (Ishibuchi, Masuda and Nojima, 2016), and it has no formula.
func arc(m, n int) [][]float64 {
	if m > 3 {
		return nil
	}
	var points [][]float64
	for _, t := range evenly(n, 0, 1) {
		points = append(points, narrowing([]float64{t, 0}[:m-1], 0))
	}
	return points
}

// ripple is what one position variable takes off DTLZ7's last objective.
func ripple(x float64) float64 { return x * (1 + math.Sin(3*math.Pi*x)) }

func patches(position []float64, g float64) []float64 {
	last := (1 + g) * float64(len(position)+1)
	for _, x := range position {
		last -= ripple(x)
	}
	return append(slices.Clone(position), last)
}

// patchesFront uses that DTLZ7's last objective is a sum, so that a point is on
// the front just when each coordinate is on the front of two objectives.
func patchesFront(m, n int) [][]float64 {
	pieces := descents(max(descentSteps, 8*n), func(t float64) float64 { return -ripple(t) })
	// Steps by the powers of this root fill a cube evenly, as the golden ratio does a line.
	root := 2.0
	for range 60 {
		root = math.Pow(1+root, 1/float64(max(m-1, 2)))
	}
	points, position := make([][]float64, n), make([]float64, m-1)
	for i, u := range evenly(n, 0, 1) {
		for j := range position {
			position[j] = along(pieces, u)
			_, u = math.Modf(float64(i) / math.Pow(root, float64(j+1)))
		}
		points[i] = patches(position, 1)
	}
	return points
}

// apply replaces each value by its image, and returns the same slice.
func apply(values []float64, image func(float64) float64) []float64 {
	for i, v := range values {
		values[i] = image(v)
	}
	return values
}
