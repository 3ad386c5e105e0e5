package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// reduce sums a term over the n pairs of elements behind x and y.
func reduce(x, y, n reg.Register, addTerm func(x, y, sum reg.VecVirtual)) reg.Register {
	sums := zeros(4)
	sweep(n, []int{4, 1}, []reg.Register{x, y}, func(vectors int, mask reg.VecVirtual) {
		for i := range vectors {
			addTerm(load(at(x, i*vec), mask), load(at(y, i*vec), mask), sums[i])
		}
	})
	b.VADDPD(sums[2], sums[1], sums[1])
	b.VADDPD(sums[3], sums[0], sums[0])
	b.VADDPD(sums[1], sums[0], sums[0])
	return sumLanes(sums[0])
}

func addProduct(x, y, sum reg.VecVirtual) { b.VFMADD231PD(x, y, sum) }

// finishWith returns the first lane of each register.
func finishWith(results ...reg.Register) {
	b.VZEROUPPER()
	for i, r := range results {
		b.Store(r, b.ReturnIndex(i))
	}
	b.RET()
}

func dot() {
	function("dotAVX2", "func(x, y []float64) float64")
	finishWith(reduce(base("x"), base("y"), length("x"), addProduct))
}

func dotRows() {
	function("dotRowsAVX2", "func(dst []float64, x *float64, ldx int, y *float64, ldy, cols int)")
	dst, x, ldx, y, ldy := base("dst"), param("x"), stride("ldx"), param("y"), stride("ldy")
	countDown(length("dst"), 1, func() {
		b.VMOVSD(reduce(clone(x), clone(y), param("cols"), addProduct), at(dst, 0))
		advance(word, dst)
		b.ADDQ(ldx, x)
		b.ADDQ(ldy, y)
	})
	finish()
}

func sqDist() {
	function("sqDistAVX2", "func(x, y []float64) float64")
	finishWith(reduce(base("x"), base("y"), length("x"), func(x, y, sum reg.VecVirtual) {
		b.VSUBPD(y, x, x)
		b.VFMADD231PD(x, x, sum)
	}))
}

func axpy() {
	function("axpyAVX2", "func(alpha float64, x, y []float64)")
	x, y, n := base("x"), base("y"), length("x")
	alpha := broadcast(argument("alpha"))
	for _, vectors := range []int{4, 1} {
		countDown(n, vectors*lanes, func() {
			for i := range vectors {
				sum := load(at(y, i*vec), nil)
				b.VFMADD231PD(at(x, i*vec), alpha, sum)
				store(sum, at(y, i*vec), nil)
			}
			advance(vectors*vec, x, y)
		})
	}
	// A masked store would stall the next call's load of the same elements.
	countDown(n, 1, func() {
		sum := b.XMM()
		b.VMOVSD(at(y, 0), sum)
		b.VFMADD231SD(at(x, 0), alpha.AsX(), sum)
		b.VMOVSD(sum, at(y, 0))
		advance(word, x, y)
	})
	finish()
}

func scale() {
	rescale("scaleAVX2", func(dst, y reg.VecVirtual) { b.VMULPD(y, dst, dst) })
}

func blend() {
	function("blendAVX2", "func(dst []float64, offset, alpha float64, x, y, z []float64)")
	dst, x, y, z, products := base("dst"), base("x"), base("y"), base("z"), length("y")
	offset, alpha := broadcast(argument("offset")), broadcast(argument("alpha"))
	sweep(length("x"), []int{6, 1}, []reg.Register{dst, x, y, z}, func(vectors int, mask reg.VecVirtual) {
		sums := make([]reg.VecVirtual, vectors)
		for i := range sums {
			sums[i] = load(at(x, i*vec), mask)
			b.VFMADD213PD(offset, alpha, sums[i])
		}
		unlessZero(products, func() {
			for i, sum := range sums {
				addProduct(load(at(y, i*vec), mask), load(at(z, i*vec), mask), sum)
			}
		})
		for i, sum := range sums {
			store(sum, at(dst, i*vec), mask)
		}
	})
	finish()
}
