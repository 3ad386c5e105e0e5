package runfile

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

// river has the array flow, and the formulas that are given as names and texts in turn.
func river(t *testing.T, seen []float64, formulas ...string) moea.Problem {
	t.Helper()
	p := moea.Problem{
		Variables:   []moea.Variable{moea.Real("k", 0, 9)},
		Objectives:  []moea.Objective{moea.Minimize("misfit"), moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.Output("flow"), moea.Output("gap")},
	}
	if seen != nil {
		p.Data = map[string][]float64{"seen": seen}
	}
	for pair := range slices.Chunk(formulas, 2) {
		f, err := formula.ScopeOf(p).Output(pair[0], pair[1])
		must(t, err)
		p.Formulas = append(p.Formulas, f)
	}
	return p
}

// riverRun has two successes, the first with an array in Extra, and a failure that lacks only the cost.
// It is the content of testdata/version3.db. Neither may ever change.
func riverRun(t *testing.T) Run {
	t.Helper()
	run := Run{Problem: river(t, []float64{1, 2, 3}, "gap", "flow - seen", "misfit", "max(gap)")}
	for i, outputs := range []map[string][]float64{
		{"flow": {0.30000000000000004, math.Copysign(0, -1), 5e-324}, "cost": {7}},
		{"flow": {4, 4, 4}, "cost": {8}},
		{"flow": {5, 6, 1e300}},
	} {
		s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{float64(i)}}.Classified()}
		var err error
		s.Outcome, err = run.Problem.Complete(s.X, moea.Outcome{Arrays: outputs})
		s.Conclude(err)
		run.Solutions = append(run.Solutions, s)
	}
	run.Solutions[0].Extra = map[string]json.RawMessage{"depth": []byte("[1.5,2.5]")}
	return run
}

func ask(t *testing.T, path, statement string) (text string) {
	t.Helper()
	db, err := connect(path, "mode=rw")
	must(t, err)
	defer db.Close()
	must(t, db.QueryRow(statement).Scan(&text))
	return text
}

func TestArraysReadBackExactly(t *testing.T) {
	run := riverRun(t)
	created := filepath.Join(t.TempDir(), "run.db")
	must(t, Create(created, run.Problem, run.Seed, run.Solutions))
	for _, path := range []string{save(t, run), created} {
		got, err := Read(path)
		must(t, err)
		wantEqual(t, got.Solutions, run.Solutions)
		wantEqual(t, ask(t, path, `SELECT hex(data) || ' ' || json_type(constraints, '$.gap') FROM evaluations JOIN arrays ON key = constraints ->> 'flow' WHERE id = 2`),
			"000000000000104000000000000010400000000000001040 null")

		aside := []moea.Aside{{Solution: run.Solutions[2], Reason: moea.Retracted}}
		must(t, Amend(path, func(Run) (Amendment, error) { return Amendment{SetAside: aside}, nil }))
		f := open(t, path, run)
		must(t, f.Reopen([]int{1}, nil))
		must(t, f.Close())
		got, err = Read(path)
		must(t, err)
		wantEqual(t, got.Aside, append(aside, moea.Aside{Solution: run.Solutions[0], Reason: moea.Doubted}))
	}
}

func TestVersion3FileOpensWhole(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "run.db"), riverRun(t)
	must(t, os.WriteFile(path, content(t, "testdata/version3.db"), 0o600))
	got, err := Read(path)
	must(t, err)
	wantEqual(t, got.Solutions, want.Solutions)
	wantEqual(t, got.Problem.Clauses(), want.Problem.Clauses())
}

