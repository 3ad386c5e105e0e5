package linalg

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func randomVector(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

// border surrounds test matrices. It ruins any result that reads it and, unlike
// a NaN, changes when it is scaled or overwritten.
const border = 1e200

// framed returns a random view with an odd offset and stride, and a function
// that fails the test if anything around the view has changed.
func framed(t *testing.T, rng *rand.Rand, rows, cols int) (view Matrix, checkFrame func()) {
	left := rng.IntN(4)
	whole := New(rows+2, left+cols+rng.IntN(4))
	for i := range whole.Data {
		whole.Data[i] = border
	}
	view = whole.Slice(1, rows+1, left, left+cols)
	for i := range rows {
		copy(view.Row(i), randomVector(rng, cols))
	}
	return view, func() {
		t.Helper()
		for p, v := range whole.Data {
			i, j := p/whole.Cols-1, p%whole.Cols-left
			if (i < 0 || i >= rows || j < 0 || j >= cols) && v != border {
				t.Fatalf("wrote (%d, %d) outside a %d×%d matrix", i, j, rows, cols)
			}
		}
	}
}

func randomView(t *testing.T, rng *rand.Rand, rows, cols int) Matrix {
	view, _ := framed(t, rng, rows, cols)
	return view
}

// spoilWorkspace fills the next workspace with NaN, to expose reads of stale values.
func spoilWorkspace() {
	w := borrow(1)
	for i := range w.data[:min(len(w.data), 1<<13)] {
		w.data[i] = math.NaN()
	}
	w.release()
}

func dense(m Matrix) *mat.Dense {
	var d mat.Dense
	d.SetRawMatrix(blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data})
	return &d
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func checkMatrix(t *testing.T, name string, got Matrix, want mat.Matrix, tolerance float64) {
	t.Helper()
	for i := range got.Rows {
		for j, v := range got.Row(i) {
			if !near(v, want.At(i, j), tolerance) {
				t.Fatalf("%s, %d×%d: (%d, %d) = %v, want %v", name, got.Rows, got.Cols, i, j, v, want.At(i, j))
			}
		}
	}
}

func TestViewsShareAndCopiesDoNot(t *testing.T) {
	source := [][]float64{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}
	m := FromRows(source)
	view := m.Slice(1, 3, 0, 2)
	clone := view.Clone()
	view.Set(1, 1, -1)
	view.ToRows()[0][0] = -2
	if want := [][]float64{{1, 2, 3}, {-2, 5, 6}, {7, -1, 9}}; !reflect.DeepEqual(m.ToRows(), want) {
		t.Errorf("matrix = %v, want %v", m.ToRows(), want)
	}
	if !slices.Equal(clone.Data, []float64{4, 5, 7, 8}) || source[2][1] != 8 {
		t.Errorf("copies changed: %v and %v", clone.Data, source)
	}
	if got := cap(view.Row(0)); got != 2 {
		t.Errorf("row capacity = %d, want 2", got)
	}
}

func TestResizeReusesStorage(t *testing.T) {
	m := New(4, 6)
	first := &m.Data[0]
	m.Resize(2, 3)
	m.Resize(3, 8)
	if &m.Data[0] != first || m.Rows != 3 || m.Cols != 8 || m.Stride != 8 {
		t.Errorf("got %+v, want 3×8 in the same storage", m)
	}
	if m.Resize(5, 5); len(m.Data) != 25 {
		t.Errorf("grew to %d elements, want 25", len(m.Data))
	}
}

func TestTranspose(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for rows := range 14 {
			for cols := range 14 {
				m := randomView(t, rng, rows, cols)
				checkMatrix(t, "T", m.T(), dense(m).T(), 0)
			}
		}
	})
}

func TestMisusePanics(t *testing.T) {
	square, wide := New(2, 2), New(2, 3)
	two, three := make([]float64, 2), make([]float64, 3)
	short := Matrix{Rows: 2, Cols: 2, Stride: 2, Data: three}
	calls := map[string]func(){
		"New":                 func() { New(-1, -1) },
		"FromRows":            func() { FromRows([][]float64{two, three}) },
		"Row":                 func() { wide.Row(2) },
		"At":                  func() { wide.Slice(0, 2, 0, 2).At(0, 2) },
		"Slice":               func() { wide.Slice(0, 1, 0, 4) },
		"Mul":                 func() { Mul(square, wide, square) },
		"MulT":                func() { MulT(square, wide, square) },
		"TMul":                func() { TMul(square, wide, square) },
		"MulVec":              func() { MulVec(two, wide, two) },
		"SqDists":             func() { SqDists(square, wide, square) },
		"RowNormsLower":       func() { RowNormsLower(two, wide, square) },
		"Cholesky":            func() { Cholesky(wide) },
		"SolveCholesky":       func() { SolveCholesky(square, three) },
		"InvertLower":         func() { InvertLower(wide, square) },
		"InverseFromCholesky": func() { InverseFromCholesky(new(Strips), wide) },
		"Dot":                 func() { Dot(two, three) },
		"Axpy":                func() { Axpy(1, two, three) },
		"SqDist":              func() { SqDist(two, three) },
		"Exp":                 func() { Exp(three, two) },
		"Matern52":            func() { Matern52(two, three, two) },
		"AddMatern32":         func() { AddMatern32(three, two, 0, 1, 1) },
		"short output":        func() { Mul(short, square, square) },
		"short left":          func() { Mul(New(2, 2), short, square) },
		"short right":         func() { Mul(New(2, 2), square, short) },
	}
	onEachPath(t, func(t *testing.T) {
		for name, call := range calls {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%s did not panic", name)
					}
				}()
				call()
			}()
		}
	})
}
