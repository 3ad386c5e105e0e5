package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile of 4 rows by 3 vectors takes twelve registers for its sums and leaves
// four for the operands.
const (
	tileRows    = 4
	tileVectors = 3
)

// A step adds one term to each sum of a tile, from a column of a and a row of
// the panel.
type step func(sums [][]reg.VecVirtual, column []operand.Mem, row reg.Register)

func productStep(sums [][]reg.VecVirtual, column []operand.Mem, row reg.Register) {
	ys := make([]reg.VecVirtual, len(sums[0]))
	for j := range ys {
		ys[j] = load(at(row, j*vec), nil)
	}
	for i, m := range column {
		x := broadcast(m)
		for j, y := range ys {
			b.VFMADD231PD(x, y, sums[i][j])
		}
	}
}

// distanceStep takes two rows at a time, to leave a register for the difference.
func distanceStep(sums [][]reg.VecVirtual, column []operand.Mem, row reg.Register) {
	for first := 0; first < tileRows; first += 2 {
		xs := []reg.VecVirtual{broadcast(column[first]), broadcast(column[first+1])}
		for j := range sums[0] {
			y := load(at(row, j*vec), nil)
			for i, x := range xs {
				d := b.YMM()
				b.VSUBPD(x, y, d)
				b.VFMADD231PD(d, d, sums[first+i][j])
			}
		}
	}
}

// panel writes the kernel that runs tiles down one panel, with a version for
// each number of vectors that the panel's width can need.
func panel(name string, addTerm step) {
	function(name, "func(c *float64, ldc int, a *float64, rowStep, termStep int, panel *float64, rows, width, terms int, alpha float64, add bool)")
	c, ldc := param("c"), stride("ldc")
	a, termStep := param("a"), stride("termStep")
	rows := param("rows")
	offsets := []reg.Register{nil, stride("rowStep"), b.GP64(), b.GP64()}
	b.LEAQ(indexed(offsets[1], offsets[1], 1), offsets[2])
	b.LEAQ(indexed(offsets[1], offsets[1], 2), offsets[3])

	for vectors := tileVectors; vectors > 0; vectors-- {
		narrower := label("narrower")
		b.CMPQ(argument("width"), operand.I32((vectors-1)*lanes))
		b.JLE(narrower)
		while(rows, 1, func() {
			// A short last tile repeats its final row and stores it once.
			previous := clone(operand.I32(0))
			for i := 1; i < tileRows; i++ {
				b.CMPQ(rows, operand.I32(i))
				b.CMOVQLE(previous, offsets[i])
				previous = offsets[i]
			}
			storeTile(sumTile(vectors, a, offsets, termStep, addTerm), c, ldc, rows)
			b.LEAQ(indexed(a, offsets[1], tileRows), a)
		})
		mark(narrower)
	}
	finish()
}

func sumTile(vectors int, a reg.Register, offsets []reg.Register, termStep reg.Register, addTerm step) [][]reg.VecVirtual {
	p, row, terms := clone(a), param("panel"), param("terms")
	sums := make([][]reg.VecVirtual, tileRows)
	column := make([]operand.Mem, tileRows)
	for i := range sums {
		sums[i] = zeros(vectors)
		column[i] = at(p, 0)
		if i > 0 {
			column[i] = indexed(p, offsets[i], 1)
		}
	}
	for _, unroll := range []int{2, 1} {
		countDown(terms, unroll, func() {
			for range unroll {
				addTerm(sums, column, row)
				b.ADDQ(termStep, p)
				advance(tileVectors*vec, row)
			}
		})
	}
	return sums
}

// storeTile writes up to four rows, moving c past them and lowering rows.
func storeTile(sums [][]reg.VecVirtual, c, ldc, rows reg.Register) {
	done := label("stored")
	alpha := broadcast(argument("alpha"))
	write := func(add bool, lastMask reg.VecVirtual) {
		for _, row := range sums {
			for j, sum := range row {
				var mask reg.VecVirtual
				if j == len(row)-1 {
					mask = lastMask
				}
				if add {
					b.VFMADD213PD(load(at(c, j*vec), mask), alpha, sum)
				} else {
					b.VMULPD(alpha, sum, sum)
				}
				store(sum, at(c, j*vec), mask)
			}
			b.ADDQ(ldc, c)
			b.DECQ(rows)
			b.JZ(done)
		}
		b.JMP(done)
	}
	setOrAdd := func(mask reg.VecVirtual) {
		set := label("set")
		b.CMPB(argument("add"), operand.U8(0))
		b.JE(set)
		write(true, mask)
		mark(set)
		write(false, mask)
	}
	ragged := param("width")
	b.ANDQ(operand.I32(lanes-1), ragged)
	unlessZero(ragged, func() { setOrAdd(firstLanes(ragged)) })
	setOrAdd(nil)
	mark(done)
}

func eliminate() {
	function("eliminateAVX2", "func(y []float64, x *float64, ldx int, factors *float64, step, terms int, scale float64)")
	y, n := base("y"), length("y")
	x, ldx, step := param("x"), stride("ldx"), stride("step")
	scale := broadcast(argument("scale"))
	for _, vectors := range []int{8, 3, 1} {
		countDown(n, vectors*lanes, func() {
			sums := make([]reg.VecVirtual, vectors)
			for j := range sums {
				sums[j] = load(at(y, j*vec), nil)
			}
			row, factors := clone(x), param("factors")
			countDown(param("terms"), 1, func() {
				factor := broadcast(at(factors, 0))
				for j, sum := range sums {
					b.VFNMADD231PD(at(row, j*vec), factor, sum)
				}
				b.ADDQ(ldx, row)
				b.ADDQ(step, factors)
			})
			for j, sum := range sums {
				b.VMULPD(scale, sum, sum)
				store(sum, at(y, j*vec), nil)
			}
			advance(vectors*vec, x, y)
		})
	}
	finish()
}
