package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// Adding singleRounder to a float32 leaves its nearest integer in the low bits.
	singleRounder      = 3 << 22
	singleMantissaBits = 23
	radialLimit        = 40
	// radialRows are computed together, because each polynomial is one long chain of dependent instructions.
	radialRows = 2
)

// halvingSeries is 1 + r q(r), lowest power first, where q interpolates
// (2⁻ʳ - 1)/r at the six Chebyshev nodes of |r| ≤ 1/2.
var halvingSeries = []float32{1, -0.693147188, 0.240226508, -0.0555035711, 0.00961808256, -0.00133908634, 0.000154531629}

func singleConstant(x float32) reg.VecVirtual {
	bits := uint64(math.Float32bits(x))
	return constantBits(bits<<32 | bits)
}

func broadcastSingle(m operand.Mem) reg.VecVirtual {
	v := b.YMM()
	single.broadcast(m, v)
	return v
}

func radialPanel() {
	function("radialPanelAVX2", "func(panel, queries, points *float32, rows, inputs int, offset, height float32)")
	panel, points, next := param("panel"), param("points"), param("inputs")
	countDown(param("rows"), radialRows, func() {
		rs, queries := zeros(radialRows*tileVectors), param("queries")
		countDown(clone(next), 1, func() {
			xs := []reg.VecVirtual{broadcastSingle(at(points, 0)), broadcastSingle(indexed(points, next, word/2))}
			for j, q := range loadRow(queries) {
				for i, x := range xs {
					d := b.YMM()
					b.VSUBPS(x, q, d)
					b.VFMADD231PS(d, d, rs[i*tileVectors+j])
				}
			}
			advance(word/2, points)
			advance(tileVectors*vec, queries)
		})
		b.LEAQ(indexed(points, next, word/2), points)

		ks := halvings(rs, panel)
		offset, height := broadcastSingle(argument("offset")), broadcastSingle(argument("height"))
		for i, k := range ks {
			b.VFMADD213PS(offset, height, k)
			store(k, at(panel, i*vec), nil)
		}
		advance(radialRows*tileVectors*vec, panel)
	})
	finish()
}

// halvings returns 2⁻ˣ for each x, as 2⁻ⁿ 2⁻ʳ with n the nearest integer. It overwrites the xs, and as many vectors at spill.
func halvings(xs []reg.VecVirtual, spill reg.Register) []reg.VecVirtual {
	limit, shift := singleConstant(radialLimit), singleConstant(singleRounder)
	for i, x := range xs {
		n, exponent := b.YMM(), b.YMM()
		b.VMINPS(x, limit, x)
		b.VADDPS(shift, x, n)
		b.VPSLLD(operand.U8(singleMantissaBits), n, exponent)
		store(exponent, at(spill, i*vec), nil)
		b.VSUBPS(shift, n, n)
		b.VSUBPS(n, x, x)
	}
	last := len(halvingSeries) - 1
	ps := make([]reg.VecVirtual, len(xs))
	for i := range ps {
		ps[i] = singleConstant(halvingSeries[last])
	}
	for power := last - 1; power >= 0; power-- {
		coefficient := singleConstant(halvingSeries[power])
		for i, p := range ps {
			b.VFMADD213PS(coefficient, xs[i], p)
		}
	}
	for i, p := range ps {
		b.VPSUBD(at(spill, i*vec), p, p)
	}
	return ps
}
