package runfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "bracket.db")
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("thickness", 1, 5)},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
	}

	file, err := runfile.Open(path, problem, 1)
	if err != nil {
		panic(err)
	}
	// An engine does this for each result, when it has the file as its store.
	err = file.Record(moea.Solution{
		Trial:   moea.Trial{ID: 1, X: []float64{2.5}},
		Outcome: moea.Outcome{F: []float64{0.8, 12}},
		Status:  moea.OK,
	})
	if err = errors.Join(err, file.Close()); err != nil {
		panic(err)
	}

	run, err := runfile.Read(path)
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Solutions[0].X, run.Solutions[0].F)
	// Output: [2.5] [0.8 12]
}
