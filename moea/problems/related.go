package problems

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A related problem is one of DTLZ1a to DTLZ3a (Tan, 2024, equations 5.8 to 5.10): a target,
// and three sources with the same front but fewer variables and another Pareto set.
type related struct {
	term       func(v float64) float64 // what a distance variable adds to g, at v from its optimum
	objectives func(position []float64, g float64) []float64
	front      func(m, n int) [][]float64
}

func relatedFamily() []builder {
	// The period is ten times that of DTLZ1 and DTLZ3, as in the thesis.
	rugged := func(v float64) float64 { return 100 * (1 + v*v - math.Cos(2*math.Pi*v)) }
	return []builder{
		{"dtlz1a", related{rugged, flat, halfPlane}.build},
		{"dtlz2a", related{square, spherical, sphere}.build},
		{"dtlz3a", related{rugged, spherical, sphere}.build},
	}
}

func (r related) build(size Size) (Benchmark, error) {
	m := cmp.Or(size.Objectives, 3)
	size.Variables = cmp.Or(size.Variables, max(12, m+2))
	g := func(distance []float64) (g float64) {
		for _, x := range distance {
			g += r.term(x - 0.5)
		}
		return g
	}
	b, err := dtlz{optimum: 0.5, g: g, objectives: r.objectives, front: r.front}.build(size)
	b.source = func(k int) Benchmark { return r.source(k, m, max(size.Variables-2, m)) }
	return b, err
}

func (r related) source(k, m, variables int) Benchmark {
	power := []float64{0.5, 0.75, 0.9}[k-1]
	best := make([]float64, variables-m+1)
	for j := range best {
		best[j] = float64(j+1) / float64(k*len(best))
	}
	raise := func(position []float64, power float64) []float64 {
		return apply(slices.Clone(position), func(x float64) float64 { return math.Pow(x, power) })
	}
	return Benchmark{
		Problem: define(slices.Repeat([][2]float64{{0, 1}}, variables), m, 0),
		values: func(x []float64) (f, constraints []float64) {
			g := 0.0
			for j, p := range best {
				g += r.term(x[m-1+j] - p)
			}
			return r.objectives(raise(x[:m-1], power), g), nil
		},
		front: func(n int) [][]float64 { return r.front(m, n) },
		set: func(places [][]float64) [][]float64 {
			for i, place := range places {
				places[i] = append(raise(place, 1/power), best...)
			}
			return places
		},
	}
}

// Source returns source task 1, 2 or 3 of dtlz1a, dtlz2a or dtlz3a, shifted or not. A
// source has the target's front and two variables fewer. The third is most like the target.
func (b Benchmark) Source(k int) (Benchmark, error) {
	if b.source == nil {
		return Benchmark{}, fmt.Errorf("problem %s has no source tasks; choose dtlz1a, dtlz2a or dtlz3a", b.Name)
	}
	if k < 1 || k > 3 {
		return Benchmark{}, fmt.Errorf("problem %s has no source task %d; choose 1, 2 or 3", b.Name, k)
	}
	source := b.source(k)
	source.Name = fmt.Sprintf("%s-source-%d", b.original(), k)
	return source, nil
}
