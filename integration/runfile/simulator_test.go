package runfile

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestResultsKeepTheirSimulator(t *testing.T) {
	run := sample()
	run.Solutions[0].Simulator = "old"
	run.Solutions[1].Trial = moea.Trial{ID: 2, X: run.Solutions[1].X, Operator: moea.ImportedOperator}.Classified()
	path := save(t, run)
	wantRun(t, path, run)

	must(t, Amend(path, func(Run) (Amendment, error) {
		return Amendment{Simulator: "new", Simulators: map[string]string{"new": "{}"}}, nil
	}))
	run.Simulator, run.Simulators = "new", map[string]string{"new": "{}"}
	for i := range run.Solutions {
		run.Solutions[i].Simulator = "new"
	}
	wantRun(t, path, run)
	f := open(t, path, run)
	wantLoad(t, f, run, sampleState)

	foreign := moea.Aside{Solution: run.Solutions[0], Reason: moea.Foreign}
	foreign.Simulator = "third"
	must(t, f.NoteSimulator("third", "[3]"))
	must(t, f.RecordAside(foreign))
	run.Simulators["third"], run.Aside = "[3]", []moea.Aside{foreign}
	wantRun(t, path, run)
}

func TestOnlyAWriterAddsTheSimulatorColumn(t *testing.T) {
	path, pinned := filepath.Join(t.TempDir(), "run.db"), content(t, "testdata/version1-lab.db")
	must(t, os.WriteFile(path, pinned, 0o600))
	run, err := Read(path)
	must(t, err)
	if !bytes.Equal(content(t, path), pinned) {
		t.Error("reading changed the file")
	}
	must(t, Amend(path, func(Run) (Amendment, error) {
		return Amendment{SetAside: []moea.Aside{{Solution: run.Solutions[0], Reason: moea.Superseded}}, Simulator: "new"}, nil
	}))
	run.Aside = append(run.Aside, moea.Aside{Solution: run.Solutions[0], Reason: moea.Superseded})
	run.Simulator, run.Solutions = "new", run.Solutions[1:]
	for i := range run.Solutions {
		run.Solutions[i].Simulator = "new"
	}
	got, err := Read(path)
	must(t, err)
	wantEqual(t, []any{got.Simulator, got.Solutions, got.Aside}, []any{run.Simulator, run.Solutions, run.Aside})
}