func TestChangeOfMindKeepsArrays(t *testing.T) {
	original := riverRun(t)
	dropped := river(t, nil, "gap", "k", "misfit", "k")
	dropped.Constraints = dropped.Constraints[1:]
	listed, resized := riverRun(t).Problem, riverRun(t).Problem
	listed.Constraints = append(listed.Constraints, moea.Output("depth"))
	resized.Constraints[0].Size, resized.Formulas = 4, river(t, nil, "gap", "flow", "misfit", "k").Formulas
	for name, c := range map[string]struct {
		problem moea.Problem
		seen    func([]moea.Solution) any
		want    any
		stored  string
	}{
		"data":    {river(t, []float64{9, 0, 9}, "gap", "flow - seen", "misfit", "max(gap)"), func(s []moea.Solution) any { return s[1].F }, []float64{4, 8}, "3"},
		"formula": {river(t, nil, "gap", "diff(flow)", "misfit", "sum(flow)"), func(s []moea.Solution) any { return s[1].F }, []float64{12, 8}, "3"},
		"dropped": {dropped, func(s []moea.Solution) any { return string(s[1].Extra["flow"]) }, "[4,4,4]", "0"},
		"listed":  {listed, func(s []moea.Solution) any { return s[0].Arrays["depth"] }, []float64{1.5, 2.5}, "4"},
		"resized": {resized, func(s []moea.Solution) any { return s[1].Status }, moea.Incomplete, "3"},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, original)
			reopened := func(problem moea.Problem) []moea.Solution {
				must(t, open(t, path, Run{Problem: problem}).Close())
				run, err := Read(path)
				must(t, err)
				return run.Solutions
			}
			wantEqual(t, c.seen(reopened(c.problem)), c.want)
			wantEqual(t, ask(t, path, `SELECT count(*) FROM arrays`), c.stored)
			wantEqual(t, reopened(original.Problem), original.Solutions)
		})
	}
}

func TestChangedArrayIsNoticed(t *testing.T) {
	run := riverRun(t)
	for _, id := range []string{"1", "2"} {
		for _, edit := range []string{`UPDATE arrays SET data = zeroblob(24)`, `DELETE FROM arrays`} {
			path := save(t, run)
			key := ask(t, path, `SELECT constraints ->> 'flow' FROM evaluations WHERE id = `+id)
			must(t, Amend(path, func(Run) (Amendment, error) {
				return Amendment{SetAside: []moea.Aside{{Solution: run.Solutions[1], Reason: moea.Retracted}}}, nil
			}))
			ask(t, path, edit+` WHERE key = '`+key+`' RETURNING key`)
			_, err := Read(path)
			wantError(t, err, "damaged", `"flow"`, "missing or has been changed")
		}
	}
}

func TestOnlyArraysNeedVersion3(t *testing.T) {
	sized, declared := river(t, nil), river(t, nil)
	sized.Variables = moea.Sized(moea.Real("k", 0, 9), 2)
	declared.Constraints[0].Size = 3
	measured := riverRun(t)
	measured.Problem, measured.Solutions = river(t, nil), measured.Solutions[2:]
	for name, c := range map[string]struct {
		run  Run
		want string
	}{
		"numbers":        {sample(), "2"},
		"plain formula":  {Run{Problem: river(t, nil, "misfit", "max(flow, gap)")}, "2"},
		"reduction":      {Run{Problem: river(t, nil, "misfit", "max(flow)")}, "3"},
		"data":           {Run{Problem: river(t, []float64{1, 2})}, "3"},
		"sized variable": {Run{Problem: sized}, "3"},
		"declared size":  {Run{Problem: declared}, "3"},
		"result":         {measured, "3"},
	} {
		path := save(t, c.run)
		c.run.Seed++
		must(t, open(t, path, c.run).Close())
		if got := ask(t, path, `PRAGMA user_version`); got != c.want {
			t.Errorf("%s: the version is %s, want %s", name, got, c.want)
		}
	}
}

func TestListingAnArrayOfChangingLengthLeavesARunThatOpens(t *testing.T) {
	run := riverRun(t)
	run.Solutions[1].Extra = map[string]json.RawMessage{"depth": []byte("[1,2,3]")}
	path := save(t, run)
	run.Problem.Constraints = append(run.Problem.Constraints, moea.Output("depth"))
	solutions, _, err := open(t, path, run).Load()
	must(t, err)
	archive, err := moea.NewArchive(run.Problem, solutions...)
	must(t, err)
	odd, _ := archive.Solution(2)
	wantEqual(t, []any{odd.Error, odd.Arrays["depth"]}, []any{`output "depth" has 3 values, but had 2 values in evaluation 1`, []float64{1, 2, 3}})
}

func TestAFormulaThatFitsNoStoredArrayIsRefused(t *testing.T) {
	run := riverRun(t)
	path := save(t, run)
	for want, problem := range map[string]moea.Problem{
		`"flow - seen"`:    river(t, []float64{1, 2}, "gap", "flow - seen", "misfit", "max(gap)"),
		`"flow[3]"`:        river(t, nil, "gap", "flow", "misfit", "flow[3]"),
		"gives 3 values, ": river(t, nil, "gap", "flow", "misfit", "2 * gap"),
	} {
		if _, err := Open(path, problem, run.Seed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and lacks %s", err, want)
		}
	}
}
