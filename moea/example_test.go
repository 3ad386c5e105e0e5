package moea_test

import (
	"fmt"
	"log"

	"github.com/paretogen/paretogen/moea"
)

// An archive keeps every evaluation in the user's units and signs, and knows the front.
func ExampleArchive() {
	evaluated := func(id int, thickness, stiffness, stress float64) moea.Solution {
		return moea.Solution{
			Trial:   moea.Trial{ID: id, X: []float64{thickness}},
			Outcome: moea.Outcome{F: []float64{2 * thickness, stiffness}, G: []float64{stress}},
			Status:  moea.OK,
		}
	}
	archive, err := moea.NewArchive(moea.Problem{
		Variables:   []moea.Variable{moea.Real("thickness", 1, 5)},
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
		Constraints: []moea.Constraint{moea.AtMost("stress", 250)},
	},
		evaluated(1, 1, 2, 300), // too much stress
		evaluated(2, 2, 6, 200),
		evaluated(3, 3, 5, 150), // beaten by 2
		evaluated(4, 4, 9, 100),
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range archive.Front() {
		fmt.Println(s.ID, s.F)
	}
	// Output:
	// 2 [4 6]
	// 4 [8 9]
}
