package linalg

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// versus times ours and then its peer, both on one thread, and reports how many
// times faster ours is. Work is in operations or elements, as unit says.
func versus(b *testing.B, name string, work int, unit string, ours, peer func()) {
	b.Run(name, func(b *testing.B) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		b.ReportAllocs()
		ours()
		for b.Loop() {
			ours()
		}
		each := float64(b.Elapsed()) / float64(b.N)
		runs, began := b.N/8+1, time.Now()
		for range runs {
			peer()
		}
		b.ReportMetric(float64(time.Since(began))/float64(runs)/each, "×peer")
		b.ReportMetric(float64(work)/each, unit)
	})
}

func randomMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, cols, randomVector(newRand(), rows*cols)}
}

func general(m Matrix) blas64.General { return dense(m).RawMatrix() }

// The peer is gonum's Gemm; for SqDists that is the bulk of the usual method.
func BenchmarkProducts(b *testing.B) {
	for _, s := range [][3]int{{1, 64, 64}, {32, 32, 32}, {200, 200, 4}, {1000, 200, 30}, {256, 256, 256}, {512, 512, 512}} {
		m, n, k := s[0], s[1], s[2]
		c := New(m, n)
		run := func(name string, f func(c, x, y Matrix), tx, ty blas.Transpose, x, y Matrix) {
			gc, gx, gy := general(c), general(x), general(y)
			versus(b, fmt.Sprintf("%s/%dx%dx%d", name, m, n, k), 2*m*n*k, "GFLOPS",
				func() { f(c, x, y) }, func() { blas64.Gemm(tx, ty, 1, gx, gy, 0, gc) })
		}
		run("Mul", Mul, blas.NoTrans, blas.NoTrans, randomMatrix(m, k), randomMatrix(k, n))
		run("MulT", MulT, blas.NoTrans, blas.Trans, randomMatrix(m, k), randomMatrix(n, k))
		run("TMul", TMul, blas.Trans, blas.NoTrans, randomMatrix(k, m), randomMatrix(k, n))
		run("SqDists", SqDists, blas.NoTrans, blas.Trans, randomMatrix(m, k), randomMatrix(n, k))
	}
}

// The peer is gonum's LAPACK on the upper triangle, as its mat package uses it.
func BenchmarkTriangular(b *testing.B) {
	for _, n := range []int{30, 100, 200, 300, 512} {
		a, dst := covariance(newRand(), n, 0.1), New(n, n)
		l := a.Clone()
		if !Cholesky(l) {
			b.Fatal("refused")
		}
		u := l.T()
		upper := func(m Matrix) blas64.Triangular {
			return blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: m.Data}
		}
		run := func(name string, flops int, ours, peer func()) {
			versus(b, fmt.Sprint(name, "/", n), flops, "GFLOPS", ours, peer)
		}
		run("Cholesky", n*n*n/3, func() { copy(dst.Data, a.Data); Cholesky(dst) }, func() {
			copy(dst.Data, a.Data)
			lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: dst.Data})
		})
		run("InvertLower", n*n*n/3, func() { InvertLower(dst, l) },
			func() { copy(dst.Data, u.Data); lapack64.Trtri(upper(dst)) })
		var strips Strips
		run("InverseFromCholesky", 2*n*n*n/3, func() { InverseFromCholesky(&strips, l) },
			func() { copy(dst.Data, u.Data); lapack64.Potri(upper(dst)) })
		for _, rows := range []int{1, 256} {
			k, images, norms := randomMatrix(rows, n), New(rows, n), make([]float64, rows)
			run(fmt.Sprint("RowNormsLower/", rows), rows*n*n, func() { RowNormsLower(norms, k, l) }, func() {
				copy(images.Data, k.Data)
				blas64.Trmm(blas.Right, blas.NoTrans, 1, upper(u), general(images))
				for i := range norms {
					norms[i] = floats.Dot(images.Row(i), images.Row(i))
				}
			})
		}
	}
}

// The peer is gonum's floats where it has the function, otherwise a loop over math.Exp.
func BenchmarkVectors(b *testing.B) {
	for _, n := range []int{30, 203, 4000} {
		rng := newRand()
		x, y, dst, slope := randomVector(rng, n), randomVector(rng, n), make([]float64, n), make([]float64, n)
		floats.Mul(x, x)
		run := func(name string, ours, peer func()) {
			versus(b, fmt.Sprint(name, "/", n), n, "elements/ns", ours, peer)
		}
		run("Dot", func() { Dot(x, y) }, func() { floats.Dot(x, y) })
		run("Axpy", func() { Axpy(0.5, x, dst) }, func() { floats.AddScaled(dst, 0.5, x) })
		run("SqDist", func() { SqDist(x, y) }, func() { floats.Distance(x, y, 2) })
		run("Exp", func() { Exp(dst, y) }, func() {
			for i, v := range y {
				dst[i] = math.Exp(v)
			}
		})
		run("Matern52", func() { Matern52(dst, slope, x) }, func() { matern52Go(dst, slope, x) })
		run("AddMatern32", func() { AddMatern32(dst, x, 0.3, 2, 1) }, func() { addMatern32Go(dst, x, 0.3, 2, 1) })
	}
}
