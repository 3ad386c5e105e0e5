package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func written(t rapid.TB, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func text(t rapid.TB, table Table, width int) string {
	return written(t, func(w io.Writer) error { return table.WriteText(w, width) })
}

func csvRecords(t rapid.TB, table Table) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, table.WriteCSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestNumbersRoundTrip(t *testing.T) {
	edges := rapid.SampledFrom([]float64{math.Copysign(0, -1), 5e-324, -math.MaxFloat64, 1e15, 1e-4, 0.30000000000000004})
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.OneOf(rapid.Float64(), edges).Draw(t, "x")
		table := Table{Columns: []string{"x"}, Rows: [][]any{{x}}}
		fromCSV, err := strconv.ParseFloat(csvRecords(t, table)[1][0], 64)
		if err != nil {
			t.Fatal(err)
		}
		var fromJSON []map[string]float64
		if err := json.Unmarshal([]byte(written(t, table.WriteJSON)), &fromJSON); err != nil {
			t.Fatal(err)
		}
		if bits := math.Float64bits(x); math.Float64bits(fromCSV) != bits || math.Float64bits(fromJSON[0]["x"]) != bits {
			t.Errorf("%v came back as %v from CSV and %v from JSON", x, fromCSV, fromJSON[0]["x"])
		}
	})
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\t=1": `'\t=1`,
		"a;=1": "a;'=1", "a\n=1": `a\n=1`, "-45": "-45", "-1.5e-7": "-1.5e-7", "t-6": "t-6",
	} {
		quoted, _ := json.Marshal(cell)
		records := csvRecords(t, Table{Columns: []string{cell, "extra"}, Rows: [][]any{{cell, json.RawMessage(quoted)}}})
		if records[0][0] != want || records[1][0] != want || records[1][1] != want {
			t.Errorf("%q became %q, want %q", cell, records, want)
		}
	}
}

func TestUnguardUndoesTheGuard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune(`'=+-@;" a1`))).Draw(t, "text")
		if back := Unguard(csvText(text)); back != text {
			t.Errorf("%q was written as %q and came back as %q", text, csvText(text), back)
		}
	})
}

func TestNoFormatWritesControlCharacters(t *testing.T) {
	const hostile = "a\x1b[2J\r\a\x7f\u009b\u202eb"
	row := []any{hostile, json.RawMessage("{\"k\":\r\n \"\u009b\"}")}
	table := Table{Columns: []string{hostile, "extra"}, Rows: [][]any{row, row}}
	asJSON := written(t, table.WriteJSON)
	for _, out := range []string{written(t, table.WriteCSV), asJSON, text(t, table, 0), text(t, Table{Columns: table.Columns, Rows: table.Rows[:1]}, 0), Printable(hostile)} {
		if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }) {
			t.Errorf("a control character in %q", out)
		}
	}
	var back []map[string]any
	if err := json.Unmarshal([]byte(asJSON), &back); err != nil || back[0][hostile] != hostile {
		t.Errorf("JSON lost the text: %q, %v", back, err)
	}
}

func TestText(t *testing.T) {
	table := Table{Columns: []string{"id", "合金", "mass", "error"}, Rows: [][]any{{int64(1), "steel", 1234567.8, nil}, {int64(12), "鋼", -0.123456789, nil}}}
	if got, want := text(t, table, 80), "id  合金        mass\n 1  steel    1234570\n12  鋼     -0.123457\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	table.Rows = table.Rows[:1]
	if got, want := text(t, table, 80), "id    1\n合金  steel\nmass  1234570\n"; got != want {
		t.Errorf("one row: got\n%swant\n%s", got, want)
	}
}

func TestWideTextFitsAndLosesNothing(t *testing.T) {
	table := Table{Rows: make([][]any, 2)}
	var want []string
	for j := range 30 {
		table.Columns = append(table.Columns, "x"+strconv.Itoa(j))
		for i := range table.Rows {
			table.Rows[i] = append(table.Rows[i], float64(100*i+j)+0.125)
			want = append(want, strconv.Itoa(100*i+j)+".125")
		}
	}
	out := text(t, table, 60)
	for line := range strings.Lines(out) {
		if runewidth.StringWidth(line) > 60 {
			t.Errorf("too wide: %q", line)
		}
	}
	for _, word := range append(want, table.Columns...) {
		if !slices.Contains(strings.Fields(out), word) {
			t.Errorf("%s is missing from\n%s", word, out)
		}
	}
}

func TestDesignColumns(t *testing.T) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Int("id", 0, 9), moea.Choice("alloy", "steel", "tin")},
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("life")},
		Constraints: []moea.Constraint{moea.AtMost("mass", 5), moea.AtMost("stress", 1)},
	}
	extra := map[string]json.RawMessage{"status": []byte(`"converged"`), "extra_status": []byte("1"), "mesh": []byte("[1,2]")}
	archive, err := moea.NewArchive(problem,
		moea.Solution{Trial: moea.Trial{ID: 1, X: []float64{3, 1}, Operator: "sbx"}, Status: moea.OK,
			Outcome: moea.Outcome{F: []float64{2, 7}, G: []float64{2, -0.5}, Extra: extra}},
		moea.Solution{Trial: moea.Trial{ID: 2, X: []float64{4, 0}, Operator: "de"}, Status: moea.Failed, Error: "no mesh"})
	if err != nil {
		t.Fatal(err)
	}
	want := `id_,id,alloy,mass,life,stress,status,feasible,operator,error,extra_extra_status,extra_status,mesh
1,3,tin,2,7,-0.5,ok,true,sbx,,converged,1,"[1,2]"
2,4,steel,,,,failed,false,de,no mesh,,,
`
	if got := written(t, Evaluations(archive, archive.Solutions()).WriteCSV); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}

	answer := inverse.Answer{X: []float64{5, 0}, F: []float64{2, 7}, FSD: []float64{0.1, 0.2}, G: []float64{2, 0.5}, GSD: []float64{0.1, 0.3},
		PFeasible: 0.95, Source: inverse.Predicted}
	want = "id,alloy,mass,mass_sd,life,life_sd,stress,stress_sd,p_feasible,source,id_\n5,steel,2,0.1,7,0.2,0.5,0.3,0.95,predicted,\n"
	if got := written(t, Answers(problem, []inverse.Answer{answer}, false).WriteCSV); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
