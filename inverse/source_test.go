package inverse

import (
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
	"github.com/paretogen/paretogen/moea"
)

// pastRun returns an archive of rows that each hold a design, then its objectives and constraints.
func pastRun(t *testing.T, problem moea.Problem, rows ...[]float64) *moea.Archive {
	t.Helper()
	d, m := len(problem.Variables), len(problem.Objectives)
	var solutions []moea.Solution
	for i, row := range rows {
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: i + 1, X: row[:d]}, Outcome: moea.Outcome{F: row[d : d+m], G: row[d+m:]}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestSourceTaskMatchesByName(t *testing.T) {
	target := moea.Problem{
		Variables: []moea.Variable{
			moea.Real("fixed", 1, 1), moea.Real("width", 0, 10), moea.Choice("alloy", "steel", "brass"),
			moea.LogReal("rate", 1, 100), moea.Int("ribs", 1, 4), moea.LogReal("gap", 1, 2),
		},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("life")},
	}
	source := pastRun(t, moea.Problem{
		Variables: []moea.Variable{
			moea.Choice("alloy", "wood", "Steel"), moea.Real("Width", 0, 20), moea.Real("own", 0, 4),
			moea.Real("rate", 1, 1000), moea.Int("ribs", 0, 9), moea.Real("gap", 0, 2),
		},
		Objectives:  []moea.Objective{moea.Maximize("life"), moea.Minimize("cost"), moea.Minimize("Mass")},
		Constraints: []moea.Constraint{moea.AtMost("stress", 0)},
	},
		[]float64{1, 15, 1, 1000, 5, 0 /**/, 10, 5, 1, 0},
		[]float64{0, 5, 2, 10, 1, 1 /**/, 30, 5, 3, 0},
		[]float64{0, 6, 2, 10, 1, 1 /**/, 30, 4, 3, 0}, // a repeat, but for its cost
		[]float64{0, 7, 2, 10, 1, 1 /**/, 20, 0, 4, 0}, // dominated, but for its cost
		[]float64{0, 8, 2, 10, 1, 1 /**/, 99, 0, 0, 1}, // infeasible
	)
	task, err := NewSourceTask("old", target, source)
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{-1, 1, 0, -1, 3, 4, -1}; !slices.Equal(task.Columns, want) {
		t.Errorf("columns %v, want %v", task.Columns, want)
	}
	if want := []float64{0, 1, 1.5, 0.25, 1.5, 1.125, 0, 1, 0, 0.5, 0.5, 0.5, 0.125, 0.5}; !oracle.AllClose(slices.Concat(task.X...), want, 1e-9) {
		t.Errorf("designs %v, want %v", task.X, want)
	}
	if !slices.Equal(slices.Concat(task.W...), []float64{0, 1, 1, 0}) {
		t.Errorf("preferences %v", task.W)
	}
}

func TestSourceTaskRefusalsAndSize(t *testing.T) {
	problem := func(second moea.Objective) moea.Problem {
		return moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 2000)}, Objectives: []moea.Objective{moea.Minimize("mass"), second}}
	}
	var rows [][]float64
	for i := range 2000 {
		rows = append(rows, []float64{float64(i), float64(i), float64(i)})
	}
	target := problem(moea.Maximize("life"))
	if task, err := NewSourceTask("old", target, pastRun(t, target, rows...)); err != nil || len(task.W) != maxSourceRows {
		t.Errorf("a long front gave %d rows and %v", len(task.W), err)
	}
	for want, source := range map[string]*moea.Archive{
		`from old: it has no objective "life", only mass, age`:   pastRun(t, problem(moea.Maximize("age")), rows[0]),
		`objective "life" is minimised there but maximised here`: pastRun(t, problem(moea.Minimize("life")), rows[0]),
		"no feasible evaluation":                                 pastRun(t, target),
	} {
		if _, err := NewSourceTask("old", target, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := matchNames([]string{"t", "T", "ab", "c"}, []string{"T", "AB", "Ab", " C"}); !slices.Equal(got, []int{-1, 0, -1, 3}) {
		t.Errorf("ambiguous names matched as %v", got)
	}
}
