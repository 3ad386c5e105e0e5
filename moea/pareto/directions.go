package pareto

import "math"

// Lattice returns the directions of Das and Dennis (1998): every point of m
// non-negative multiples of 1/divisions that sum to 1. It returns nil unless
// both m and divisions are positive.
func Lattice(m, divisions int) [][]float64 {
	if m < 1 || divisions < 1 {
		return nil
	}
	count := int(latticeSize(m, divisions))
	directions, values := make([][]float64, 0, count), make([]float64, 0, count*m)
	current := make([]float64, m)
	var share func(axis, left int)
	share = func(axis, left int) {
		if axis == m-1 {
			current[axis] = float64(left) / float64(divisions)
			values = append(values, current...)
			directions = append(directions, values[len(values)-m:len(values):len(values)])
			return
		}
		for parts := 0; parts <= left; parts++ {
			current[axis] = float64(parts) / float64(divisions)
			share(axis+1, left-parts)
		}
	}
	share(0, divisions)
	return directions
}

// twoLayer returns a lattice with outer divisions, then one with inner divisions
// shrunk halfway to the centre (Deb and Jain, 2014). An inner of 0 adds no layer.
func twoLayer(m, outer, inner int) [][]float64 {
	layer := Lattice(m, inner)
	for _, w := range layer {
		for i := range w {
			w[i] = w[i]/2 + 1/float64(2*m)
		}
	}
	return append(Lattice(m, outer), layer...)
}

// Directions returns at most limit directions, or the m axes if limit is below m.
// They are the finest lattice that fits and, if that has no interior point, the
// finest inner layer that fits beside it.
func Directions(m, limit int) [][]float64 {
	if m < 2 {
		return Lattice(m, 1)
	}
	outer, inner := max(finest(m, float64(limit)), 1), 0
	if outer < m {
		inner = finest(m, float64(limit)-latticeSize(m, outer))
	}
	return twoLayer(m, outer, inner)
}

// finest returns the most divisions whose lattice has at most limit points.
func finest(m int, limit float64) int {
	divisions := 0
	for latticeSize(m, divisions+1) <= limit {
		divisions++
	}
	return divisions
}

// latticeSize is the binomial coefficient C(divisions+m-1, m-1), as a float so that it cannot wrap.
func latticeSize(m, divisions int) float64 {
	size := 1.0
	for i := 1; i < m; i++ {
		size = math.Round(size * float64(divisions+i) / float64(i))
	}
	return size
}
