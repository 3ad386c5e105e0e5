package runfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestCreateWritesAllOrNothingAndReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "new.db")
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1)}, Objectives: []moea.Objective{moea.Minimize("f"), moea.Minimize("g")}}
	one := moea.Solution{Trial: moea.Trial{ID: 1, X: []float64{0.25}}.Classified(), Outcome: moea.Outcome{F: []float64{1, 2}}, Status: moea.OK}

	err := Create(path, problem, 7, []moea.Solution{one, one})
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Fatalf("a repeated ID gave %v, and left %v", err, left)
	}
	if err := Create(path, problem, 7, []moea.Solution{one}); err != nil {
		t.Fatal(err)
	}
	if err := Create(path, problem, 8, nil); !errors.Is(err, os.ErrExist) {
		t.Errorf("creating it again: %v", err)
	}
	if run, err := Read(path); err != nil || run.Seed != 7 || len(run.Solutions) != 1 || !slices.Equal(run.Solutions[0].F, one.F) {
		t.Errorf("got %+v, %v", run, err)
	}
}
