package problems_test

import (
	"fmt"
	"log"

	"github.com/paretogen/paretogen/moea/problems"
)

func ExampleNew() {
	zdt2, err := problems.New("zdt2", problems.Size{Variables: 3})
	if err != nil {
		log.Fatal(err)
	}
	f, _ := zdt2.Values([]float64{0.5, 0, 0})
	fmt.Println(f)
	fmt.Println(zdt2.Front(3))
	// Output:
	// [0.5 0.75]
	// [[0 1] [0.5 0.75] [1 0]]
}
