package runfile_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func TestReadBriefLacksOnlyExtrasAndLogs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.db")
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("f")}}
	bare := moea.Solution{Trial: moea.Trial{ID: 1, X: []float64{0.5}}.Classified(), Status: moea.OK, Outcome: moea.Outcome{F: []float64{2}}}
	full := bare
	full.Extra, full.Log = map[string]json.RawMessage{"mesh": []byte("[1]")}, "done"
	if err := runfile.Create(path, problem, 1, []moea.Solution{full}); err != nil {
		t.Fatal(err)
	}
	want, err := runfile.Read(path)
	if err != nil || !reflect.DeepEqual(want.Solutions, []moea.Solution{full}) {
		t.Fatalf("Read gave %+v, %v", want.Solutions, err)
	}
	want.Solutions[0] = bare
	if got, err := runfile.ReadBrief(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}
}
