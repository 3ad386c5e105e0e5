// Command asm writes the AVX2 and FMA kernels of package linalg. It is a module
// of its own so that users of the library do not depend on avo.
package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	word  = 8 // bytes in a float64
	lanes = 4 // float64s in a vector
	vec   = lanes * word
)

var (
	maskTable operand.Mem // four words of ones, then four of zeros
	constants = map[uint64]operand.Mem{}
	labels    int
)

func main() {
	b.ConstraintExpr("amd64,!purego")
	maskTable = b.GLOBL("masks", attr.RODATA|attr.NOPTR)
	for i, bits := range [2 * lanes]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64} {
		b.DATA(i*word, operand.U64(bits))
	}

	panel("panelProductAVX2", productStep)
	panel("panelDistanceAVX2", distanceStep)
	lowerForms()
	copyBlock()
	transposeBlock()
	eliminate()
	dot()
	dotRows()
	sqDist()
	axpy()
	scale()
	blend()
	exp()
	gaussian()
	matern52()
	addMatern32()
	sumShapes()
	addShapeSlopes()
	addShapeGradient()
	tanh()
	mulTanhSlope()
	keepPositive()
	adamStep()
	abs()
	clamp()
	greatest()
	logarithm()

	for _, bits := range slices.Sorted(maps.Keys(constants)) {
		b.GLOBL(constants[bits].Symbol.Name, attr.RODATA|attr.NOPTR)
		b.DATA(0, operand.U64(bits))
	}
	b.Generate()
}

func function(name, signature string) {
	b.TEXT(name, 0, signature)
	b.Pragma("noescape")
}

func finish() {
	b.VZEROUPPER()
	b.RET()
}

func label(name string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(name, labels))
}

func mark(l operand.LabelRef) { b.Label(string(l)) }

// while repeats body as long as n, which body must lower, is at least limit.
func while(n reg.Register, limit int, body func()) {
	loop, done := label("loop"), label("done")
	b.CMPQ(n, operand.I32(limit))
	b.JL(done)
	mark(loop)
	body()
	b.CMPQ(n, operand.I32(limit))
	b.JGE(loop)
	mark(done)
}

// countDown runs body once for each whole step that it can take from n.
func countDown(n reg.Register, step int, body func()) {
	while(n, step, func() {
		body()
		b.SUBQ(operand.I32(step), n)
	})
}

// unlessZero runs body if n is not zero.
func unlessZero(n reg.Register, body func()) {
	skip := label("skip")
	b.TESTQ(n, n)
	b.JZ(skip)
	body()
	mark(skip)
}

func param(name string) reg.Register { return b.Load(b.Param(name), b.GP64()) }
func base(name string) reg.Register  { return b.Load(b.Param(name).Base(), b.GP64()) }

func length(name string) reg.Register { return b.Load(b.Param(name).Len(), b.GP64()) }

// stride loads a parameter that counts elements, as bytes.
func stride(name string) reg.Register {
	r := param(name)
	b.SHLQ(operand.U8(3), r)
	return r
}

// argument returns the address of a scalar parameter.
func argument(name string) operand.Mem {
	p, err := b.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}

func clone(src operand.Op) reg.Register {
	r := b.GP64()
	b.MOVQ(src, r)
	return r
}

func at(p reg.Register, offset int) operand.Mem { return operand.Mem{Base: p, Disp: offset} }

func indexed(p, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: p, Index: index, Scale: scale}
}

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		b.ADDQ(operand.I32(bytes), p)
	}
}

func broadcast(m operand.Mem) reg.VecVirtual {
	v := b.YMM()
	b.VBROADCASTSD(m, v)
	return v
}

func constant(x float64) reg.VecVirtual { return constantBits(math.Float64bits(x)) }

func constantBits(bits uint64) reg.VecVirtual {
	constants[bits] = operand.NewDataAddr(operand.NewStaticSymbol(fmt.Sprintf("const%016x", bits)), 0)
	return broadcast(constants[bits])
}

func zeros(n int) []reg.VecVirtual {
	vs := make([]reg.VecVirtual, n)
	for i := range vs {
		vs[i] = b.YMM()
		b.VXORPD(vs[i], vs[i], vs[i])
	}
	return vs
}

// firstLanes returns a mask of the first n lanes, for n from 0 to 4.
func firstLanes(n reg.Register) reg.VecVirtual {
	table, back := b.GP64(), clone(n)
	b.LEAQ(maskTable, table)
	b.NEGQ(back)
	return load(indexed(table, back, word).Offset(vec), nil)
}

// load reads a vector; with a mask, the other lanes are zero and are not read.
func load(m operand.Mem, mask reg.VecVirtual) reg.VecVirtual {
	v := b.YMM()
	if mask == nil {
		b.VMOVUPD(m, v)
	} else {
		b.VMASKMOVPD(m, mask, v)
	}
	return v
}

func store(v reg.VecVirtual, m operand.Mem, mask reg.VecVirtual) {
	if mask == nil {
		b.VMOVUPD(v, m)
	} else {
		b.VMASKMOVPD(v, mask, m)
	}
}

// sweep covers n elements behind each pointer: in groups of each size, counted
// in vectors and ending with 1, then with one masked vector. The last elements
// thus go through the same instructions as the others.
func sweep(n reg.Register, groups []int, pointers []reg.Register, body func(vectors int, mask reg.VecVirtual)) {
	for _, vectors := range groups {
		countDown(n, vectors*lanes, func() {
			body(vectors, nil)
			advance(vectors*vec, pointers...)
		})
	}
	unlessZero(n, func() { body(1, firstLanes(n)) })
}

// sumLanes returns a register whose first lane is the sum of the lanes of v.
func sumLanes(v reg.VecVirtual) reg.Register {
	sum, high := b.XMM(), b.XMM()
	b.VEXTRACTF128(operand.U8(1), v, high)
	b.VADDPD(high, v.AsX(), sum)
	b.VUNPCKHPD(sum, sum, high)
	b.VADDSD(high, sum, sum)
	return sum
}
