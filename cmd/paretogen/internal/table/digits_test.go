package table

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// shownDesigns reads the designs back from a worksheet's text.
func shownDesigns(t rapid.TB, problem moea.Problem, designs [][]float64) (shown [][]float64) {
	t.Helper()
	var trials []moea.Trial
	for i, x := range designs {
		trials = append(trials, moea.Trial{ID: i + 1, X: x})
	}
	for _, line := range strings.Split(strings.TrimSpace(text(t, Worksheet(problem, trials), 0)), "\n")[1:] {
		var x []float64
		for _, word := range strings.Fields(line)[1:] {
			value, err := strconv.ParseFloat(word, 64)
			if err != nil {
				t.Fatal(err)
			}
			x = append(x, value)
		}
		shown = append(shown, x)
	}
	return shown
}

func TestTextKeepsDesignsApartAndWithinBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-1e9, 1e9).Draw(t, "low")
		width := max(math.Abs(low), 1) * math.Pow(10, rapid.Float64Range(-9, 1).Draw(t, "width"))
		v := moea.Real("x", low, low+width)
		designs := [][]float64{{v.Min}, {v.Max}}
		for _, k := range rapid.SliceOfN(rapid.IntRange(1, 996), 1, 8).Draw(t, "places") {
			designs = append(designs, []float64{low + width*float64(k)/997})
		}
		shown := shownDesigns(t, moea.Problem{Variables: []moea.Variable{v}}, designs)
		for i, x := range designs {
			if v.Check(shown[i][0]) != nil || math.Abs(shown[i][0]-x[0]) > width/999 {
				t.Fatalf("%v is shown as %v", x, shown[i])
			}
			for k, other := range designs {
				if (x[0] < other[0]) != (shown[i][0] < shown[k][0]) {
					t.Fatalf("%v and %v are shown as %v and %v", x, other, shown[i], shown[k])
				}
			}
		}
	})
}

func TestTextKeepsStepsAndRules(t *testing.T) {
	problem := moea.Problem{
		Variables: []moea.Variable{moea.Real("a", 0, 1), {Name: "b", Max: 1, Step: 1.0 / 1024}},
		Rules:     []moea.Rule{moea.Require("3a <= 2", func(x []float64) bool { return 3*x[0] <= 2 })},
	}
	shown := shownDesigns(t, problem, [][]float64{{0.66666661, 0}, {1.0 / 7, 1023.0 / 1024}})
	for _, x := range shown {
		if err := problem.Check(x); err != nil {
			t.Error(err)
		}
	}
	if shown[1][0] != 0.142857 {
		t.Errorf("six digits would do, but got %v", shown[1][0])
	}
}

func TestOneAnswerIsToldFromTheRunAndItsLimits(t *testing.T) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1)},
		Objectives:  []moea.Objective{moea.Minimize("pitch"), moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.AtMost("stress", 250)},
	}
	archive, err := moea.NewArchive(problem, moea.Solution{
		Trial: moea.Trial{ID: 1, X: []float64{0}}, Status: moea.OK, Outcome: moea.Outcome{F: []float64{1550.001, 9}, G: []float64{1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	answer := inverse.Answer{X: []float64{0.1 + 1e-12}, F: []float64{1550.0031234, 1.2345671}, G: []float64{250.00004123}, PFeasible: 1.0 / 3}
	table := Answers(problem, []inverse.Answer{answer}, false).Among(archive, moea.AtMost("mass", 1.2345672))
	const want = "x 0.1 pitch 1550.0031 mass 1.234567 stress 250.00004 p_feasible 0.333333"
	if got := strings.Join(strings.Fields(text(t, table, 0)), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAResultIsRoundedWithTheLimitThatWasTakenFromIt(t *testing.T) {
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("misfit"), moea.Minimize("mass")}}
	answer := inverse.Answer{X: []float64{0.5}, F: []float64{0.44999999999999996, 1.2345678}, PFeasible: 1}
	table := Answers(problem, []inverse.Answer{answer}, false).Among(nil, moea.AtMost("misfit", answer.F[0]), moea.AtMost("mass", answer.F[1]))
	const want = "misfit 0.45 mass 1.2345678 "
	if got := strings.Join(strings.Fields(text(t, table, 0)), " "); !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
