package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tanh gives (1 - e)/(1 + e), with e = exp(-2|x|), the sign of x.
func tanh() {
	function("tanhAVX2", "func(x []float64)")
	x, d := base("x"), newDecay()
	sweep(length("x"), expGroups, []reg.Register{x}, func(vectors int, mask reg.VecVirtual) {
		d.each(vectors, func(i int) reg.VecVirtual {
			s := load(at(x, i*vec), mask)
			b.VANDPD(constantBits(math.MaxInt64), s, s)
			b.VADDPD(s, s, s)
			return s
		}, func(i int, _, e reg.VecVirtual) {
			one, t := constant(1), b.YMM()
			b.VSUBPD(e, one, t)
			b.VADDPD(one, e, e)
			b.VDIVPD(e, t, t)
			sign := load(at(x, i*vec), mask)
			b.VANDPD(constantBits(1<<63), sign, sign)
			b.VORPD(sign, t, t)
			store(t, at(x, i*vec), mask)
		})
	})
	finish()
}

// rescale writes a kernel that changes each element of dst according to that of y.
func rescale(name string, change func(dst, y reg.VecVirtual)) {
	function(name, "func(dst, y []float64)")
	dst, y := base("dst"), base("y")
	sweep(length("y"), []int{4, 1}, []reg.Register{dst, y}, func(vectors int, mask reg.VecVirtual) {
		for i := range vectors {
			v := load(at(dst, i*vec), mask)
			change(v, load(at(y, i*vec), mask))
			store(v, at(dst, i*vec), mask)
		}
	})
	finish()
}

func mulTanhSlope() {
	rescale("mulTanhSlopeAVX2", func(dst, y reg.VecVirtual) {
		b.VFNMADD213PD(constant(1), y, y)
		b.VMULPD(y, dst, dst)
	})
}

func keepPositive() {
	const greater = 0x1e
	rescale("keepPositiveAVX2", func(dst, y reg.VecVirtual) {
		b.VCMPPD(operand.U8(greater), constant(0), y, y)
		b.VANDPD(y, dst, dst)
	})
}

func adamStep() {
	function("adamStepAVX2", "func(x, grad, mean, square []float64, beta1, beta2, rate, epsilon float64)")
	x, grad, mean, square := base("x"), base("grad"), base("mean"), base("square")
	beta1, beta2 := broadcast(argument("beta1")), broadcast(argument("beta2"))
	rate, epsilon := broadcast(argument("rate")), broadcast(argument("epsilon"))
	sweep(length("x"), []int{1}, []reg.Register{x, grad, mean, square}, func(_ int, mask reg.VecVirtual) {
		average := func(p reg.Register, beta, latest reg.VecVirtual) reg.VecVirtual {
			v := load(at(p, 0), mask)
			b.VSUBPD(latest, v, v)
			b.VFMADD213PD(latest, beta, v)
			store(v, at(p, 0), mask)
			return v
		}
		g := load(at(grad, 0), mask)
		m := average(mean, beta1, g)
		b.VMULPD(g, g, g)
		v := average(square, beta2, g)
		b.VSQRTPD(v, v)
		b.VADDPD(epsilon, v, v)
		b.VDIVPD(v, m, m)
		b.VFNMADD213PD(load(at(x, 0), mask), rate, m)
		store(m, at(x, 0), mask)
	})
	finish()
}
