package inverse

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
)

// A netScale takes a table to the units in which a network trains well, and back.
// All columns share one unit, so that distances keep their proportions.
type netScale struct {
	center []float64
	varies []bool
	unit   float64
}

// newNetScale centres the columns, and takes as its unit the largest deviation
// of one, once noise of the given deviation is added.
func newNetScale(table linalg.Matrix, noise float64) netScale {
	s := netScale{center: make([]float64, table.Cols), varies: make([]bool, table.Cols)}
	squares, share := make([]float64, table.Cols), 1/float64(table.Rows)
	for h := range table.Rows {
		linalg.Axpy(share, table.Row(h), s.center)
	}
	for h := range table.Rows {
		for j, v := range table.Row(h) {
			squares[j] += share * (v - s.center[j]) * (v - s.center[j])
		}
	}
	for j, variance := range squares {
		s.varies[j] = variance >= constantBelow*constantBelow
		s.unit = max(s.unit, math.Sqrt(variance+noise*noise))
		if !s.varies[j] {
			s.center[j] = table.At(0, j)
		}
	}
	if s.unit < constantBelow {
		s.unit = 1
	}
	return s
}

// apply returns the table in the network's units.
func (s netScale) apply(table linalg.Matrix) linalg.Matrix {
	scaled := table.Clone()
	for h := range scaled.Rows {
		row := scaled.Row(h)
		for j, v := range row {
			row[j] = (v - s.center[j]) / s.unit
		}
	}
	return scaled
}

// value returns what an output means for column j, before clipping.
func (s netScale) value(output float64, j int) float64 {
	if !s.varies[j] {
		return s.center[j]
	}
	return s.center[j] + s.unit*output
}

// designs returns the designs that a network's outputs stand for, clipped to the unit box.
func (s netScale) designs(outputs linalg.Matrix) linalg.Matrix {
	x := outputs.Clone()
	for h := range x.Rows {
		row := x.Row(h)
		for j, v := range row {
			row[j] = min(max(s.value(v, j), 0), 1)
		}
	}
	return x
}

// inBlocks applies f, which keeps the number of rows and returns width columns,
// to a few rows at a time, so that its working storage stays small.
func inBlocks(table linalg.Matrix, width int, f func(block linalg.Matrix) linalg.Matrix) linalg.Matrix {
	const blockRows = 128
	result := linalg.New(table.Rows, width)
	for first := 0; first < table.Rows; first += blockRows {
		block := f(table.Slice(first, min(first+blockRows, table.Rows), 0, table.Cols))
		for h := range block.Rows {
			copy(result.Row(first+h), block.Row(h))
		}
	}
	return result
}
