package explain_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

func explained(problem moea.Problem, rows int, seed uint64, f func(x []float64) []float64) *explain.Report {
	space := moea.NewSpace(problem)
	var solutions []moea.Solution
	for h, u := range space.LatinHypercube(rows, moea.NewRNG(seed, 1)) {
		x := space.Decode(u)
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: h + 1, X: x}, Outcome: moea.Outcome{F: f(x)}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		log.Fatal(err)
	}
	report, err := explain.Run(context.Background(), archive, surrogate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return report
}

func ExampleRun() {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("span", 1, 2), moea.Real("paint", 0, 1), moea.Int("ribs", 0, 4)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("reach")},
	}
	report := explained(problem, 60, 1, func(x []float64) []float64 { return []float64{x[0] + x[2], x[0]} })
	fmt.Printf("%s: %.1f\n", report.Outputs[1].Name, report.Outputs[1].Importance)
	for _, bound := range report.Pressed {
		fmt.Println(bound.Variable, "presses on", bound.Value)
	}
	// Output:
	// reach: [1.0 0.0 0.0]
	// ribs presses on 0
}

// The indices follow from the function's variances in closed form (Ishigami and Homma, 1990).
func TestImportancesAreSobolIndices(t *testing.T) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("y"), moea.Minimize("noise")}}
	for _, name := range []string{"a", "b", "c"} {
		problem.Variables = append(problem.Variables, moea.Real(name, -math.Pi, math.Pi))
	}
	p4 := math.Pow(math.Pi, 4)
	first, second, joint := (1+0.02*p4)*(1+0.02*p4)/2, 49.0/8, 0.01*p4*p4*8/225
	all, rng := first+second+joint, moea.NewRNG(1, 2)
	report := explained(problem, 200, 1, func(x []float64) []float64 {
		return []float64{math.Sin(x[0])*(1+0.1*math.Pow(x[2], 4)) + 7*math.Pow(math.Sin(x[1]), 2), rng.Float64()}
	})
	y := report.Outputs[0]
	t.Logf("total %.3f, first order %.3f", y.Importance, y.Alone)
	for j, want := range [][2]float64{{first + joint, first}, {second, second}, {joint, 0}} {
		if math.Abs(y.Importance[j]-want[0]/all) > 0.05 || math.Abs(y.Alone[j]-want[1]/all) > 0.05 {
			t.Errorf("variable %d has %.3f and %.3f alone, want %.3f and %.3f", j, y.Importance[j], y.Alone[j], want[0]/all, want[1]/all)
		}
	}
	if !y.Credible() || report.Outputs[1].Credible() {
		t.Errorf("the fits are %.2f for the function and %.2f for noise", y.Fit, report.Outputs[1].Fit)
	}
}
