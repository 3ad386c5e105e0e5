package link

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

func (l *link) ask(ctx context.Context, r request) (any, error) {
	if r.N < 1 {
		return nil, fmt.Errorf("cannot ask for %d designs; give at least 1", r.N)
	}
	s, opening, err := l.open(r)
	if err != nil {
		return nil, err
	}
	given, err := valuesOf(s.Problem, r.Given)
	if err != nil {
		return nil, err
	}
	under, err := s.Problem.Given(given)
	if err != nil {
		return nil, err
	}
	run, stop, err := l.prepare(ctx, s, opening)
	if err != nil {
		return nil, err
	}
	defer stop()

	// Pending designs come first, so those that the program holds must be passed over.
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
			trials = append(trials, map[string]any{"id": t.ID, "design": designOf(s.Problem, t.X)})
			l.handed[t.ID] = true
		}
	}
	return trials, keepChoices(r, run)
}

func (l *link) tell(r request) error {
	if l.editors[r.Run] == nil {
		l.editors[r.Run] = runfile.Edit(r.Run)
	}
	editor := l.editors[r.Run]
	var problem moea.Problem
	if err := editor.Amend(func(run runfile.Run) (none runfile.Amendment, _ error) {
		problem = run.Problem
		return none, nil
	}); err != nil {
		return err
	}
	result, err := resultOf(problem, r)
	if err != nil {
		return fmt.Errorf("%w. Nothing was stored", err)
	}
	receipts, err := lab.TellThrough(editor, []lab.Result{result}, r.Replace)
	refused, isRefusal := errors.AsType[*lab.ResultError](err)
	switch {
	case errors.Is(err, lab.ErrConflict):
		return fmt.Errorf("%w; if this one is right, give replace=True", refused.Err)
	case isRefusal:
		return refused.Err
	case err != nil:
		return err
	case receipts[0].Effect == lab.SetAside:
		l.note("The result of %d was set aside earlier, and is left so.", r.ID)
	case receipts[0].Outside != nil && result.Failure == "":
		l.note("The result of %d only trains the models, until the study allows its design (%v).", r.ID, receipts[0].Outside)
	}
	return nil
}

// resultOf returns an error for what is no verdict on the design, since whoever tells it can still put it right.
func resultOf(problem moea.Problem, r request) (result lab.Result, err error) {
	result.ID = r.ID
	if r.Design != nil {
		if result.X, err = designFrom(problem, r.Design, nil); err != nil {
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
