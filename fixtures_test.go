package paretogen_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func unitProblem(variables int, objectives ...string) (p moea.Problem) {
	for j := range variables {
		p.Variables = append(p.Variables, moea.Real(fmt.Sprint("x", j+1), 0, 1))
	}
	for _, name := range objectives {
		p.Objectives = append(p.Objectives, moea.Minimize(name))
	}
	return p
}

func evaluatorOf(values func(x []float64) (f, g []float64)) moea.Func {
	return func(_ context.Context, x []float64) (f, g []float64, err error) {
		f, g = values(slices.Clone(x))
		return f, g, nil
	}
}

func query(t *testing.T, result *paretogen.Result, q inverse.Query) inverse.Answer {
	t.Helper()
	answer, err := result.Query(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

type byName = map[string]float64

func bowl(x []float64) (f, g []float64) {
	return []float64{x[0], 1 - math.Sqrt(x[0]) + offBowl(x)}, nil
}

// offBowl is how far a design of four variables is from the Pareto set of bowl.
func offBowl(x []float64) (g float64) {
	for _, v := range x[1:] {
		g += (v - 0.3) * (v - 0.3)
	}
	return g
}
