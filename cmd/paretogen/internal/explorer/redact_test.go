package explorer

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAReportNamesPastRunsWithoutTheirFolders(t *testing.T) {
	names := [][2]string{
		{"/home/ada/my runs/old.db", "old.db (2)"}, {`C:\Users\ada\old.db`, "old.db (3)"}, {`\\ada\share\a.db`, "a.db"},
		{"../../ada/b.db", "b.db"}, {"old.db", "old.db"}, {"sales/marketing", "sales/marketing"},
	}
	solutions := beamSolutions(20)
	var weights []moea.Weight
	for i, name := range names {
		solutions[i].Operator = "prior:" + name[0]
		solutions[i].Extra = map[string]json.RawMessage{"workdir": json.RawMessage(`"/home/ada/study.calls/000001"`)}
		weights = append(weights, moea.Weight{Evaluations: 10, Prior: name[0], Value: 0.1})
	}
	run := runOf(must(moea.NewArchive(beam, solutions...)))
	run.Stored.Weights = weights
	var page bytes.Buffer
	if err := WriteReport(t.Context(), &page, run, false, 0); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if !strings.Contains(page.String(), `"name":"`+name[1]+`"`) || !strings.Contains(page.String(), `"operator":"prior:`+name[1]+`"`) {
			t.Errorf("%s is not named %s", name[0], name[1])
		}
	}
	if strings.Contains(page.String(), "/ada/") || strings.Contains(page.String(), `\ada\`) {
		t.Error("the report holds a path")
	}
}

func TestAReportWithholdsNotesThatQuoteAPath(t *testing.T) {
	const fault, plain = `plugin m failed in Fit: File "/home/ada/my model.py"`, "the forward model failed"
	r := report{Run: &view{}, Forecasts: []forecast{{Note: fault, Predicted: []design{{Note: fault}, {Note: plain}}}}}
	r.redact("")
	if text := string(must(json.Marshal(r))); strings.Contains(text, "model.py") || !strings.Contains(text, plain) {
		t.Error(text)
	}
}
