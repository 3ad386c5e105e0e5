package lab_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	dir, err := os.MkdirTemp("", "lab")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "study.db")
	problem := moea.Problem{
		Variables:  []moea.Variable{{Name: "temperature", Min: 40, Max: 100, Step: 5}, moea.Int("minutes", 10, 120)},
		Objectives: []moea.Objective{moea.Maximize("yield"), moea.Minimize("cost")},
	}
	suggest := func() {
		round, err := lab.Suggest(context.Background(), path, problem, paretogen.Options{Seed: 1}, 3)
		if err != nil {
			panic(err)
		}
		fmt.Println(len(round.Trials)-round.Again, "new and", round.Again, "still pending")
	}

	suggest()
	if _, err := lab.Tell(path, []lab.Result{
		{ID: 1, Outcome: moea.Outcome{F: []float64{61.5, 9.2}}},
		{ID: 3, Failure: "the flask cracked"},
	}, false); err != nil {
		panic(err)
	}
	suggest()
	// Output:
	// 3 new and 0 still pending
	// 2 new and 1 still pending
}
