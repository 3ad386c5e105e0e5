package linalg

import (
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// productShapes lists rows, columns and terms: every edge of a tile, empty
// operands, and sizes on both sides of each block.
func productShapes() [][3]int {
	shapes := [][3]int{{64, 24, 256}, {65, 25, 257}, {131, 14, 30}, {3, 7, 530}, {70, 101, 2}, {67, 53, 70}}
	for rows := range 10 {
		for cols := range 27 {
			shapes = append(shapes, [3]int{rows, cols, (rows + 3*cols) % 11})
		}
	}
	return shapes
}

func TestProductsMatchGonum(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, shape := range productShapes() {
			m, n, k := shape[0], shape[1], shape[2]
			check := func(name string, f func(c, a, b Matrix), a, b Matrix, left, right mat.Matrix) {
				c, checkFrame := framed(t, rng, m, n)
				spoilWorkspace()
				f(c, a, b)
				checkFrame()
				want := dense(New(m, n))
				if m*n*k > 0 {
					want.Mul(left, right)
				}
				checkMatrix(t, name, c, want, 1e-12)
			}
			a, at := randomView(t, rng, m, k), randomView(t, rng, k, m)
			b, bt := randomView(t, rng, k, n), randomView(t, rng, n, k)
			check("Mul", Mul, a, b, dense(a), dense(b))
			check("MulT", MulT, a, bt, dense(a), dense(bt).T())
			check("TMul", TMul, at, b, dense(at).T(), dense(b))

			x, got := randomVector(rng, k), randomVector(rng, m)
			MulVec(got, a, x)
			for i, v := range got {
				if want := floats.Dot(a.Row(i), x); !near(v, want, 1e-12) {
					t.Fatalf("MulVec %v: row %d = %v, want %v", shape, i, v, want)
				}
			}
		}
	})
}

func TestSqDistsMatchGonum(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, shape := range productShapes() {
			a, b := randomView(t, rng, shape[0], shape[2]), randomView(t, rng, shape[1], shape[2])
			got, checkFrame := framed(t, rng, a.Rows, b.Rows)
			SqDists(got, a, b)
			checkFrame()
			want := New(a.Rows, b.Rows)
			for i := range a.Rows {
				for j := range b.Rows {
					want.Set(i, j, math.Pow(floats.Distance(a.Row(i), b.Row(j), 2), 2))
				}
			}
			checkMatrix(t, "SqDists", got, dense(want), 1e-13)
		}
	})
}

func TestSqDistsAreExactFarFromTheOrigin(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		points, got := FromRows([][]float64{{1e9, 0.1}, {1e9 + 0.5, 0.1}}), New(2, 2)
		SqDists(got, points, points)
		if want := []float64{0, 0.25, 0.25, 0}; !slices.Equal(got.Data, want) {
			t.Errorf("got %v, want %v", got.Data, want)
		}
	})
}

func TestRowsSplitBetweenGoroutinesGiveIdenticalBits(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, terms := range []int{3, 38, 261} {
			a, b := randomView(t, rng, 79, terms), randomView(t, rng, 17, terms)
			bt, linv := b.T(), randomView(t, rng, terms, terms)
			for name, f := range map[string]func(c, a Matrix){
				"Mul":     func(c, a Matrix) { Mul(c, a, bt) },
				"MulT":    func(c, a Matrix) { MulT(c, a, b) },
				"SqDists": func(c, a Matrix) { SqDists(c, a, b) },
				"RowNormsLower": func(c, a Matrix) {
					norms := make([]float64, a.Rows)
					RowNormsLower(norms, a, linv)
					for i, v := range norms {
						c.Set(i, 0, v)
					}
				},
			} {
				whole, parts := New(a.Rows, b.Rows), New(a.Rows, b.Rows)
				f(whole, a)
				var group sync.WaitGroup
				cuts := []int{0, 1, 3, 6, 13, a.Rows}
				for i, end := range cuts[1:] {
					group.Go(func() { f(parts.Slice(cuts[i], end, 0, b.Rows), a.Slice(cuts[i], end, 0, terms)) })
				}
				group.Wait()
				if !slices.Equal(whole.Data, parts.Data) {
					t.Errorf("%s with %d terms depends on the split", name, terms)
				}
			}
		}
	})
}
