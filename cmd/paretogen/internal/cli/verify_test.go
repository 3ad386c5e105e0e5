package cli

import (
	"errors"
	"fmt"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestSubmitPaysForNoDesignTwice(t *testing.T) {
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	problem := moea.Problem{Variables: []moea.Variable{moea.Int("x", 0, 9)}, Objectives: []moea.Objective{moea.Minimize("f"), moea.Minimize("g")}}
	engine, err := paretogen.NewEngine(problem, paretogen.Options{})
	check(engine, err)
	// Design 1 has a result, design 2 failed, and design 3 is pending.
	for x := range 3 {
		check(engine.Submit([]float64{float64(x + 1)}, "sbx"))
	}
	check(engine.Tell(1, moea.Report{Outcome: moea.Outcome{F: []float64{1, 1}}}))
	check(engine.Tell(2, moea.Report{Err: errors.New("no licence")}))

	var answers []inverse.Answer
	for _, x := range []float64{1, 2, 3, 4, 4, 3} {
		answers = append(answers, inverse.Answer{X: []float64{x}, Source: inverse.Predicted})
	}
	trials, err := submit(engine, answers, true)
	if got := fmt.Sprint(trials, err); got != "[{4 [2] verify search 1 0 map[]} {3 [3] sbx search 1 0 map[]} {5 [4] verify search 1 0 map[]}] <nil>" {
		t.Errorf("got %s", got)
	}
}
