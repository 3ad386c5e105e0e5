package moea_test

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/nsga"
	"github.com/paretogen/paretogen/operators"
)

func curveProblem(t *testing.T, formulas map[string]string) moea.Problem {
	t.Helper()
	p := moea.Problem{
		Variables:   moea.Sized(moea.Real("x", 0, 1), 2),
		Objectives:  []moea.Objective{moea.Minimize("peak"), moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.Output("flow"), moea.Output("miss")},
		Data:        map[string][]float64{"seen": {1, 2, 3}},
	}
	for _, name := range []string{"peak", "miss"} {
		f, err := formula.ScopeOf(p).Output(name, formulas[name])
		if err != nil {
			t.Fatal(err)
		}
		p.Formulas = append(p.Formulas, f)
	}
	return p
}

func TestAnOutcomeWithArraysIsCompletedAndReadBack(t *testing.T) {
	p := curveProblem(t, map[string]string{"peak": "max(abs(miss))", "miss": "flow - seen"})
	s := moea.Solution{Trial: moea.Trial{ID: 1, X: []float64{0, 1}}.Classified(), Status: moea.OK}
	var err error
	if s.Outcome, err = p.Complete(s.X, moea.Outcome{Arrays: map[string][]float64{"flow": {1, -2, 4}, "mass": {7}}}); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.F, []float64{4, 7}) || !slices.Equal(p.Arrays(s)["miss"], []float64{0, -4, 1}) {
		t.Errorf("got %v and %v", s.F, p.Arrays(s))
	}
	if again, err := p.Read(p.Observe(s)); err != nil || !reflect.DeepEqual(again, s) {
		t.Errorf("read back as %+v, %v", again, err)
	}
	archive, err := moea.NewArchive(p, s)
	if err != nil || !slices.Equal(archive.Problem().ArrayNames(), []string{"flow", "miss"}) || p.ArrayNames() != nil {
		t.Errorf("the archive knows the arrays %v, %v", archive.Problem().ArrayNames(), err)
	}

	for want, outputs := range map[string]map[string][]float64{
		`"flow" holds NaN at position 1`:                                {"flow": {1, math.NaN(), 3}, "mass": {1}},
		`"flow - seen" for "miss", an array of 2 values meets one of 3`: {"flow": {1, 2}, "mass": {1}},
		`"mass" has 2 values, where one number is needed`:               {"flow": {1, 2, 3}, "mass": {1, 2}},
		`"flow" is an empty array`:                                      {"flow": {}, "mass": {1}},
		`"flw" is none that the problem measures`:                       {"flw": {1, 2, 3}, "mass": {1}},
		`"flow" has no finite value`:                                    {"mass": {1}},
	} {
		if _, err := p.Complete(s.X, moea.Outcome{Arrays: outputs}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	unreduced := curveProblem(t, map[string]string{"peak": "miss", "miss": "flow - seen"})
	if err := unreduced.Validate(); err == nil || !strings.Contains(err.Error(), `"peak" gives 3 values`) {
		t.Errorf("an objective of three values gives %v", err)
	}
}

func TestAnArrayKeepsItsLength(t *testing.T) {
	p := curveProblem(t, map[string]string{"peak": "max(flow)", "miss": "flow[0]"})
	run := func(p moea.Problem, odd int) (*moea.Archive, error) {
		e, err := moea.NewEngine(moea.Config{Problem: p, Selection: nsga.II{}, Operator: operators.SBX{}, Population: 4, Initial: 4, Batch: 2, Budget: 20})
		if err != nil {
			t.Fatal(err)
		}
		calls := 0
		var short []float64
		_, err = e.Run(t.Context(), moea.ArrayFunc(func(_ context.Context, x []float64) (map[string][]float64, error) {
			if calls++; calls == odd {
				short = slices.Clone(x)
			}
			if slices.Equal(x, short) {
				return map[string][]float64{"flow": x, "mass": x[:1]}, nil
			}
			return map[string][]float64{"flow": append(x, 0), "mass": x[:1]}, nil
		}), moea.RunOptions{})
		return e.Archive(), err
	}
	archive, err := run(p, 3)
	if s, _ := archive.Solution(3); err != nil || len(archive.Points()) != 19 || s.Error != `output "flow" has 2 values, but had 3 values in evaluation 1` {
		t.Errorf("the run gives %v, and the third call %q", err, s.Error)
	}

	// If the first result is the odd one, the run stops early, and the size brings the others back.
	archive, err = run(p, 1)
	if err == nil || !strings.Contains(err.Error(), "give it the size 3") || archive.Len() > 8 {
		t.Fatalf("after %d calls, the run gives %v", archive.Len(), err)
	}
	sized := p
	sized.Constraints = []moea.Constraint{moea.Array("flow", 3), moea.Output("miss")}
	adopted, err := sized.Adopt(p, archive.Solutions())
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range adopted {
		if (s.Status == moea.OK) == slices.Equal(s.X, adopted[0].X) {
			t.Errorf("with the size, evaluation %d is %s: %s", s.ID, s.Status, s.Error)
		}
	}
}

func TestAnOddFirstSizeStopsARunAtACoarseLevelToo(t *testing.T) {
	p := moea.Problem{
		Variables:   []moea.Variable{moea.Real("x", 0, 1), moea.Fidelity("mesh", moea.Level{Value: 1, Cost: 1}, moea.Level{Value: 2, Cost: 10})},
		Objectives:  []moea.Objective{moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.Array("flow", 3)},
	}
	e, err := moea.NewEngine(moea.Config{Problem: p, Selection: nsga.II{}, Operator: operators.SBX{}, Population: 4, Initial: 6, Batch: 2, Budget: 20})
	if err != nil {
		t.Fatal(err)
	}
	var short []float64
	_, err = e.Run(t.Context(), moea.ArrayFunc(func(_ context.Context, x []float64) (map[string][]float64, error) {
		if short == nil || slices.Equal(x, short) {
			short = slices.Clone(x)
			return map[string][]float64{"flow": x, "mass": x[:1]}, nil
		}
		return map[string][]float64{"flow": append(x, 0), "mass": x[:1]}, nil
	}), moea.RunOptions{})
	if err == nil || !strings.Contains(err.Error(), "drop that level or start a new run") || e.Archive().Spent() > 1 {
		t.Errorf("at a cost of %v, the run gives %v", e.Archive().Spent(), err)
	}
}
