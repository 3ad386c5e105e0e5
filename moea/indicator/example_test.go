package indicator_test

import (
	"fmt"

	"github.com/paretogen/paretogen/moea/indicator"
)

func ExampleHypervolume() {
	points := [][]float64{{1, 3}, {2, 2}, {3, 1}}
	fmt.Println(indicator.Hypervolume(points, []float64{4, 4}))
	// Output: 6
}
