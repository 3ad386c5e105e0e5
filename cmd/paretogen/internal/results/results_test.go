package results

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

var goals = []moea.Objective{moea.Minimize("f"), moea.Maximize("g")}

// read matches the content to the problem, or infers one if it has no variables.
func read(content string, problem moea.Problem, hints Hints) (l *Layout, rows Rows, err error) {
	s, err := sheet.Parse("t.csv", []byte(content), sheet.Options{Names: []string{"f", "g"}})
	if err != nil {
		return nil, rows, err
	}
	if hints.Objectives = goals; problem.Variables == nil {
		l, err = Infer(s, hints)
	} else {
		l, err = Match(s, problem, hints.Ignore)
	}
	if err == nil {
		rows, err = l.Read()
	}
	return l, rows, err
}

// withColumn returns a table whose first column is the given one, with its values divided by |.
func withColumn(name, values string) string {
	content := name + ",x,f,g\n"
	for i, value := range strings.Split(values, "|") {
		content += fmt.Sprintf("%s,%d.5,%d,%d\n", value, i, i, i)
	}
	return content
}

func series(n int, value func(i int) int) string {
	var values []string
	for i := range n {
		values = append(values, fmt.Sprint(value(i)))
	}
	return strings.Join(values, "|")
}

func TestInfersAColumn(t *testing.T) {
	for _, c := range []struct {
		name, values string
		kinds        map[moea.Kind][]string
		want         string
	}{
		{"a", "1.5|-2|3", nil, "{a 0 -2 3 false 0 []}"},
		{"a", "4|2|4.0", nil, "{a 1 2 4 false 0 []}"},
		{"a", "4|2|4", map[moea.Kind][]string{moea.Continuous: {"A"}}, "{a 0 2 4 false 0 []}"},
		{"a", "2e11|7e10|2e11", nil, "{a 0 7e+10 2e+11 false 0 []}"},
		{"a", "tin|Steel|steel|steel|none", nil, "[none steel tin]"},
		{"a", "tin|steel.|steel|steel", nil, "[steel tin]"},
		{"a", "6061|steel|6061", map[moea.Kind][]string{moea.Categorical: {"a"}}, "[6061 steel]"},
		{"a", "1|2|oops|4", nil, `row 4, column "a": the value is "oops"; most of the column is numbers`},
		{"a", "tin|7|tin", nil, `row 3, column "a": the value is "7"; most of the column is text`},
		{"a", "2 mm|3 mm|2 mm", nil, "a number with a unit"},
		{"a", "$2.50|$3|$3", nil, "a number with a unit"},
		{"a", "tin||lead||tin|tin", nil, `row 3, column "a": the cell is empty`},
		{"a", "A1|A2|A3|A4", nil, "extra"},
		{"a", "|odd||", nil, "extra"},
		{"a", "2024-03-01|2024-03-01|2024-03-08", nil, "extra"},
		{"Run ID", "7|3|12", nil, "extra"},
		{"", "0|1|2", nil, "extra"},
		{"", "0.5|1|2", nil, `--ignore "column 1"`},
		{"index", "1.33|1.5|1.7", nil, "{index 0 1.33 1.7"},
		{"Versuch", series(20, func(i int) int { return 7*i%20 + 1 }), nil, "extra"},
		{"Versuch", "3|1|2|5|4", nil, "as a row number would"},
		{"Versuch", series(20, func(i int) int { return i*i + 100 }), nil, "as an id would"},
		{"Versuch", "3|1|2|5|4", map[moea.Kind][]string{moea.Integer: {"Versuch"}}, "{Versuch 1 1 5"},
		{"status", "ok|odd", nil, `row 3, column "status"`},
	} {
		l, _, err := read(withColumn(c.name, c.values), moea.Problem{}, Hints{Kinds: c.kinds})
		got := fmt.Sprint(err)
		if err == nil {
			if got = string(l.Columns[0].Role); l.Columns[0].Role == Variable {
				v := l.Problem.Variables[0]
				got = fmt.Sprintf("{%v %v %v %v %v %v %v}", v.Name, v.Kind, v.Min, v.Max, v.Log, v.Step, v.Choices)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q of %s: got %s, want %s", c.name, c.values, got, c.want)
		}
	}
}

func TestAccountsForEveryRow(t *testing.T) {
	_, rows, err := read(`x,f,g,State
0.5,1,2,COMPLETE
1.5,,2,COMPLETE
2.5,NaN,2,COMPLETE
3.5,1e10,1e10,FAIL
4.5
,1,2,COMPLETE
0.5,1,2,COMPLETE
0.5,1,3,COMPLETE
`, moea.Problem{}, Hints{})
	if got := fmt.Sprint(len(rows.Solutions), rows.Partial, rows.Failed, rows.Waiting, rows.Incomplete, rows.Repeated, rows.Differing, err); got != "6 [3] [4 5] [6] [7] [8 9] [9] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestMatch(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Int("ribs", 0, 8), moea.Choice("bolt size", "M4", "0.5")},
		Objectives: goals, Constraints: []moea.Constraint{moea.AtMost("f", 5)},
	}
	for content, want := range map[string]string{
		"G;Bolt_Size;who; RIBS ;f\n2;0,50;me;3;1\n4;m4;;8;6":         "[3 1] [1 2] [1] [8 0] [6 4] [6]",
		"ribs,bolt size,f,g\n9,M4,1,2":                               `row 2, column "ribs": the value is "9"; the study does not allow it`,
		"ribs,bolt size,f,g\n1,M5,1,2":                               `did you mean "M4"?`,
		"ribs,bolt size,f,g\n1,M4,heavy,2":                           `row 2, column "f": the value is "heavy"`,
		"rib,bolt size,f,g\n1,M4,1,2":                                `has no column "ribs", but has "rib"`,
		"ribs,bolt size,f,g\n1,M4,,":                                 "still to come in row 2",
		"ribs,bolt size,f,g\n1,M4,NaN,":                              `in row 2, f is "NaN"`,
		"ribs,bolt size,f,g,p_feasible,source\n1,M4,1,2,1,predicted": "a prediction is not a result",
	} {
		_, rows, err := read(content, problem, Hints{})
		got := fmt.Sprint(err)
		for _, s := range rows.Solutions {
			got += fmt.Sprint(" ", s.X, s.F, s.G)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func export(t *testing.T, problem moea.Problem, solutions []moea.Solution) (string, *moea.Archive) {
	t.Helper()
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := table.Evaluations(archive, archive.Solutions()).WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	return out.String(), archive
}

func TestExportsReadBack(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("-x", -1, 2), moea.Choice("lay-up", "=A1", "'=A1", "+45;-45", "a", "A"), moea.Int("case", 0, 99)},
		Objectives: goals, Constraints: []moea.Constraint{moea.AtMost("stress", 5)},
	}
	var solutions []moea.Solution
	for i := range 10 {
		x := float64(i)
		solutions = append(solutions, moea.Solution{
			Trial: moea.Trial{ID: 2*i + 3, X: []float64{1.125 - x/7, float64(i % 5), x}, Operator: moea.ImportedOperator}, Status: moea.OK,
			Outcome: moea.Outcome{F: []float64{x / 3, x * 1e-7}, G: []float64{x}, Extra: map[string]json.RawMessage{"job": []byte(`"007"`), "status": []byte("[1,2]")}},
		})
	}
	solutions[2].F, solutions[2].G, solutions[2].Status, solutions[2].Error = nil, nil, moea.TimedOut, "@ 10 s, \"late\""
	content, original := export(t, problem, solutions)

	_, rows, err := read(content, problem, Hints{})
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := export(t, problem, rows.Solutions); again != content {
		t.Errorf("with the study, got\n%swant\n%s", again, content)
	}
	// Without the study the limit is unknown, but the same rows must be infeasible, round after round.
	for range 2 {
		l, rows, err := read(content, moea.Problem{}, Hints{})
		if err != nil {
			t.Fatal(err)
		}
		var inferred *moea.Archive
		content, inferred = export(t, l.Problem, rows.Solutions)
		designs := func(a *moea.Archive) (text string) {
			for _, s := range a.Solutions() {
				for k, v := range a.Problem().Variables {
					text += fmt.Sprint(v.Name, "=", v.Value(s.X[k]), " ")
				}
				text += fmt.Sprintln(s.ID, s.F, s.Status, s.Error, a.Feasible(s))
			}
			return text
		}
		if got, want := designs(inferred), designs(original); got != want {
			t.Errorf("without the study, got\n%swant\n%s", got, want)
		}
	}
}

// Whatever is accepted must make a valid run that accounts for every row.
func FuzzInfer(f *testing.F) {
	f.Add(withColumn("a", "tin|Tin|lead"))
	f.Add("id;x;f;g;status;feasible;operator;error\n4;1,5;2;3;ok;false;sbx;\n2;2;;;failed;false;de;why\n")
	f.Add(",id,x,f,g,status,feasible,operator\n0,1,2,3,4,ok,true,de\n") // an export, saved again by pandas
	f.Fuzz(func(t *testing.T, content string) {
		l, rows, err := read(content, moea.Problem{}, Hints{})
		if err != nil {
			return
		}
		if _, err := moea.NewArchive(l.Problem, rows.Solutions...); err != nil || len(rows.Solutions)+len(rows.Incomplete)+len(rows.Waiting)+len(rows.SetAside) != l.sheet.Len() {
			t.Fatalf("%d rows gave %+v: %v", l.sheet.Len(), rows, err)
		}
	})
}
