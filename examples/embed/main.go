// Embed optimises a Go function and then asks for a trade-off: a beam that
// should be light and stiff, within a limit on stress.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/paretogen/paretogen"
)

var problem = paretogen.Problem{
	Variables: []paretogen.Variable{
		paretogen.Real("width", 10, 80),   // mm
		paretogen.Real("height", 20, 150), // mm
		paretogen.Choice("metal", "aluminium", "titanium", "steel"),
	},
	Objectives:  []paretogen.Objective{paretogen.Minimize("mass"), paretogen.Maximize("stiffness")},
	Constraints: []paretogen.Constraint{paretogen.AtMost("stress", 120)},
}

// beam stands in for a costly simulation: a cantilever 1 m long, with 2 kN at its tip.
func beam(_ context.Context, x []float64) (f, g []float64, err error) {
	const length, load = 1000, 2000
	width, height, metal := x[0], x[1], int(x[2]) // a choice arrives as its index
	density := []float64{2.7e-6, 4.5e-6, 7.85e-6}[metal]
	modulus := []float64{70e3, 110e3, 210e3}[metal]
	inertia := width * height * height * height / 12
	mass := density * width * height * length                       // kg
	stiffness := 3 * modulus * inertia / (length * length * length) // N/mm
	stress := load * length * height / 2 / inertia                  // MPa
	return []float64{mass, stiffness}, []float64{stress}, nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	result, err := paretogen.Optimize(ctx, problem, paretogen.Func(beam), paretogen.Options{Budget: 80, Seed: 1})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d of %d evaluations are on the front\n", len(result.Front()), result.Archive.Calls())

	answer, err := result.Query(ctx, paretogen.Query{Best: "mass", AtLeast: map[string]float64{"stiffness": 2500}})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "lightest with a stiffness of 2500 N/mm: %s, %.1f x %.1f mm\n",
		problem.Variables[2].Value(answer.X[2]), answer.X[0], answer.X[1])
	fmt.Fprintf(out, "%s: mass %.2f ± %.2f kg, stiffness %.0f ± %.0f N/mm\n",
		answer.Source, answer.F[0], answer.FSD[0], answer.F[1], answer.FSD[1])
	return nil
}
