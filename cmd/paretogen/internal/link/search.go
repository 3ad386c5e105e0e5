package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// A function is what a program says of the one that evaluates.
type function struct {
	// Code is the hash of its own code, and Objects holds those of the helpers and values that it uses.
	Code    string            `json:"code"`
	Objects map[string]string `json:"objects"`
	// Folder is where its source lies. Drivers lists the files there that Objects stands for, since they also start the run.
	Folder  string   `json:"folder"`
	Drivers []string `json:"drivers"`
}

func (f function) source() fingerprint.Source {
	return fingerprint.Source{Settings: map[string]string{"the function": f.Code}, Objects: f.Objects, Folder: f.Folder, Others: f.Drivers}
}

// open reads a request's study, and what it says of the run.
func (l *link) open(r request) (s *study.Study, o fingerprint.Opening, err error) {
	o = fingerprint.Opening{Path: r.Run, Note: l.note}
	if r.Simulator != "" {
		if o.Said.Decision, err = fingerprint.ParseDecision(r.Simulator); err != nil {
			return nil, o, fmt.Errorf("simulator is %q; %w", r.Simulator, err)
		}
	}
	var path string
	if json.Unmarshal(r.Study, &path) == nil {
		s, err = study.LoadDefinition(path)
	} else {
		var text bytes.Buffer
		_ = json.Indent(&text, r.Study, "", " ") // it has been read as JSON
		s, err = study.ParseDefinition(text.Bytes())
	}
	if err == nil && r.Budget != 0 {
		s.Options.Budget = r.Budget
	}
	return s, o, err
}

// keepChoices lets a program that opens the run without its study get its own values for the choices.
func keepChoices(r request, run runfile.Run) error {
	if choices := string(r.Choices); choices != run.Choices && (choices != "{}" || run.Choices != "") {
		return runfile.Amend(r.Run, func(runfile.Run) (runfile.Amendment, error) { return runfile.Amendment{Choices: choices}, nil })
	}
	return nil
}

func (l *link) optimize(ctx context.Context, r request) (_ any, err error) {
	s, opening, err := l.open(r)
	if err != nil {
		return nil, err
	}
	if s.Options.Timeout > 0 {
		return nil, errors.New("evaluate.timeout cannot stop a function in your own process; remove it, and give the function a time limit of its own")
	}
	if opening.Watch, err = s.Watch(r.Function.source()); err != nil {
		return nil, err
	}
	opening.Said.Budget = s.Options.Budget
	run, stop, err := l.prepare(ctx, s, opening)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := keepChoices(r, run); err != nil {
		return nil, err
	}
	store, err := runfile.Open(r.Run, s.Problem, s.Options.Seed)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	options := s.Options
	options.Store = store
	options.Drain = l.drain
	options.Notify = func(message string) { l.note("%s", message) }
	options.Observer = func(e moea.Event) { l.send(map[string]any{"calls": e.Archive.Calls(), "budget": options.Budget}) }
	store.Notify(options.Notify)
	guard, err := fingerprint.Bind(store, run, opening.Watch, caller{l, s.Problem, max(options.Workers, 1)}, options.Notify)
	if err != nil {
		return nil, err
	}
	result, err := paretogen.Optimize(ctx, s.Problem, guard, options)
	if failed, is := errors.AsType[*moea.AllFailedError](err); is {
		return nil, fmt.Errorf("%w\n%s", err, failed.Last.Log)
	} else if err != nil {
		return nil, err
	}
	for _, note := range result.Notes {
		l.note("%s", note.Message)
	}
	return result.Stop, nil
}

// noteWritten leaves out of the function's fingerprint what it changes itself, such as a list of its calls.
func noteWritten(r request) error {
	return runfile.Amend(r.Run, func(run runfile.Run) (runfile.Amendment, error) { return fingerprint.Wrote(run, r.Written), nil })
}

// A caller has the program evaluate.
type caller struct {
	*link
	problem moea.Problem
	workers int
}

func (c caller) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	returned := make(chan request, 1)
	c.mutex.Lock()
	c.waiting[trial.ID] = returned
	c.mutex.Unlock()
	c.send(map[string]any{"call": trial.ID, "design": designOf(c.problem, trial.X), "workers": c.workers})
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
	case simulator.ShowsInterruption(r.Exit, r.Log):
		return moea.Outcome{Log: r.Log}, fmt.Errorf("%w: %s", moea.ErrInterrupted, r.Error)
	}
	return moea.Outcome{Log: r.Log}, errors.New(r.Error)
}

// designOf has nil for what is absent. A real number keeps its point, so that it is read as one.
func designOf(problem moea.Problem, x []float64) map[string]any {
	design := map[string]any{}
	for j, value := range problem.Values(x) {
		if number, is := value.(float64); is {
			value = json.Number(strconv.FormatFloat(number, 'e', -1, 64))
		}
		design[problem.Variables[j].Name] = value
	}
	return design
}
