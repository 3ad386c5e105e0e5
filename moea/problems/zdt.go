package problems

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// A zdt is a problem of Zitzler, Deb and Thiele (2000): f1 depends on x1 alone,
// and f2 = g h(f1, g), where g is 1 when the other variables are 0.
type zdt struct {
	variables int
	bounds    [2]float64              // of x2 onwards
	f1        func(x float64) float64 // nil means x1 itself
	leastF1   float64
	g         func(distance []float64) float64
	h         func(f1, g float64) float64
	positions func() func(u float64) float64 // as in dtlz
}

func zdtFamily() []builder {
	unit := [2]float64{0, 1}
	convex := func(f1, g float64) float64 { return 1 - math.Sqrt(f1/g) }
	concave := func(f1, g float64) float64 { return 1 - square(f1/g) }
	broken := func(f1, g float64) float64 { return convex(f1, g) - f1/g*math.Sin(10*math.Pi*f1) }
	rastrigin := func(distance []float64) float64 {
		g := 1.0
		for _, x := range distance {
			g += 10 + x*x - 10*math.Cos(4*math.Pi*x)
		}
		return g
	}
	uneven := func(x float64) float64 { return 1 - math.Exp(-4*x)*math.Pow(math.Sin(6*math.Pi*x), 6) }
	valley := math.Atan(9*math.Pi) / (6 * math.Pi) // where the derivative first vanishes
	unevenLeast := uneven(valley)
	// The slope into that valley reaches the whole front. This spaces f1 evenly along it.
	slope := func() func(float64) float64 {
		xs := evenly(descentSteps, 0, valley)
		return func(u float64) float64 {
			return xs[sort.Search(len(xs)-1, func(i int) bool { return uneven(xs[i]) <= 1-u*(1-unevenLeast) })]
		}
	}
	fourthRoot := func(distance []float64) float64 { return 1 + 9*math.Pow(mean(distance), 0.25) }
	pieces := func() func(float64) float64 { return onDescents(func(t float64) float64 { return broken(t, 1) }) }
	return []builder{
		{"zdt1", zdt{variables: 30, bounds: unit, g: linearDistance, h: convex}.build},
		{"zdt2", zdt{variables: 30, bounds: unit, g: linearDistance, h: concave}.build},
		{"zdt3", zdt{variables: 30, bounds: unit, g: linearDistance, h: broken, positions: pieces}.build},
		{"zdt4", zdt{variables: 10, bounds: [2]float64{-5, 5}, g: rastrigin, h: convex}.build},
		{"zdt6", zdt{variables: 10, bounds: unit, f1: uneven, leastF1: unevenLeast, g: fourthRoot, h: concave, positions: slope}.build},
	}
}

func (z zdt) build(size Size) (Benchmark, error) {
	if err := cmp.Or(fixed("objectives", size.Objectives, 2), size.withoutPosition()); err != nil {
		return Benchmark{}, err
	}
	bounds := slices.Repeat([][2]float64{z.bounds}, cmp.Or(size.Variables, z.variables))
	bounds[0] = [2]float64{0, 1}
	set := func(places [][]float64) [][]float64 { return complete(places, z.positions, len(bounds), 0) }
	return Benchmark{Problem: define(bounds, 2, 0), values: z.values, front: z.front, set: set, distance: len(bounds) - 1}, nil
}

func (z zdt) values(x []float64) (f, constraints []float64) {
	f1, g := x[0], z.g(x[1:])
	if z.f1 != nil {
		f1 = z.f1(f1)
	}
	return []float64{f1, g * z.h(f1, g)}, nil
}

func (z zdt) front(n int) [][]float64 {
	f1s := evenly(n, z.leastF1, 1)
	steps := max(descentSteps, 8*n)
	if pieces := descents(steps, func(t float64) float64 { return z.h(t, 1) }); len(pieces) <= steps {
		for i, u := range f1s {
			f1s[i] = along(pieces, u)
		}
	}
	points := make([][]float64, n)
	for i, f1 := range f1s {
		points[i] = []float64{f1, z.h(f1, 1)}
	}
	return points
}

func linearDistance(distance []float64) float64 { return 1 + 9*mean(distance) }

func mean(x []float64) float64 { return floats.Sum(x) / float64(len(x)) }
