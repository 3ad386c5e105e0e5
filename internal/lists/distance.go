package lists

import (
	"github.com/paretogen/paretogen/internal/linalg"
)

// squaredDistance spares a short vector the call of a kernel.
func squaredDistance(x, y []float64) (sum float64) {
	if len(x) > 8 {
		return linalg.SqDist(x, y)
	}
	for j, v := range x {
		sum += (v - y[j]) * (v - y[j])
	}
	return sum
}

// Nearest returns the positions of the k rows nearest to x, nearest first.
func Nearest(rows [][]float64, x []float64, k int) []int {
	return Lowest(len(rows), k, func(h int) float64 { return linalg.SqDist(rows[h], x) })
}
