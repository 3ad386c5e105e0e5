package table

import (
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

func TestOverviewMarksOnlyTheBaseline(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 9)},
		Objectives: []moea.Objective{moea.Minimize("mass")},
		Baseline:   map[string]float64{"x": 2},
	}
	designs := lists.Map([]float64{1, 2, 3}, func(x float64) moea.Solution {
		return moea.Solution{Trial: moea.Trial{X: []float64{x}}, Outcome: moea.Outcome{F: []float64{x}}}
	})
	for _, brief := range []bool{false, true} {
		overview := Overview(problem, designs, brief)
		marks := slices.Concat(overview.Pick([]string{BaselineColumn}).Rows...)
		if !slices.Equal(marks, []any{nil, true, nil}) || slices.Contains(overview.Columns, "x") == brief {
			t.Errorf("with brief %v, got:\n%s", brief, aligned(t, overview))
		}
	}
}
