package pareto_test

import (
	"fmt"

	"github.com/paretogen/paretogen/moea/pareto"
)

func ExampleFronts() {
	points := [][]float64{{1, 4}, {3, 3}, {2, 2}, {4, 1}, {4, 4}}
	fmt.Println(pareto.Fronts(points))
	// Output: [[0 2 3] [1] [4]]
}

func ExampleLattice() {
	fmt.Println(pareto.Lattice(2, 4))
	// Output: [[0 1] [0.25 0.75] [0.5 0.5] [0.75 0.25] [1 0]]
}
