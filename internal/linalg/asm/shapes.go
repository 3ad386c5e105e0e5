package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const shapeParameters = "probes *float64, probeStep int, tables *float64, tableStep, inputs int"

// A shapeTerm gives s, signed as the probe less the point, and the weighted exp(-|s|) of one vector of a table's points.
type shapeTerm func(i int) (s, e reg.VecVirtual)

// walkShapes calls row for each row of the named panel. That calls inputs, with a body to run for each input.
func walkShapes(panel string, row func(values reg.Register, inputs func(body func(shapeTerm)))) {
	values, probes, tables := base(panel), param("probes"), param("tables")
	probeStep, tableStep, probePart, tablePart := stride("probeStep"), stride("tableStep"), stride("inputs"), stride("inputs")
	b.LEAQ(indexed(tablePart, tablePart, 2), tablePart)
	b.SHLQ(operand.U8(2), tablePart) // times the twelve points of a table
	countDown(length(panel), tileVectors*lanes, func() {
		row(values, func(body func(shapeTerm)) {
			probe, table := clone(probes), clone(tables)
			countDown(param("inputs"), 1, func() {
				a, up, down := broadcast(at(probe, 0)), broadcast(indexed(probe, probePart, 1)), broadcast(indexed(probe, probePart, 2))
				body(func(i int) (s, e reg.VecVirtual) {
					s, e = b.YMM(), b.YMM()
					b.VMULPD(indexed(table, tablePart, 2).Offset(i*vec), up, e)
					b.VMULPD(indexed(table, tablePart, 1).Offset(i*vec), down, s)
					b.VMINPD(s, e, e)
					b.VSUBPD(at(table, i*vec), a, s)
					return s, e
				})
				advance(tileVectors*vec, table)
				advance(word, probe)
			})
		})
		advance(tileVectors*vec, values)
		b.ADDQ(probeStep, probes)
		b.ADDQ(tableStep, tables)
	})
	finish()
}

func sumShapes() {
	function("sumShapesAVX2", "func(dst []float64, "+shapeParameters+")")
	magnitude := constantBits(math.MaxInt64)
	walkShapes("dst", func(dst reg.Register, inputs func(func(shapeTerm))) {
		sums := zeros(tileVectors)
		inputs(func(term shapeTerm) {
			for i, sum := range sums {
				s, e := term(i)
				b.VANDPD(magnitude, s, s)
				b.VFMADD213PD(e, e, s)
				b.VADDPD(s, sum, sum)
			}
		})
		for i, sum := range sums {
			store(sum, at(dst, i*vec), nil)
		}
	})
}

func loadRow(row reg.Register) []reg.VecVirtual {
	vs := make([]reg.VecVirtual, tileVectors)
	for i := range vs {
		vs[i] = load(at(row, i*vec), nil)
	}
	return vs
}

func addShapeSlopes() {
	function("addShapeSlopesAVX2", "func(sums, w []float64, "+shapeParameters+")")
	magnitude := constantBits(math.MaxInt64)
	walkShapes("w", func(row reg.Register, inputs func(func(shapeTerm))) {
		sums, weights := base("sums"), loadRow(row)
		inputs(func(term shapeTerm) {
			value, slope := load(at(sums, 0), nil), load(at(sums, vec), nil)
			for i, weight := range weights {
				s, e := term(i)
				b.VANDPD(magnitude, s, s)
				se := b.YMM()
				b.VMULPD(weight, e, e)
				b.VMULPD(s, e, se)
				b.VADDPD(se, e, e)
				b.VADDPD(e, value, value)
				b.VFMADD231PD(s, se, slope)
			}
			store(value, at(sums, 0), nil)
			store(slope, at(sums, vec), nil)
			advance(2*vec, sums)
		})
	})
}

func addShapeGradient() {
	function("addShapeGradientAVX2", "func(sums, w []float64, "+shapeParameters+")")
	walkShapes("w", func(row reg.Register, inputs func(func(shapeTerm))) {
		sums, weights := base("sums"), loadRow(row)
		inputs(func(term shapeTerm) {
			sum := load(at(sums, 0), nil)
			for i, weight := range weights {
				s, e := term(i)
				b.VMULPD(weight, e, e)
				b.VFMADD231PD(s, e, sum)
			}
			store(sum, at(sums, 0), nil)
			advance(vec, sums)
		})
	})
}
