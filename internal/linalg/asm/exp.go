package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// All kernels here write exp(x) as 2ⁿ exp(r), with n the integer nearest to
// x/ln 2 and r = x - n ln 2.
const (
	// Adding rounder to a number leaves its nearest integer in the low bits.
	rounder      = 3 << 51
	exponentBias = 1023
	mantissaBits = 52

	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High
)

// expSeries is 1 + r q(r), lowest power first, where q interpolates
// (exp(r) - 1)/r at the ten Chebyshev nodes of |r| ≤ ln(2)/2.
var expSeries = []float64{
	1.0, 1.0000000000000013, 0.5000000000000001, 0.16666666666615648,
	0.041666666666624164, 0.008333333367311603, 0.0013888888917196719, 0.0001984119064754424,
	2.4801521322368692e-05, 2.7632640675430236e-06, 2.7620075879983367e-07,
}

// expGroups interleaves as many vectors as the registers hold, because each
// polynomial is one long chain of dependent instructions.
var expGroups = []int{6, 3, 1}

// expReduced returns exp(r) for each r, by Horner's rule.
func expReduced(rs []reg.VecVirtual) []reg.VecVirtual {
	last := len(expSeries) - 1
	ps := make([]reg.VecVirtual, len(rs))
	for i := range ps {
		ps[i] = constant(expSeries[last])
	}
	for power := last - 1; power >= 0; power-- {
		coefficient := constant(expSeries[power])
		for i, p := range ps {
			b.VFMADD213PD(coefficient, rs[i], p)
		}
	}
	return ps
}

// spills returns stack space for one vector for each member of a group.
func spills() operand.Mem { return b.AllocLocal(expGroups[0] * vec) }

func exp() {
	function("expAVX2", "func(dst, x []float64)")
	dst, x, exponents := base("dst"), base("x"), spills()
	sweep(length("x"), expGroups, []reg.Register{dst, x}, func(vectors int, mask reg.VecVirtual) {
		rs := make([]reg.VecVirtual, vectors)
		low, high, shift := constant(-746), constant(710), constant(rounder+2*exponentBias)
		for i := range rs {
			// In this operand order a NaN passes through the limits.
			r, n := load(at(x, i*vec), mask), constant(math.Log2E)
			b.VMAXPD(r, low, r)
			b.VMINPD(r, high, r)
			b.VFMADD213PD(shift, r, n)
			store(n, exponents.Offset(i*vec), nil)
			b.VSUBPD(shift, n, n)
			b.VFNMADD231PD(constant(ln2High), n, r)
			b.VFNMADD231PD(constant(ln2Low), n, r)
			rs[i] = r
		}
		for i, p := range expReduced(rs) {
			// Applying 2ⁿ in two halves reaches subnormal numbers and infinity.
			rest, half := load(exponents.Offset(i*vec), nil), b.YMM()
			b.VPSRLQ(operand.U8(1), rest, half)
			b.VPSUBQ(half, rest, rest)
			for _, power := range []reg.VecVirtual{half, rest} {
				b.VPSLLQ(operand.U8(mantissaBits), power, power)
				b.VMULPD(power, p, p)
			}
			store(p, at(dst, i*vec), mask)
		}
	})
	finish()
}

// A decay computes exp(-s) for s ≥ 0, more cheaply than exp does. It drops
// ln2Low, which matters less than the rounding of s itself, and caps s where
// the bits of 2ⁿ are those of zero.
type decay struct{ distances, powers operand.Mem }

func newDecay() decay { return decay{spills(), spills()} }

// each hands use the capped s and exp(-s) for each vector that distance yields.
func (d decay) each(vectors int, distance func(i int) reg.VecVirtual, use func(i int, s, e reg.VecVirtual)) {
	rs := make([]reg.VecVirtual, vectors)
	for i := range rs {
		rs[i] = distance(i)
	}
	limit, shift, ln2 := constant(709), constant(rounder+exponentBias), constant(ln2High)
	for i, s := range rs {
		n, power := constant(-math.Log2E), b.YMM()
		b.VMINPD(s, limit, s)
		store(s, d.distances.Offset(i*vec), nil)
		b.VFMADD213PD(shift, s, n)
		b.VPSLLQ(operand.U8(mantissaBits), n, power)
		store(power, d.powers.Offset(i*vec), nil)
		b.VSUBPD(shift, n, n)
		b.VFNMSUB231PD(ln2, n, s)
	}
	for i, e := range expReduced(rs) {
		b.VMULPD(d.powers.Offset(i*vec), e, e)
		use(i, load(d.distances.Offset(i*vec), nil), e)
	}
}

func gaussian() {
	function("gaussianAVX2", "func(r2 []float64)")
	r2, d := base("r2"), newDecay()
	sweep(length("r2"), expGroups, []reg.Register{r2}, func(vectors int, mask reg.VecVirtual) {
		half := constant(0.5)
		d.each(vectors, func(i int) reg.VecVirtual {
			s := load(at(r2, i*vec), mask)
			b.VMULPD(half, s, s)
			return s
		}, func(i int, _, e reg.VecVirtual) { store(e, at(r2, i*vec), mask) })
	})
	finish()
}

func matern52() {
	function("matern52AVX2", "func(k, slope, r2 []float64)")
	k, slope, wantSlope, r2, d := base("k"), base("slope"), length("slope"), base("r2"), newDecay()
	sweep(length("r2"), expGroups, []reg.Register{k, slope, r2}, func(vectors int, mask reg.VecVirtual) {
		five := constant(5)
		d.each(vectors, func(i int) reg.VecVirtual {
			s := load(at(r2, i*vec), mask)
			b.VMULPD(five, s, s)
			b.VSQRTPD(s, s)
			return s
		}, func(i int, s, e reg.VecVirtual) {
			value, one := constant(1.0/3), constant(1)
			b.VFMADD213PD(one, s, value)
			b.VFMADD213PD(one, s, value)
			b.VMULPD(e, value, value)
			store(value, at(k, i*vec), mask)
			unlessZero(wantSlope, func() {
				b.VFMADD213PD(e, e, s)
				b.VMULPD(constant(5.0/3), s, s)
				store(s, at(slope, i*vec), mask)
			})
		})
	})
	finish()
}

// scaledDistance yields scale |x - at|, and zero in lanes outside the mask.
func scaledDistance(x reg.Register, mask reg.VecVirtual) func(int) reg.VecVirtual {
	center, scale, magnitude := broadcast(argument("at")), broadcast(argument("scale")), constantBits(math.MaxInt64)
	return func(i int) reg.VecVirtual {
		s := load(at(x, i*vec), mask)
		b.VSUBPD(center, s, s)
		b.VANDPD(magnitude, s, s)
		b.VMULPD(scale, s, s)
		if mask != nil {
			b.VANDPD(mask, s, s)
		}
		return s
	}
}

func addMatern32() {
	function("addMatern32AVX2", "func(dst, x []float64, at, scale, weight float64)")
	dst, x, d := base("dst"), base("x"), newDecay()
	weight := broadcast(argument("weight"))
	sweep(length("x"), expGroups, []reg.Register{dst, x}, func(vectors int, mask reg.VecVirtual) {
		d.each(vectors, scaledDistance(x, mask), func(i int, s, e reg.VecVirtual) {
			b.VFMADD213PD(e, e, s)
			b.VFMADD213PD(load(at(dst, i*vec), mask), weight, s)
			store(s, at(dst, i*vec), mask)
		})
	})
	finish()
}
