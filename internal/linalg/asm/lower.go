package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A precision holds the instructions for one size of number.
type precision struct {
	name        string
	bytes       int
	broadcast   func(from, to operand.Op)
	multiplyAdd func(operands ...operand.Op)
}

var (
	double = precision{"float64", word, func(from, to operand.Op) { b.VBROADCASTSD(from, to) }, b.VFMADD231PD}
	single = precision{"float32", word / 2, func(from, to operand.Op) { b.VBROADCASTSS(from, to) }, b.VFMADD231PS}
)

// lowerForms multiplies each tile of a packed triangle by the panel. It adds up
// the squares of the products, and the products times the weights that end the tile.
func lowerForms(name string, p precision) {
	function(name, "func(norms, sums, tiles, panel *"+p.name+", n int)")
	norms, weighted, tiles, depth := param("norms"), param("sums"), param("tiles"), param("n")
	while(depth, 1, func() {
		row, terms, sums := param("panel"), clone(depth), zeros(tileRows*tileVectors)
		for _, unroll := range []int{4, 1} {
			countDown(terms, unroll, func() {
				for term := range unroll {
					ys := make([]reg.VecVirtual, tileVectors)
					for j := range ys {
						ys[j] = load(at(row, (term*tileVectors+j)*vec), nil)
					}
					for i := range tileRows {
						x := b.YMM()
						p.broadcast(at(tiles, (term*tileRows+i)*p.bytes), x)
						for j, y := range ys {
							p.multiplyAdd(x, y, sums[i*tileVectors+j])
						}
					}
				}
				advance(unroll*tileRows*p.bytes, tiles)
				advance(unroll*tileVectors*vec, row)
			})
		}
		for j := range tileVectors {
			norm, total := load(at(norms, j*vec), nil), load(at(weighted, j*vec), nil)
			for i := range tileRows {
				sum, weight := sums[i*tileVectors+j], b.YMM()
				p.broadcast(at(tiles, i*p.bytes), weight)
				p.multiplyAdd(sum, sum, norm)
				p.multiplyAdd(sum, weight, total)
			}
			store(norm, at(norms, j*vec), nil)
			store(total, at(weighted, j*vec), nil)
		}
		advance(tileRows*p.bytes, tiles)
		b.SUBQ(operand.I32(tileRows), depth)
	})
	finish()
}
