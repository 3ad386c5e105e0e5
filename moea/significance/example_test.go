package significance_test

import (
	"fmt"

	"github.com/paretogen/paretogen/moea/significance"
)

func ExampleRankSum() {
	larger, p := significance.RankSum([]float64{0.11, 0.12, 0.10, 0.14}, []float64{0.21, 0.19, 0.25, 0.18})
	fmt.Printf("larger in %.0f%% of pairs, p = %.3f\n", 100*larger, p)
	// Output: larger in 0% of pairs, p = 0.029
}
