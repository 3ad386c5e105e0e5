package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

// A basis describes some arrays by a few coordinates each. Most curves differ from each other in far fewer ways than they have values.
type basis struct {
	centre []float64
	// vectors has a row for each coordinate. They are orthogonal, and equally long.
	vectors linalg.Matrix
	// coordinates has a row for each array. They are at most 1 in size.
	coordinates linalg.Matrix
}

const (
	// mostCoordinates bounds the cost. What takes more to describe could not be learned from a few hundred designs anyway.
	mostCoordinates = 48
	// leastRest is the share of the farthest array's distance from the centre that need not be described.
	leastRest = 1e-5
)

// newBasis takes each vector from the array that is described worst so far (Gram-Schmidt with pivoting). It copies no array.
func newBasis(arrays [][]float64) basis {
	b := basis{centre: make([]float64, len(arrays[0]))}
	for _, array := range arrays {
		linalg.Axpy(1/float64(len(arrays)), array, b.centre)
	}
	rests := lists.Map(arrays, func(array []float64) float64 { return linalg.SqDist(array, b.centre) })
	radius := math.Sqrt(floats.Max(rests))
	const rounding = 1e-12
	least := max(leastRest*radius, rounding*floats.Norm(b.centre, 2))
	var vectors, columns [][]float64
	for len(vectors) < mostCoordinates {
		vector := linalg.Sub(arrays[floats.MaxIdx(rests)], b.centre)
		for _, earlier := range vectors {
			linalg.Axpy(-linalg.Dot(earlier, vector), earlier, vector)
		}
		length := floats.Norm(vector, 2)
		if !(length > least) {
			break
		}
		floats.Scale(1/length, vector)
		origin := linalg.Dot(b.centre, vector)
		column := lists.Map(arrays, func(array []float64) float64 { return linalg.Dot(array, vector) - origin })
		for h, along := range column {
			rests[h] -= along * along
		}
		vectors, columns = append(vectors, vector), append(columns, column)
	}
	if len(vectors) > 0 {
		b.vectors, b.coordinates = linalg.FromRows(vectors), linalg.FromRows(columns).T()
		floats.Scale(radius, b.vectors.Data)
		floats.Scale(1/radius, b.coordinates.Data)
	}
	return b
}

// arrays returns the array that each row of coordinates describes.
func (b basis) arrays(coordinates linalg.Matrix) [][]float64 {
	product := linalg.New(coordinates.Rows, len(b.centre))
	linalg.Mul(product, coordinates, b.vectors)
	arrays := product.ToRows()
	for _, array := range arrays {
		floats.Add(array, b.centre)
	}
	return slices.Clip(arrays)
}
