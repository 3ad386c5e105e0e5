package results

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

// pipes has the sized variable area, the array flow, and the array twice that a formula makes of that.
func pipes(t *testing.T) moea.Problem {
	t.Helper()
	p := moea.Problem{
		Variables:   moea.Sized(moea.Real("area", 0, 9), 2),
		Objectives:  []moea.Objective{moea.Minimize("peak"), moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.Output("flow"), moea.Output("twice")},
	}
	for name, text := range map[string]string{"peak": "max(flow)", "twice": "2 * flow"} {
		f, err := formula.ScopeOf(p).Output(name, text)
		if err != nil {
			t.Fatal(err)
		}
		p.Formulas = append(p.Formulas, f)
	}
	return p
}

func reshaped(content string, problem moea.Problem) (*sheet.Sheet, error) {
	s, err := sheet.Parse("t.csv", []byte(content), sheet.Options{Names: Names(problem)})
	if err != nil {
		return nil, err
	}
	return s, Reshape(s, problem)
}

func readArrays(content string, problem moea.Problem) (Rows, error) {
	s, err := reshaped(content, problem)
	if err != nil {
		return Rows{}, err
	}
	l, err := Match(s, problem, nil)
	if err != nil {
		return Rows{}, err
	}
	return l.Read()
}

func TestSpellingsOfArrays(t *testing.T) {
	for _, content := range []string{
		"area[0],area[1],cost,flow[0],flow[1],flow[2]\n1,2,7,0.5,-3,4\n",
		"flow[2],Flow [0],area[1],cost,flow[1],area[0]\n4,0.5,2,7,-3,1\n",
		"area_1,area_2,cost,flow_1,flow_2,flow_3\n1,2,7,0.5,-3,4\n",
		"area[1],area[2],cost,flow(1),flow(2),flow(3)\n1,2,7,0.5,-3,4\n",
		"area0,area1,cost,flow.000,flow.001,flow.002\n1,2,7,0.5,-3,4\n",
		"area[0];area[1];cost;flow;flow[0];flow[1];flow[2]\n1;2;7;;0,5;-3;4\n",
		"area,cost,flow\n\"[1, 2]\",7,\"[0.5, -3, 4]\"\n",
		"area,cost,flow\n[1. 2.],7,\"[ 5.0e-01 -3.0e+00\n  4.0e+00]\"\n",
		"area,cost,flow\n[1;2],7,\"[np.float64(0.5), np.float64(-3.0), np.int64(4)]\"\n",
		"area\tcost\tflow\n[1,2]\t7\t[0.5,-3,4]\n",
		`{"area": [1, 2], "cost": 7, "flow": [0.5, -3, 4]}`,
	} {
		rows, err := readArrays(content, pipes(t))
		if err != nil {
			t.Errorf("%s: %v", content, err)
		} else if s := rows.Solutions[0]; fmt.Sprint(s.X, s.F, s.Arrays, s.Extra) != "[1 2] [4 7] map[flow:[0.5 -3 4]] map[]" {
			t.Errorf("%s: got %+v", content, s)
		}
	}
}

