package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// covariance returns a squared-exponential kernel matrix of points on a line.
func covariance(rng *rand.Rand, n int, noise float64) Matrix {
	x, a := randomVector(rng, n), New(n, n)
	for i := range n {
		for j := range n {
			a.Set(i, j, math.Exp(-(x[i]-x[j])*(x[i]-x[j])))
		}
		a.Set(i, i, 1+noise)
	}
	return a
}

func spoilUpper(m Matrix) {
	for i := range m.Rows {
		for j := i + 1; j < m.Cols; j++ {
			m.Set(i, j, math.NaN())
		}
	}
}

func TestCholeskyFamilyMatchesGonum(t *testing.T) {
	orders := []int{47, 48, 49, 64, 101, 150}
	for n := 1; n < 39; n++ {
		orders = append(orders, n)
	}
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, n := range orders {
			a := covariance(rng, n, 0.1)
			var (
				reference      mat.Cholesky
				factor, linv   mat.TriDense
				inverse        mat.SymDense
				wantedSolution mat.VecDense
			)
			if !reference.Factorize(mat.NewSymDense(n, a.Data)) {
				t.Fatal("the test matrix is not positive definite")
			}
			reference.LTo(&factor)
			b := randomVector(rng, n)
			for _, err := range []error{linv.InverseTri(&factor), reference.InverseTo(&inverse), reference.SolveVecTo(&wantedSolution, mat.NewVecDense(n, b))} {
				if err != nil {
					t.Fatal(err)
				}
			}

			l, checkFrame := framed(t, rng, n, n)
			dense(l).Copy(dense(a))
			spoilUpper(l)
			spoilWorkspace()
			if !Cholesky(l) {
				t.Fatalf("order %d was refused", n)
			}
			checkFrame()
			checkMatrix(t, "Cholesky", l, &factor, 1e-12)

			spoilUpper(l)
			SolveCholesky(l, b)
			checkMatrix(t, "SolveCholesky", Matrix{n, 1, 1, b}, &wantedSolution, 1e-11)

			got, checkFrame := framed(t, rng, n, n)
			spoilWorkspace()
			InvertLower(got, l)
			checkFrame()
			checkMatrix(t, "InvertLower", got, &linv, 1e-11)
			inPlace := l.Clone()
			InvertLower(inPlace, inPlace)
			checkMatrix(t, "InvertLower in place", inPlace, dense(got), 0)

			var strips Strips
			spoilWorkspace()
			InverseFromCholesky(&strips, l)
			padded := New(n, WholePanels(n))
			dense(padded).Copy(&inverse)
			for j := 0; j < n; j += PanelWidth {
				checkMatrix(t, "InverseFromCholesky", Panel(strips.From(j)), dense(padded.Slice(j, n, j, j+PanelWidth)), 1e-11)
				got.SetStrip(j, strips.From(j))
				end := min(j+PanelWidth, n)
				checkMatrix(t, "SetStrip", got.Slice(j, n, j, end), dense(padded.Slice(j, n, j, end)), 1e-11)
			}
			checkFrame()
		}
	})
}

func TestCholeskyIsStableNearSingularity(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		a := covariance(newRand(), 130, 1e-12)
		l := a.Clone()
		if !Cholesky(l) {
			t.Fatal("refused")
		}
		var rebuilt mat.Dense
		rebuilt.Mul(dense(l), dense(l).T())
		checkMatrix(t, "L L'", a, &rebuilt, 1e-14)
	})
}

func TestCholeskyRefusesBadMatrices(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		good := covariance(newRand(), 29, 0.1)
		for _, at := range [][2]int{{0, 0}, {5, 2}, {12, 12}, {20, 3}, {28, 27}, {28, 28}} {
			for _, v := range []float64{-5, math.NaN(), math.Inf(1), math.Inf(-1)} {
				a := good.Clone()
				a.Set(at[0], at[1], v)
				if Cholesky(a) {
					t.Errorf("accepted %v at %v", v, at)
				}
			}
		}
		if Cholesky(FromRows([][]float64{{1, 1}, {1, 1}})) {
			t.Error("accepted a singular matrix")
		}
	})
}

func TestOrderZero(t *testing.T) {
	var empty Matrix
	if !Cholesky(empty) {
		t.Error("refused the empty matrix")
	}
	SolveCholesky(empty, nil)
	InvertLower(empty, empty)
	InverseFromCholesky(new(Strips), empty)
}
