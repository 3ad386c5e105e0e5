package link

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A desk is a run whose designs the program evaluates in its own time.
type desk struct {
	editor *runfile.Editor
	// handed holds the designs that this program has been given, so that asking again gives others.
	handed map[int]bool

	// The session was opened for the study that has this description. stop ends its plugins.
	session     *lab.Session
	description string
	stop        func()
}

func (l *link) desk(path string) *desk {
	if l.desks[path] == nil {
		l.desks[path] = &desk{editor: runfile.Edit(path), handed: map[int]bool{}}
	}
	return l.desks[path]
}

func (d *desk) endSession() {
	if d.session != nil {
		d.stop()
	}
	d.session = nil
}

// begin gives a run its study, unless its session has that already.
func (l *link) begin(ctx context.Context, r request) (*desk, *study.Study, error) {
	s, opening, err := l.open(r)
	if err != nil {
		return nil, nil, err
	}
	description, err := describe(s, r)
	if err != nil {
		return nil, nil, err
	}
	d := l.desk(r.Run)
	if d.session != nil && d.description == description && r.Simulator == "" {
		return d, s, nil
	}

	d.endSession()
	run, stop, err := l.commands.Prepare(ctx, s, opening)
	if err != nil {
		return nil, nil, err
	}
	session, notes, err := lab.OpenSession(ctx, d.editor, s.Problem, s.Options)
	if err != nil {
		stop()
		return nil, nil, err
	}
	d.session, d.description, d.stop = session, description, stop
	for _, note := range notes {
		l.note("%s", note.Message)
	}
	return d, s, keepChoices(r, run)
}

// describe returns a text that changes with whatever a session rests on: the study, the files that it names, and its simulator.
func describe(s *study.Study, r request) (string, error) {
	text := []byte(r.Study)
	if path, is := r.studyPath(); is {
		text, _ = os.ReadFile(path) // it has just been read
	}
	watch, err := s.WatchSimulator()
	if err == nil {
		err = s.LoadPastWork(r.Run, func(string, ...any) {})
	}
	if err != nil {
		return "", err
	}
	past := lists.Map(s.Options.TransferFrom, func(run paretogen.PastRun) int { return run.Archive.Len() })
	return fmt.Sprint(string(text), s.Problem.Clauses(), watch.Fingerprint(), s.Options.Start, s.FailedStarts(), past), nil
}

func (l *link) ask(ctx context.Context, r request) (any, error) {
	if r.N < 1 {
		return nil, fmt.Errorf("cannot ask for %d designs; give at least 1", r.N)
	}
	trials, err := l.suggest(ctx, r)
	if errors.Is(err, lab.ErrOutdated) {
		l.desk(r.Run).endSession()
		r.Simulator = "" // it has been said
		trials, err = l.suggest(ctx, r)
	}
	return trials, err
}

func (l *link) suggest(ctx context.Context, r request) ([]map[string]any, error) {
	d, s, err := l.begin(ctx, r)
	if err != nil {
		return nil, err
	}
	given, err := designValuesOf(s.Problem, r.Given)
	if err != nil {
		return nil, err
	}
	trials, err := d.session.Suggest(ctx, r.N, given, d.handed)
	if errors.Is(err, os.ErrNotExist) {
		clear(d.handed)
		err = errors.Join(err, lab.ErrOutdated)
	}
	return lists.Map(trials, func(t moea.Trial) map[string]any {
		d.handed[t.ID] = true
		return map[string]any{"id": t.ID, "design": designOf(s.Problem, t.X)}
	}), err
}

// add is tell for a design that was not asked for. With a study, it may be the first of a run.
func (l *link) add(ctx context.Context, r request) (any, error) {
	if r.Study != nil {
		if _, _, err := l.begin(ctx, r); err != nil {
			return nil, err
		}
	}
	return l.tell(r)
}

// tell returns the result's ID.
func (l *link) tell(r request) (int, error) {
	editor := l.desk(r.Run).editor
	var problem moea.Problem
	if err := editor.Hold(func(run runfile.Run) (none runfile.Amendment, _ error) {
		problem = run.Problem
		return none, nil
	}); err != nil {
		return 0, err
	}
	result, err := resultOf(problem, r)
	if err != nil {
		return 0, fmt.Errorf("nothing was stored: %w", err)
	}
	receipts, err := lab.TellThrough(editor, []lab.Result{result}, r.Replace)
	refused, isRefusal := errors.AsType[*lab.ResultError](err)
	switch {
	case errors.Is(err, lab.ErrConflict):
		return 0, fmt.Errorf("%w; if this one is right, give replace=True", refused.Err)
	case isRefusal:
		return 0, refused.Err
	case err != nil:
		return 0, err
	}
	receipt := receipts[0]
	if receipt.Effect == lab.SetAside {
		l.note("The result of %d was set aside earlier, and is left so.", receipt.ID)
	} else if receipt.Outside != nil && result.Failure == "" {
		l.note("The result of %d only trains the models, until the study allows it (%v).", receipt.ID, receipt.Outside)
	}
	return receipt.ID, nil
}

// resultOf returns an error for what is no verdict on the design, since whoever tells it can still put it right.
func resultOf(problem moea.Problem, r request) (result lab.Result, err error) {
	result.ID = r.ID
	if r.Design != nil {
		values, err := valuesOf(problem, r.Design)
		if err == nil {
			result.X, err = designFrom(problem, values)
		}
		if err != nil {
			return result, err
		}
	}
	result.Outcome, err = outcomeOf(problem, r)
	switch {
	case errors.Is(err, simulator.ErrMalformed), errors.Is(err, moea.ErrTransient), errors.Is(err, moea.ErrInterrupted):
		return result, err
	case err != nil:
		result.Failure = err.Error()
	}
	return result, nil
}

func retract(r request) error {
	if r.Undo {
		return lab.Restore(r.Run, r.IDs...)
	}
	_, err := lab.Retract(r.Run, r.IDs...)
	return err
}
