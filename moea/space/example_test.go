package space_test

import (
	"fmt"

	"github.com/paretogen/paretogen/moea/space"
)

// Snap moves any place in the unit box to an allowed design.
func ExampleSpace_Snap() {
	s := space.New(space.Domain{
		Variables: []space.Variable{space.Int("sand", 0, 10), space.Int("cement", 0, 10), space.Choice("cure", "air", "steam")},
		Mixtures:  []space.Mixture{{Of: []string{"sand", "cement"}, Total: 10}},
	})
	u := []float64{0.95, 0.4, 0.8}
	fmt.Println(s.Snap(u), s.Decode(u))
	// Output: true [8 2 1]
}
