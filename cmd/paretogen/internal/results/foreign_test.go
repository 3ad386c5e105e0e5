package results

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

func TestStatesCountUnderAnyName(t *testing.T) {
	for _, c := range []struct{ name, values, want string }{
		{"trial_status", "COMPLETED|FAILED|ABANDONED|EARLY_STOPPED|CANDIDATE", "record [3 4 5] [6]"},
		{"Lauf", "TrialState.COMPLETE|TrialState.PRUNED|TrialState.WAITING", "record [3] [4]"},
		{"State", "COMPLETED|CANCELLED by 1042|OUT_OF_MEMORY|TIMEOUT", "record [3 4 5] []"},
		{"how", "|failed: no mesh||", "record [3] []"},
		{"Converged?", "True|False|True", "record [3] []"},
		{"is_failed", "0|0|1", "record [4] []"},
		{"exit code", "0|137|0", "record [3] []"},
		{"notes", "fine|failed|error: 5%|pending", "extra [3] []"},
		{"Ergebnis", "gut|FAILED|gut", `the value is "gut"; it is unclear`},
		{"solver status", "1|4|1", "it is unclear"},
		{"state", "solid|liquid|solid", "variable [] []"},
		{"oxidation state", "2|3|2", "variable [] []"},
		{"padding", "valid|same|valid", "variable [] []"},
		{"burner", "staged|direct|staged", "variable [] []"},
		{"pruned", "True|False|True", "variable [] []"},
		{"other output", "1.5|failed|2.5", "variable [] []"},
	} {
		l, rows, err := read(withColumn(c.name, c.values), moea.Problem{}, Hints{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(l.Columns[0].Role, " ", rows.Failed, rows.Waiting)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q of %s: got %s, want %s", c.name, c.values, got, c.want)
		}
	}
}

func TestLabelsAreNoVariables(t *testing.T) {
	for _, content := range []string{
		"trial_index,arm_name,generation_method,x,f,g,g_sem\n0,0_0,Sobol,1.5,1,2,0.1\n1,1_0,Sobol,2.5,2,3,0.2\n",
		"number,f,g,duration,params_x,user_attrs_size\n0,1,2,3.5,1.5,7.5\n1,2,3,4.5,2.5,8.5\n",
		"%eval_id interface x f g response_fn_3\n1 NO_ID 1.5 1 2 0.5\n2 NO_ID 2.5 2 3 0.7\n",
		"NAME,x,f,g,spent\nTYPE,DATA,DATA,DATA,METADATA\n0,1.5,1,2,0.1\n1,2.5,2,3,0.2\n",
		"x,priority,f,g\n0.5,1,PENDING,PENDING\n1.5,-1,1,2\n2.5,-1,2,3\n",
		"...1,Unnamed: 0.1,x,f,g\n1,0,1.5,1,2\n2,1,2.5,2,3\n",
	} {
		l, rows, err := read(content, moea.Problem{}, Hints{})
		if err != nil {
			t.Errorf("%q: %v", content, err)
		} else if names := l.Problem.VariableNames(); len(names) != 1 || !strings.HasSuffix(names[0], "x") || len(rows.Solutions) != 2 || len(rows.Failed) > 0 {
			t.Errorf("%q: got the variables %v and %+v", content, names, rows)
		}
	}
}

func TestFailureCodes(t *testing.T) {
	const (
		positive = "1.5,2.5|2.1,3.2|3.3,4.7|4.2,5.1|"
		signed   = "-3.5,-2.5|-0.1,0.2|3.3,4.7|4.2,5.1|"
		negated  = "-0.5,-0.6|-0.7,-0.8|-0.9,-0.85|-0.2,-0.3|"
		counts   = "1,2|2,3|3,5|4,7|"
	)
	for results, want := range map[string]int{
		positive + "-1,-1":              1,
		positive + "-999,3.5":           1,
		positive + "9999,9999":          1,
		positive + "9999,1|9999,2":      2,
		positive + "-1,1|-1,2":          2,
		positive + "2,1e30":             1,
		positive + "1e10,1e10":          1,
		negated + "-99,-0.5":            0,
		signed + "-1,-1|-1,-1":          2,
		signed + "-9999,-9999":          1,
		positive + "999,1":              0,
		positive + "100,100|100,100":    0,
		positive + "1.1,0.6|1.1,0.6":    0,
		signed + "0,0|0,0":              0,
		signed + "-1,3|-1,4":            0,
		negated + "-1,-1|-1,-1":         0,
		counts + "0,0|0,0":              0,
		"950,1|990,2|999,3|999,4|980,5": 0,
		"1e22,1|3e24,2|1e25,3":          0,
	} {
		content := "x,f,g\n"
		for i, pair := range strings.Split(results, "|") {
			content += fmt.Sprintf("%d.5,%s\n", i, pair)
		}
		_, rows, err := read(content, moea.Problem{}, Hints{})
		if err != nil || len(rows.Failed) != want || len(rows.Coded.Lines) != want {
			t.Errorf("%s: got the failures %v and %v, want %d", results, rows.Failed, err, want)
		}
		vouched := strings.Replace(strings.ReplaceAll(content, "\n", ",ok\n"), "ok", "status", 1)
		if _, rows, err = read(vouched, moea.Problem{}, Hints{}); err != nil || len(rows.Failed) > 0 {
			t.Errorf("%s, all marked ok: got the failures %v and %v", results, rows.Failed, err)
		}
	}
}

func TestRowsThatAnExportSetsAsideStayOut(t *testing.T) {
	_, rows, err := read(withColumn("status", "ok|doubted|superseded|other simulator|replaced"), moea.Problem{}, Hints{})
	if got := fmt.Sprint(len(rows.Solutions), rows.SetAside, err); got != "1 [3 4 5 6] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestNoYieldIsAResult(t *testing.T) {
	s, err := sheet.Parse("t.csv", []byte("x,f,g\n1,0,0\n2,0,0\n3,10.5,80\n4,20.5,70\n5,30.5,60\n6,40.5,50\n"), sheet.Options{})
	if err != nil {
		t.Fatal(err)
	}
	start, err := ReadStart(s, moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 9)}, Objectives: []moea.Objective{moea.Maximize("f"), moea.Maximize("g")}})
	if err != nil || len(start.Designs) != 6 {
		t.Errorf("got %+v, %v", start, err)
	}
}
