package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// A caller has the program evaluate.
type caller struct {
	*link
	problem moea.Problem
	line    func(moea.Trial) ([]byte, error) // nil without inputs
	workers int
	timeout float64 // in seconds, or 0
}

// await sends a message, and returns where its answer will come.
func (l *link) await(id int, message map[string]any) <-chan request {
	returned := make(chan request, 1)
	l.mutex.Lock()
	l.waiting[id] = returned
	l.mutex.Unlock()
	l.send(message)
	return returned
}

// observe says how far the search is. With the row, it waits for the program, which may end the search before another call starts.
func (l *link) observe(ctx context.Context, e moea.Event, budget int, withRow bool) {
	message := map[string]any{"calls": e.Archive.Calls(), "spent": e.Archive.Spent(), "budget": budget}
	if !withRow {
		l.send(message)
		return
	}
	row, err := rowsOf(e.Archive.Problem(), table.Evaluations(e.Archive, []moea.Solution{e.Solution}))
	message["row"] = row
	if err != nil {
		message["error"] = err.Error()
	}
	select {
	case <-l.await(0, message):
	case <-l.drain:
	case <-ctx.Done():
	}
}

func (c caller) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	design := designOf(c.problem, trial.X)
	inputs, err := c.inputs(trial, design)
	if err != nil {
		return moea.Outcome{}, err
	}
	returned := c.await(trial.ID, map[string]any{"call": trial.ID, "design": design, "inputs": inputs, "workers": c.workers, "timeout": c.timeout})
	select {
	case r := <-returned:
		return outcomeOf(c.problem, r)
	case <-ctx.Done():
		if len(returned) > 0 { // the result came just before the end
			return outcomeOf(c.problem, <-returned)
		}
		return moea.Outcome{}, ctx.Err()
	}
}

// inputs returns what a simulator would be given besides the design.
func (c caller) inputs(trial moea.Trial, design map[string]any) (map[string]json.RawMessage, error) {
	inputs := map[string]json.RawMessage{}
	if c.line == nil {
		return inputs, nil
	}
	line, err := c.line(trial)
	if err == nil {
		err = json.Unmarshal(line, &inputs)
	}
	for name := range design {
		delete(inputs, name)
	}
	return inputs, err
}

func (l *link) deliver(r request) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if returned := l.waiting[r.ID]; returned != nil {
		returned <- r
		delete(l.waiting, r.ID)
	}
}

// outcomeOf judges a function's return as a simulator's.
func outcomeOf(problem moea.Problem, r request) (moea.Outcome, error) {
	switch {
	case r.Error == "":
		return simulator.ReadAnswer(problem, []byte(r.Outputs))
	case r.Unmade:
		return moea.Outcome{}, fmt.Errorf("%w: %s", moea.ErrAbort, r.Error)
	case r.TimedOut:
		return moea.Outcome{}, overdue(r.Error)
	case simulator.ShowsInterruption(r.Exit, r.Log):
		return moea.Outcome{Log: r.Log}, fmt.Errorf("%w: %s", moea.ErrInterrupted, r.Error)
	}
	return moea.Outcome{Log: r.Log}, errors.New(r.Error)
}

// An overdue is the error of a call that ran out of time.
type overdue string

func (e overdue) Error() string { return string(e) }
func (overdue) Unwrap() error   { return context.DeadlineExceeded }
