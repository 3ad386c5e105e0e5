package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// shapeVectors is the number of vectors in a block of a table of shapes.
const shapeVectors = 4

// A shapeWalk goes through a table of shapes, block by block.
type shapeWalk struct {
	table, probe, inputs reg.Register
	magnitude            reg.VecVirtual
}

func newShapeWalk() shapeWalk {
	return shapeWalk{base("table"), param("probe"), param("inputs"), constantBits(math.MaxInt64)}
}

// block calls body for each input of the next block. term gives s, signed as
// the probe less the point, and the weighted exp(-|s|) of one vector of points.
func (w shapeWalk) block(body func(term func(i int) (s, e reg.VecVirtual))) {
	probe := clone(w.probe)
	rising, falling := b.GP64(), b.GP64()
	b.LEAQ(indexed(probe, w.inputs, word), rising)
	b.LEAQ(indexed(rising, w.inputs, word), falling)
	countDown(clone(w.inputs), 1, func() {
		a, up, down := broadcast(at(probe, 0)), broadcast(at(rising, 0)), broadcast(at(falling, 0))
		body(func(i int) (s, e reg.VecVirtual) {
			s, e = b.YMM(), b.YMM()
			b.VMULPD(at(w.table, (2*shapeVectors+i)*vec), up, e)
			b.VMULPD(at(w.table, (shapeVectors+i)*vec), down, s)
			b.VMINPD(s, e, e)
			b.VSUBPD(at(w.table, i*vec), a, s)
			return s, e
		})
		advance(3*shapeVectors*vec, w.table)
		advance(word, probe, rising, falling)
	})
}

func sumShapes() {
	function("sumShapesAVX2", "func(dst, table []float64, probe *float64, inputs int)")
	dst, walk := base("dst"), newShapeWalk()
	countDown(length("dst"), shapeVectors*lanes, func() {
		sums := zeros(shapeVectors)
		walk.block(func(term func(int) (s, e reg.VecVirtual)) {
			for i, sum := range sums {
				s, e := term(i)
				b.VANDPD(walk.magnitude, s, s)
				b.VFMADD213PD(e, e, s)
				b.VADDPD(s, sum, sum)
			}
		})
		for i, sum := range sums {
			store(sum, at(dst, i*vec), nil)
		}
		advance(shapeVectors*vec, dst)
	})
	finish()
}

func addShapeSlopes() {
	function("addShapeSlopesAVX2", "func(sums, w, table []float64, probe *float64, inputs int)")
	weights, walk := base("w"), newShapeWalk()
	countDown(length("w"), shapeVectors*lanes, func() {
		sums := base("sums")
		walk.block(func(term func(int) (s, e reg.VecVirtual)) {
			value, slope := load(at(sums, 0), nil), load(at(sums, vec), nil)
			for i := range shapeVectors {
				s, e := term(i)
				b.VANDPD(walk.magnitude, s, s)
				se := b.YMM()
				b.VMULPD(at(weights, i*vec), e, e)
				b.VMULPD(s, e, se)
				b.VADDPD(se, e, e)
				b.VADDPD(e, value, value)
				b.VFMADD231PD(s, se, slope)
			}
			store(value, at(sums, 0), nil)
			store(slope, at(sums, vec), nil)
			advance(2*vec, sums)
		})
		advance(shapeVectors*vec, weights)
	})
	finish()
}

func addShapeGradient() {
	function("addShapeGradientAVX2", "func(sums, w, table []float64, probe *float64, inputs int)")
	weights, walk := base("w"), newShapeWalk()
	countDown(length("w"), shapeVectors*lanes, func() {
		sums := base("sums")
		walk.block(func(term func(int) (s, e reg.VecVirtual)) {
			sum := load(at(sums, 0), nil)
			for i := range shapeVectors {
				s, e := term(i)
				b.VMULPD(at(weights, i*vec), e, e)
				b.VFMADD231PD(s, e, sum)
			}
			store(sum, at(sums, 0), nil)
			advance(vec, sums)
		})
		advance(shapeVectors*vec, weights)
	})
	finish()
}
