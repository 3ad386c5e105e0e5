package runner_test

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/runner"
)

// A sweep is the least engine: it hands out a fixed list of trials.
type sweep struct {
	trials, stock []record.Trial
	state         runner.State
}

func (e *sweep) Ask(_ context.Context, dst []record.Trial) ([]record.Trial, error) {
	dst = append(dst, e.stock...)
	e.stock = nil
	return dst, nil
}

func (e *sweep) Judge(s *record.Solution, id int, report *runner.Report) error {
	*s = record.Solution{Trial: e.trials[id-1], Outcome: report.Outcome, Status: record.OK}
	if report.Err != nil {
		s.Status, s.Error = record.Failed, report.Err.Error()
	}
	return nil
}

func (e *sweep) Admit(s *record.Solution) error {
	e.state.Solutions = append(e.state.Solutions, *s)
	slices.SortFunc(e.state.Solutions, func(a, b record.Solution) int { return a.ID - b.ID })
	if s.Status == record.OK {
		e.state.Successes++
	}
	return nil
}

func (e *sweep) Release(trials []record.Trial)             { e.stock = append(e.stock, trials...) }
func (e *sweep) State() runner.State                       { return e.state }
func (*sweep) Breed(context.Context, int) error            { return nil }
func (*sweep) Save(*record.Solution) error                 { return nil }
func (*sweep) Score(*record.Solution) (runner.Score, bool) { return runner.Score{}, false }

type reciprocal struct{}

func (reciprocal) Evaluate(_ context.Context, trial record.Trial) (record.Outcome, error) {
	if trial.X[0] == 0 {
		return record.Outcome{}, errors.New("division by zero")
	}
	return record.Outcome{F: []float64{1 / trial.X[0]}}, nil
}

// Any source of trials can use the runner's workers.
func ExampleRun() {
	trials := []record.Trial{{ID: 1, X: []float64{2}}, {ID: 2, X: []float64{0}}, {ID: 3, X: []float64{4}}}
	engine := &sweep{trials: trials, stock: trials}
	fmt.Println(runner.Run(context.Background(), engine, reciprocal{}, nil, runner.Options{Workers: 2}))
	for _, s := range engine.state.Solutions {
		fmt.Println(s.ID, s.Status, s.F)
	}
	// Output:
	// every possible design has been evaluated <nil>
	// 1 ok [0.5]
	// 2 failed []
	// 3 ok [0.25]
}
