package table

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// curved returns an answer whose variable area and output flow have some sizes. flow is 1 but for a peak and a dip.
func curved(areas, flows int) (moea.Problem, inverse.Answer) {
	problem := moea.Problem{Variables: moea.Sized(moea.Real("area", 0, 99), areas), Objectives: []moea.Objective{moea.Minimize("f")}, Constraints: []moea.Constraint{moea.Array("flow", flows)}}
	a := inverse.Answer{F: []float64{7}, FSD: []float64{0.5}, G: []float64{0}, GSD: []float64{0}, PFeasible: 1, Source: inverse.Predicted}
	for j := range areas {
		a.X = append(a.X, float64(j)+0.5)
	}
	var c surrogate.Curve
	for range flows {
		c.Values, c.SD = append(c.Values, 1), append(c.SD, 0.25)
	}
	c.Values[flows/3], c.Values[flows-1] = 9, -0.1-0.2
	a.Curves = map[string]surrogate.Curve{"flow": c}
	return problem, a
}

func printed(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func aligned(t *testing.T, table Table) string {
	t.Helper()
	return printed(t, func(w io.Writer) error { return table.WriteText(w, 0) })
}

func TestCurvesAreWholeInCSVAndJSON(t *testing.T) {
	problem, a := curved(2, 3)
	a.Curves["flow"].Values[0], a.Curves["flow"].Values[2] = math.NaN(), math.Nextafter(0.3, 1)
	table := Answers(problem, []inverse.Answer{a}, false)
	if got, want := printed(t, table.WriteCSV), "area[0],area[1],f,f_sd,flow[0],flow[1],flow[2],flow_sd[0],flow_sd[1],flow_sd[2],p_feasible,source,id\n"+
		"0.5,1.5,7,0.5,,9,0.30000000000000004,0.25,0.25,0.25,1,predicted,\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, want := printed(t, table.WriteJSON), `{"area": [0.5,1.5], "f": 7, "f_sd": 0.5, "flow": [null,9,0.30000000000000004], "flow_sd": [0.25,0.25,0.25], `; !strings.Contains(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	a.Curves = nil
	if got := printed(t, Answers(problem, []inverse.Answer{a}, false).WriteCSV); strings.Contains(got, "flow") {
		t.Errorf("an answer without curves has columns for them:\n%s", got)
	}
}

func TestLongArraysFitAScreen(t *testing.T) {
	problem, a := curved(30, 1000)
	for _, c := range []struct {
		answers []inverse.Answer
		want    []string
	}{
		{[]inverse.Answer{a}, []string{"area[24:30] 24.5 25.5 26.5 27.5 28.5 29.5", "▂█▂", "▂▁ -0.3 to 9", "333 9 0.25 greatest", "999 -0.3 0.25 least", "12 of 1000"}},
		{[]inverse.Answer{a, a}, []string{"█ 0.5 to 29.5", "▂█▂", "▂▁ -0.3 to 9 up to 0.25"}},
	} {
		text := aligned(t, Answers(problem, c.answers, false))
		for _, want := range c.want {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
				t.Errorf("%q is not in\n%s", want, text)
			}
		}
		for i, line := range strings.Split(text, "\n") {
			if i > 30 || len([]rune(line)) > 110 {
				t.Fatalf("it does not fit:\n%s", text)
			}
		}
	}
}

func TestWorksheetHasEveryElement(t *testing.T) {
	problem, a := curved(9, 2)
	form := Worksheet(problem, []moea.Trial{{ID: 1, X: a.X}, {ID: 2, X: a.X}})
	if got := printed(t, form.WriteCSV); !strings.Contains(got, "area[8],f,flow[0],flow[1]\n1,") || !strings.HasSuffix(got, "8.5,,,\n") {
		t.Errorf("got\n%s", got)
	}
	if got := aligned(t, form); !strings.Contains(got, "area[8]") {
		t.Errorf("got\n%s", got)
	}
}
