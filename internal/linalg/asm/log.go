package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// logTerms is how many terms of log(m) = 2 (s + s³/3 + s⁵/5 + ...) are summed, with s = (m - 1)/(m + 1). The next is below 1e-15 of the first.
const logTerms = 9

// logarithm writes x as 2ⁿ m, with m between √½ and √2.
func logarithm() {
	function("logAVX2", "func(x []float64)")
	x := base("x")
	sweep(length("x"), []int{3, 1}, []reg.Register{x}, func(vectors int, mask reg.VecVirtual) {
		ns, ss := make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors)
		squares, sums := make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors)
		for i := range vectors {
			ns[i], ss[i] = logReduced(load(at(x, i*vec), mask))
			squares[i], sums[i] = b.YMM(), constant(2.0/(2*logTerms-1))
			b.VMULPD(ss[i], ss[i], squares[i])
		}
		for term := logTerms - 2; term >= 0; term-- {
			coefficient := constant(2 / float64(2*term+1))
			for i, sum := range sums {
				b.VFMADD213PD(coefficient, squares[i], sum)
			}
		}
		for i, sum := range sums {
			b.VMULPD(ss[i], sum, sum)
			b.VFMADD231PD(constant(math.Ln2), ns[i], sum)
			store(sum, at(x, i*vec), mask)
		}
	})
	finish()
}

// logReduced returns the n and the s of each x. s is NaN unless x is finite.
func logReduced(x reg.VecVirtual) (n, s reg.VecVirtual) {
	n, s = b.YMM(), b.YMM()
	one, m := constant(1), b.YMM()
	// The sum carries into the exponent just where the mantissa reaches √2.
	b.VPADDQ(constantBits(math.Float64bits(1)-math.Float64bits(math.Sqrt2/2)), x, n)
	b.VPSRLQ(operand.U8(mantissaBits), n, n)
	b.VPSLLQ(operand.U8(mantissaBits), n, m)
	b.VPSUBQ(m, x, m)
	b.VPADDQ(one, m, m)
	b.VPOR(constant(1<<mantissaBits), n, n)
	b.VSUBPD(constant(1<<mantissaBits+exponentBias), n, n)

	b.VSUBPD(x, x, x)
	b.VADDPD(x, m, m)
	b.VSUBPD(one, m, s)
	b.VADDPD(one, m, m)
	b.VDIVPD(m, s, s)
	return n, s
}
