package link

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

func (l *link) openStudy(ctx context.Context, r request) (s *study.Study, stop func(), err error) {
	var path string
	if json.Unmarshal(r.Study, &path) == nil {
		s, err = study.LoadDefinition(path)
	} else {
		var text bytes.Buffer
		_ = json.Indent(&text, r.Study, "", " ") // it has been read as JSON
		s, err = study.ParseDefinition(text.Bytes())
	}
	if err != nil {
		return nil, nil, err
	}
	if r.Budget != 0 {
		s.Options.Budget = r.Budget
	}
	stop, err = l.prepare(ctx, s, r.Run, l.note)
	return s, stop, err
}

func (l *link) optimize(ctx context.Context, r request) (_ any, err error) {
	s, stop, err := l.openStudy(ctx, r)
	if err != nil {
		return nil, err
	}
	defer stop()
	if s.Options.Timeout > 0 {
		return nil, errors.New("evaluate.timeout cannot stop a function in your own process; remove it, and give the function a time limit of its own")
	}
	store := runfile.At(r.Run)
	defer func() { err = errors.Join(err, store.Close()) }()
	options := s.Options
	options.Store, options.Notify = store, func(message string) { l.note("%s", message) }
	options.Observer = func(e moea.Event) { l.send(map[string]any{"calls": e.Archive.Calls(), "budget": options.Budget}) }
	result, err := paretogen.Optimize(ctx, s.Problem, caller{l, s.Problem, max(options.Workers, 1)}, options)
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

func outcomeOf(problem moea.Problem, r request) (moea.Outcome, error) {
	if r.Error != "" {
		return moea.Outcome{Log: r.Log}, errors.New(r.Error)
	}
	return simulator.ReadAnswer(problem, []byte(r.Outputs))
}

// designOf leaves out what is absent. A real number keeps its point, so that it is read as one.
func designOf(problem moea.Problem, x []float64) map[string]any {
	design := map[string]any{}
	for j, value := range problem.Values(x) {
		if number, is := value.(float64); is {
			design[problem.Variables[j].Name] = json.Number(strconv.FormatFloat(number, 'e', -1, 64))
		} else if value != nil {
			design[problem.Variables[j].Name] = value
		}
	}
	return design
}

func (l *link) ask(ctx context.Context, r request) (any, error) {
	s, stop, err := l.openStudy(ctx, r)
	if err != nil {
		return nil, err
	}
	defer stop()
	given, err := valuesOf(s.Problem, r.Given)
	if err != nil || r.N < 1 {
		return nil, cmp.Or(err, fmt.Errorf("cannot ask for %d designs; give at least 1", r.N))
	}
	under, err := s.Problem.Given(given)
	if err != nil {
		return nil, err
	}
	// Pending designs come first, so those that the program holds must be passed over.
	run, _ := runfile.Read(r.Run) // Suggest creates the file, or names its fault
	held := lists.Keep(run.Pending, func(t moea.Trial) bool {
		return l.handed[t.ID] && len(t.X) == len(s.Problem.Variables) && slices.Equal(under.Design(t.X), t.X)
	})
	round, err := lab.SuggestGiven(ctx, r.Run, s.Problem, s.Options, r.N+len(held), given)
	if err != nil {
		return nil, err
	}
	trials := []map[string]any{}
	for _, t := range round.Trials {
		if !l.handed[t.ID] && len(trials) < r.N {
			trials, l.handed[t.ID] = append(trials, map[string]any{"id": t.ID, "design": designOf(s.Problem, t.X)}), true
		}
	}
	return trials, nil
}

func (l *link) tell(r request) error {
	run, err := runfile.Read(r.Run)
	if err != nil {
		return err
	}
	result := lab.Result{ID: r.ID}
	if result.Outcome, err = outcomeOf(run.Problem, r); err != nil {
		result.Failure = err.Error()
	}
	if _, err = lab.Tell(r.Run, []lab.Result{result}, false); err != nil {
		if refused, is := errors.AsType[*lab.ResultError](err); is {
			return refused.Err
		}
	}
	return err
}
