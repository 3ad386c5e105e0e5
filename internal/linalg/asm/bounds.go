package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func abs() {
	rescale("absAVX2", func(dst, y reg.VecVirtual) { b.VANDPD(constantBits(math.MaxInt64), y, dst) })
}

func clamp() {
	function("clampAVX2", "func(x []float64, low, high float64)")
	x := base("x")
	low, high := broadcast(argument("low")), broadcast(argument("high"))
	sweep(length("x"), []int{4, 1}, []reg.Register{x}, func(vectors int, mask reg.VecVirtual) {
		for i := range vectors {
			v := load(at(x, i*vec), mask)
			b.VMAXPD(v, low, v) // in this order, a NaN stays
			b.VMINPD(v, high, v)
			store(v, at(x, i*vec), mask)
		}
	})
	finish()
}

// greatest fills lanes with the greatest value of factor times x in each, which is NaN if any is. It reads whole groups of four vectors only.
func greatest() {
	const vectors, unordered = 4, 3
	function("greatestAVX2", "func(lanes, x []float64, factor float64)")
	dst, x, factor := base("lanes"), base("x"), broadcast(argument("factor"))
	nan := zeros(1)[0]
	best := make([]reg.VecVirtual, vectors)
	for i := range best {
		best[i] = constant(math.Inf(-1))
	}
	countDown(length("x"), vectors*lanes, func() {
		for i := range best {
			v := load(at(x, i*vec), nil)
			b.VMULPD(factor, v, v)
			b.VMAXPD(v, best[i], best[i])
			b.VCMPPD(operand.U8(unordered), v, v, v)
			b.VORPD(v, nan, nan)
		}
		advance(vectors*vec, x)
	})
	for _, other := range best[1:] {
		b.VMAXPD(other, best[0], best[0])
	}
	b.VORPD(nan, best[0], best[0])
	store(best[0], at(dst, 0), nil)
	finish()
}