func TestFaultsInArraysHaveTheirPlace(t *testing.T) {
	const columns = "area[0],area[1],cost,flow[0],flow[1],flow[2]\n1,2,7,1,2,3\n3,2,7,1,2,3\n"
	const lists = "area,cost,flow\n[1 2],7,[1 2 3]\n[3 2],7,[1 2 3]\n"
	for content, want := range map[string]string{
		columns + "2,2,7,1,,3":                            `row 4, column "flow[1]": the cell is empty; an array may have no gap`,
		columns + "2,2,7,1,2,":                            `row 4, column "flow[2]": the length of flow is 2, but 3 in row 2`,
		columns + "2,2,7,1,,":                             `row 4, column "flow[1]": the length of flow is 1, but 3`,
		columns + "2,2,7,1,2 mm,3":                        `row 4, column "flow[1]": the value is "2 mm"`,
		lists + "[2 2],7,[1 2 3 4]":                       `row 4, column "flow": the length of flow is 4, but 3`,
		lists + `[2 2],7,"[1,null,3]"`:                    `row 4, column "flow", position 1 of its list: there is no value; an array may have no gap`,
		lists + "[2 2],7,[1 ... 3]":                       `row 4, column "flow", position 1 of its list: the value is "..."`,
		lists + `[2 2],7,"[1,5; 2,5; 3]"`:                 `position 0 of its list: the value is "1,5"; a list holds`,
		lists + "[2 2 2],7,[1 2 3]":                       `row 4, column "area": the value is "[2 2 2]"; its length is 3, but area has the size 2`,
		lists + "[2 12],7,[1 2 3]":                        `row 4, column "area", position 1 of its list: the value is "12"; the study does not allow it`,
		"area,cost,flow[0],flow[1],flow[2]\n[1 2],7,1,2,": `row 2, column "flow[2]": the length of flow is 2, but 3 in the header`,
		"area,cost,flow[0],flow[2]\n[1 2],7,1,2":          `flow has no column between column "flow[0]" and column "flow[2]"`,
		"area,cost,flow[1],flow[2]\n[1 2],7,1,2":          `the first column of flow is column "flow[1]"`,
		"area,cost,flow1,flow_1\n[1 2],7,1,2":             `are the same element of flow`,
		"area_0,area_1,area_2,cost,flow\n1,2,3,7,[1 2]":   `has 3 columns from column "area_0" on, but area has the size 2`,
		"area,cost,flow[0],flow[1]\n[1 2],7,1,Inf":        `in row 2, flow[1] is "Inf"`,
		"area,cost,flow\n[1 2],7,\"[1, 2, NaN]\"\n":       `in row 2, flow[2] is "NaN"`,
		"area,cost,flow\n[1 2],7,[" + tooMany() + "]":     `row 2: flow has 100001 values`,
	} {
		if _, err := readArrays(content, pipes(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %.300v, want %s", content, err, want)
		}
	}
}

func tooMany() string { return strings.Repeat("1 ", moea.MaxSize+1) }

func TestExportedArraysReadBack(t *testing.T) {
	problem := pipes(t)
	archive, err := moea.NewArchive(problem)
	if err != nil {
		t.Fatal(err)
	}
	for i, outputs := range []map[string][]float64{
		{"flow": {0.1 + 0.2, -5e-324, 1e300}, "cost": {1}},
		{"flow": {1.234, 0, -999}, "cost": {2}},
		{"flow": {1, 2, 3}},
		{"flow": {1, 2, 3, 4}, "cost": {3}},
		{"flow": {1, math.NaN(), 3}, "cost": {4}},
	} {
		s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{float64(i), 1.0 / 3}}}
		s.Outcome, err = problem.Complete(s.X, moea.Outcome{Arrays: outputs, Extra: map[string]json.RawMessage{"depth": []byte("[1.5,2]")}})
		if s.Conclude(err); archive.Add(s) != nil {
			t.Fatal("the archive refuses", s)
		}
	}
	exported := table.History(archive, nil)
	for _, write := range []func(io.Writer) error{exported.WriteCSV, exported.WriteJSON} {
		var text bytes.Buffer
		if err := write(&text); err != nil {
			t.Fatal(err)
		}
		rows, err := readArrays(text.String(), problem)
		if err != nil || len(rows.Solutions) != archive.Len() {
			t.Fatalf("%v, from\n%s", err, &text)
		}
		describe := func(s moea.Solution) string {
			return fmt.Sprint(s.ID, s.X, s.F, s.G, s.Arrays, s.Partial, s.Status, s.Error, string(s.Extra["depth"]), string(s.Extra["twice"]))
		}
		for i, want := range archive.Records() {
			if got := describe(rows.Solutions[i]); got != describe(want) {
				t.Errorf("got  %s\nwant %s", got, describe(want))
			}
		}
	}
}

func TestArraysAreToldInPartsAndStartARun(t *testing.T) {
	const content = "id,area,cost,flow[0],flow[1]\n1,[1 2],7,,\n2,[2 2],,3,4\n3,[3 2],8,5,nan\n4,[4 2],9,5,6\n5,[5 2],,,\n"
	s, err := reshaped(content, pipes(t))
	if err != nil {
		t.Fatal(err)
	}
	told, err := ReadTold(s, pipes(t), nil, nil)
	var got []string
	for _, row := range told.Finished {
		got = append(got, fmt.Sprint(row.Status, row.Arrays, row.Partial, row.Error))
	}
	if want := `[incompletemap[] map[] incompletemap[flow:[3 4]] map[] failedmap[] map[cost:8]flow[1] is "nan" okmap[flow:[5 6]] map[]] [6] <nil>`; fmt.Sprint(got, told.Waiting, err) != want {
		t.Errorf("got %v %v %v", got, told.Waiting, err)
	}
	if want := `In row 4, flow[1] is "nan", so none of flow counts there.`; fmt.Sprint(s.Notes) != "["+want+"]" {
		t.Errorf("the notes are %q", s.Notes)
	}
	start, err := ReadStart(s, pipes(t))
	if err != nil || fmt.Sprint(start.Designs[2].F, start.Designs[2].Arrays, start.Waiting, start.Failed) != "[6 9] map[flow:[5 6]] [2 3 6] [4]" {
		t.Errorf("got %+v, %v", start, err)
	}
}

func TestInferringWithArrays(t *testing.T) {
	for content, hints := range map[string]Hints{
		"area,f,g,flow\n[1.5 2.5],1,2,[1 2]\n[2.5 3],2,3,[3 4]\n":                                                              {Kinds: map[moea.Kind][]string{moea.Continuous: {"area"}}},
		"id,area,f,g,flow[0],flow[1],status,feasible,operator\n1,[1.5 2.5],1,2,1,2,ok,true,de\n2,[2.5 3],2,3,3,4,ok,true,de\n": {},
	} {
		l, rows, err := read(content, moea.Problem{}, hints)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(l.Problem.VariableNames(), l.Problem.Variables[1].Array, rows.Solutions[1].X, string(rows.Solutions[1].Extra["flow"])); got != "[area[0] area[1]]area[2.5 3][3,4]" {
			t.Errorf("%s: got %s", content, got)
		}
	}
	l, _, err := read("x,f,g,flow[0],flow[1]\n1.5,1,2,1,2\n2.5,2,3,3,4\n", moea.Problem{}, Hints{Ignore: []string{"flow"}})
	if err != nil || len(l.Problem.Variables) != 1 {
		t.Errorf("an ignored array gave %v", err)
	}
}
