package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const blockSignature = "func(dst *float64, ldd int, src *float64, lds, rows, cols int)"

func moveWord(from, to operand.Mem) { b.MOVQ(clone(from), to) }

func copyBlock() {
	function("copyBlockAVX2", blockSignature)
	dst, ldd, src, lds := param("dst"), stride("ldd"), param("src"), stride("lds")
	countDown(param("rows"), 1, func() {
		to, from, cols := clone(dst), clone(src), param("cols")
		for _, vectors := range []int{tileVectors, 1} {
			countDown(cols, vectors*lanes, func() {
				for j := range vectors {
					store(load(at(from, j*vec), nil), at(to, j*vec), nil)
				}
				advance(vectors*vec, from, to)
			})
		}
		countDown(cols, 1, func() {
			moveWord(at(from, 0), at(to, 0))
			advance(word, from, to)
		})
		b.ADDQ(ldd, dst)
		b.ADDQ(lds, src)
	})
	finish()
}

func transposeBlock() {
	function("transposeBlockAVX2", blockSignature)
	dst, ldd, src, lds := param("dst"), stride("ldd"), param("src"), stride("lds")
	rows, lds3 := param("rows"), b.GP64()
	b.LEAQ(indexed(lds, lds, 2), lds3)

	countDown(rows, lanes, func() {
		to, from, cols := clone(dst), clone(src), param("cols")
		in := []operand.Mem{at(from, 0), indexed(from, lds, 1), indexed(from, lds, 2), indexed(from, lds3, 1)}
		for _, pairs := range []int{2, 1} {
			countDown(cols, 2*pairs, func() {
				for pair := range pairs {
					transposePair(in, pair*2*word, to, ldd)
				}
				advance(pairs*2*word, from)
			})
		}
		unlessZero(cols, func() {
			for i, m := range in {
				moveWord(m, at(to, i*word))
			}
		})
		advance(vec, dst)
		b.LEAQ(indexed(src, lds, lanes), src)
	})
	countDown(rows, 1, func() {
		to, from := clone(dst), clone(src)
		countDown(param("cols"), 1, func() {
			moveWord(at(from, 0), at(to, 0))
			advance(word, from)
			b.ADDQ(ldd, to)
		})
		advance(word, dst)
		b.ADDQ(lds, src)
	})
	finish()
}

// transposePair turns two columns of the four rows in into two rows at to, and
// moves to past them.
func transposePair(in []operand.Mem, offset int, to, ldd reg.Register) {
	halves := []reg.VecVirtual{b.YMM(), b.YMM()}
	for i, v := range halves {
		b.VMOVUPD(in[i].Offset(offset), v.AsX())
		b.VINSERTF128(operand.U8(1), in[i+2].Offset(offset), v, v)
	}
	first, second := b.YMM(), b.YMM()
	b.VUNPCKLPD(halves[1], halves[0], first)
	b.VUNPCKHPD(halves[1], halves[0], second)
	store(first, at(to, 0), nil)
	store(second, indexed(to, ldd, 1), nil)
	b.LEAQ(indexed(to, ldd, 2), to)
}
