package cli

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestGainsOnTheBaseline(t *testing.T) {
	// A row is a design's load, mass, life and stress. The first is the baseline's, and has no outputs if that failed.
	for _, c := range []struct {
		rows [][]float64
		want string
	}{
		{
			[][]float64{{1, 10, 100, 5}, {1, 9, 100, 5}, {1, 5, 20, 5}, {1, 12, 150, 5}, {1, 1, 900, 7}},
			"number 1, with mass 10 kg, life 100.\n" +
				"  mass: 1 kg better (10%) in number 2, with no other objective worse; otherwise up to 5 kg better (50%) in number 3\n" +
				"  life: 50 better (50%) in number 4, but only where another objective is worse\n",
		},
		{[][]float64{{1, 10, 100, 7}, {1, 11, 90, 5}}, "stress is 7, and must be at most 6.\n  mass: no feasible design is better\n"},
		{[][]float64{{1}, {1, 9, 100, 5}}, "gave no result, so nothing is compared with it. It failed: no mesh\n"},
		{[][]float64{{1, 10, 100, 5}, {2, 1, 900, 5}}, "query run.db --given load=1 --best mass --no-worse-than baseline\n"},
		{[][]float64{{1, 10, 100, 5}, {2, 1, 900, 5}, {1, 8, 100, 5}}, "under load=1.\n  mass: 2 kg better (20%) in number 3, with no other objective worse\n  life: no feasible design is better\n"},
		{nil, "has no complete result yet"},
	} {
		problem := moea.Problem{
			Variables:   []moea.Variable{moea.Real("x", 0, 9), moea.Condition(moea.Int("load", 1, 1))},
			Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("life")},
			Constraints: []moea.Constraint{moea.AtMost("stress", 6)},
			Baseline:    map[string]float64{"x": 0, "load": 1}, Units: map[string]string{"mass": "kg"},
		}
		var solutions []moea.Solution
		for i, row := range c.rows {
			s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{float64(i), row[0]}}, Status: moea.Failed, Error: "no mesh"}
			if len(row) > 1 {
				s.Status, s.Error, s.F, s.G = moea.OK, "", row[1:3], row[3:]
			}
			problem.Variables[1].Max = max(problem.Variables[1].Max, row[0])
			solutions = append(solutions, s)
		}
		archive, err := moea.NewArchive(problem, solutions...)
		if err != nil {
			t.Fatal(err)
		}
		var said strings.Builder
		if summarizeBaseline(&said, archive, "run.db"); !strings.Contains(said.String(), c.want) {
			t.Errorf("got:%s\nwant:\n%s", said.String(), c.want)
		}
	}
}
