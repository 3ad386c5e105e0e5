package e2e

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLabExample(t *testing.T) {
	t.Parallel()
	needPython(t)
	f := copyOfExample(t, "lab")
	best := func() string {
		return records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout)[0]["operator"]
	}
	for week := range 2 {
		sheet := f.succeeds("suggest", "study.yaml", "-n", "6", "--format", "csv").stdout
		f.equal("asked again", f.succeeds("suggest", "study.yaml", "-n", "6", "--format", "csv").stdout, sheet)
		for i, row := range records(sheet) {
			f.equal("id and results", []string{row["id"], row["yield"], row["cost"]}, []string{fmt.Sprint(40 + 6*week + i), "", ""})
			if tenths := 10 * row.number("catalyst"); math.Abs(tenths-math.Round(tenths)) > 1e-9 {
				t.Errorf("the catalyst cannot be weighed out: %v", row)
			}
		}
		f.write("week.csv", sheet)
		must(exec.CommandContext(t.Context(), "python3", filepath.Join(f.dir, "bench.py"), filepath.Join(f.dir, "week.csv")).Run())
		f.contains(f.succeeds("tell", "study.db", "week.csv").stdout, "Added 6 results")
	}
	if slices.Contains(column(records(f.history()), "operator"), "initial") || best() == "imported" {
		t.Errorf("the past results did not lead to a better yield:\n%s", f.history())
	}
}

func TestInitDraftsAStudy(t *testing.T) {
	t.Parallel()
	f := copyOfExample(t, "lab")
	want := f.read("study.yaml")
	f.contains(f.fails("init", "--from", "past.csv"), "already exists")
	out := f.succeeds("init", "new", "--from", "past.csv", "--max", "yield", "--min", "cost")
	f.contains(out.stdout, "left out", "39 with results")
	f.equal("the draft", f.read("new/study.yaml"), strings.Replace(want, "[past.csv]", `["../past.csv"]`, 1))

	f.succeeds("init", "goalless", "--from", "past.csv")
	f.contains(f.fails("suggest", "goalless/study.yaml"), "objectives is missing")

	f.write("odd.csv", "T: set [°C],grade,\"a, b\",c\n1.5,null,1,2\n2,#1,2,1\n3,null,3,0.5\n2.5,#1,4,0\n")
	f.succeeds("init", "odd", "--from", "odd.csv", "--min", "a, b,c", "--at-most", "c=1.5", "--noisy")
	f.contains(f.succeeds("suggest", "odd/study.yaml", "--format", "csv").stdout, "id,T: set [°C],grade,\"a, b\",c\n", "null", "#1")
}

func TestTellAndRetract(t *testing.T) {
	t.Parallel()
	f := copyOfExample(t, "lab")
	f.write("study.yaml", f.read("study.yaml")+"algorithm: {operators: [sbx], screen: false, population: 10}\n")
	f.contains(f.succeeds("suggest", "study.yaml", "-n", "6").stdout, "yield", "cost")
	const week = "Week 1\r\n\r\nID;Temperature;Time;Catalyst;Solvent;Yield;Cost;Notes\r\n" +
		"43;70;30;1,5;Water;99,5;1,25;=superb\r\n" +
		"41;62,5;30;1;water;40;8;\r\n" +
		"40;;;;;failed;;spilt\r\n" +
		"42;70;30;1;water;55;;\r\n" +
		"44;70;40;1;water;#DIV/0!;3;\r\n" +
		"45;70;50;1;water;;;\r\n" +
		";50;20;0,5;ethanol;12;5;\r\n"
	f.write("week.csv", week)
	f.contains(f.succeeds("tell", "study.db", "week.csv").stdout, "Added 4 results", "Row 5 only trains", "Row 10 has the id 46", "Still pending: 42, 44, 45.")
	told := f.history()
	f.contains(told, "\n41,62.5,30,1,water,40,8,ok", "\n43,70,30,1.5,water,99.5,1.25,ok", "'=superb", ",failed,")
	f.contains(f.succeeds("tell", "study.db", "week.csv").stdout, "Added 0 results")

	f.write("week.csv", strings.NewReplacer("99,5", "95,9", "55;;", "55;7;").Replace(week))
	f.contains(f.fails("tell", "study.db", "week.csv"), "row 4", "yield is 95.9 here and 99.5 there", "--replace")
	f.equal("after a refusal", f.history(), told)
	f.contains(f.succeeds("tell", "study.db", "week.csv", "--replace").stdout, "Added 2 results")
	f.contains(f.history(), "99.5,1.25,replaced", "95.9,1.25,ok")

	front := func() []string {
		return column(records(f.succeeds("export", "study.db", "--front", "--format", "csv").stdout), "id")
	}
	f.equal("the front", front(), []string{"43"})
	f.contains(f.succeeds("retract", "study.db", "43", "45").stdout, "Set result 43 aside", "Withdrew the pending design 45")
	f.contains(f.history(), "95.9,1.25,retracted", "withdrawn")
	if slices.Contains(front(), "43") {
		t.Error("a retracted result is on the front")
	}
	f.write("all.csv", f.history())
	f.contains(f.succeeds("tell", "study.db", "all.csv").stdout, "Added 0 results")
	f.contains(f.succeeds("learn", "all.csv", "--max", "yield", "--min", "cost").stdout, "Left out 3 rows marked as set aside")

	f.write("short.csv", "id,yield,cost\n44,30,6\n")
	f.contains(f.succeeds("tell", "study.db", "short.csv").stdout, "Added 1 result ")
	f.write("short.csv", "id,temperature (C),time (min),catalyst (g),solvent used,yield,cost\n44,1,1,1,water,30,6\n")
	f.contains(f.fails("tell", "study.db", "short.csv"), `no column "temperature"`)
}

func TestTellReadsJSONFromStandardInput(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", "variables: [{name: a, min: 0, max: 1}, {name: kind, choices: ['1.000', x]}]\n"+twoObjectives)
	asked := f.succeeds("suggest", "study.yaml", "-n", "3", "--format", "json").stdout
	tell := func(text string) (string, error) {
		cmd := exec.CommandContext(t.Context(), binary, "tell", "study.db", "-")
		cmd.Dir, cmd.Stdin = f.dir, strings.NewReader(text)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	filled := strings.Replace(asked, `"f1": null, "f2": null`, `"f1": 1.234, "f2": 2e3`, 2)
	for text, want := range map[string]string{
		filled[:len(filled)-3]: "cut short", filled[:len(filled)/2]: "of the JSON", filled + filled: "more after the end", `{"id": 1, "id": 2}`: "given twice",
	} {
		out, err := tell(text)
		f.contains(out, "standard input", want)
		f.equal("refused", err != nil, true)
	}
	out, _ := tell("\ufeff" + filled)
	f.contains(out, "Added 2 results", "Still pending: 3")
	out, _ = tell(`{"id": 3, "f1": 5, "f2": 6}` + "\n")
	f.contains(out, "Added 1 result")
	f.equal("f1", column(records(f.history()), "f1"), []string{"1.234", "1.234", "5"})
}
