package descent_test

import (
	"context"
	"fmt"

	"github.com/paretogen/paretogen/inverse/internal/descent"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// The point nearest to (0.8, 0.6) with x + y at most 1 is (0.6, 0.4).
func ExampleDescent() {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1)},
		Objectives:  []moea.Objective{moea.Minimize("square")},
		Constraints: []moea.Constraint{moea.AtMost("sum", 1)},
	}
	archive, _ := moea.NewArchive(problem)
	for h, x := range archive.Space().LatinHypercube(40, moea.NewRNG(1, 0)) {
		outcome := moea.Outcome{F: []float64{(x[0]-0.8)*(x[0]-0.8) + (x[1]-0.6)*(x[1]-0.6)}, G: []float64{x[0] + x[1]}}
		_ = archive.Add(moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: outcome, Status: moea.OK})
	}
	fitted, _ := surrogate.Fit(context.Background(), archive, surrogate.Options{})
	scale := moea.NewScale(problem, moea.Best(archive.Points()), archive.Points())

	d := descent.Problem{Surrogate: fitted, Space: archive.Space(), Scale: scale, Goal: preference.Whole(problem), Confidence: 0.5}.From([]float64{0.3, 0.5})
	d.Aim = func(z, _ []float64) float64 { return z[0] }
	for range 4 {
		d.Minimize(30)
		d.Tighten()
	}
	fmt.Printf("%.2f\n", d.Place())
	// Output: [0.60 0.40]
}
