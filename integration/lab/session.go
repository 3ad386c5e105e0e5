package lab

import (
	"context"
	"errors"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// ErrOutdated says that a session's run has been changed by something else. Open another session.
var ErrOutdated = errors.New("the run has changed since the session began")

// A Session is [SuggestGiven] for a program that asks many times. It keeps its engine between calls, so their cost does not grow
// with the run, and its batches are those of paretogen.Optimize. Tell it results with [TellThrough] and the same editor.
// It holds the file's lock only during a call, and is not safe for concurrent use.
type Session struct {
	editor *runfile.Editor
	reads  int
	engine *moea.Engine
	ledger *ledger
}

// OpenSession creates the editor's run file, or resumes it. The notes say what that did to pending designs. The options' Store is not used.
func OpenSession(ctx context.Context, editor *runfile.Editor, problem moea.Problem, options paretogen.Options) (*Session, []moea.Note, error) {
	file, notes, err := open(editor.Path(), problem, options)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return nil, nil, err
	}
	s := &Session{editor: editor, ledger: &ledger{}}
	err = editor.Hold(func(run runfile.Run) (_ runfile.Amendment, err error) {
		s.ledger.run, options.Store = run, s.ledger
		if s.engine, err = paretogen.NewEngine(problem, options); err == nil {
			// Suggest decides which of the pending designs to offer again, so the engine must not.
			_, err = s.engine.Ask(ctx, len(s.engine.Pending()))
		}
		return runfile.Amendment{Record: s.ledger.recorded}, err
	})
	if err != nil {
		return nil, nil, err
	}
	s.reads = editor.Reads()
	*s.ledger = ledger{}
	return s, notes, nil
}

// Suggest returns n designs under some of the problem's conditions, and remembers them as pending. Those that are
// pending already come first, unless held has their IDs. There are fewer only if a budget or a finite space runs out.
func (s *Session) Suggest(ctx context.Context, n int, conditions map[string]float64, held map[int]bool) (trials []moea.Trial, err error) {
	given, err := s.engine.Archive().Problem().Given(conditions)
	if err = errors.Join(err, checkRound(n)); err != nil {
		return nil, err
	}
	err = s.editor.Amend(func(run runfile.Run) (change runfile.Amendment, err error) {
		if s.editor.Reads() != s.reads || !s.catchUp(run) {
			return change, ErrOutdated
		}
		trials = lists.Keep(under(given, s.engine.Pending()), func(t moea.Trial) bool { return !held[t.ID] })
		trials = trials[:min(n, len(trials))]
		if given.X != nil {
			change.Reopen, err = s.engine.AskGiven(ctx, n-len(trials), conditions)
		} else {
			change.Reopen, err = s.engine.Ask(ctx, n-len(trials))
		}
		if len(s.ledger.weights) > len(run.Weights) {
			change.Weights = s.ledger.weights
		}
		trials = append(trials, lists.Map(change.Reopen, moea.Trial.Clone)...)
		return change, err
	})
	if err != nil {
		s.reads = 0 // the engine may be ahead of the file
		return nil, err
	}
	return trials, nil
}

// catchUp tells the engine the results that it lacks, and reports whether it can take them all.
func (s *Session) catchUp(run runfile.Run) bool {
	defer func() { s.ledger.recorded = nil }()
	for _, t := range s.engine.Pending() {
		if result, found := run.Solution(t.ID); found && !s.tell(result) {
			return false
		}
	}
	for _, unasked := range run.Solutions[s.engine.Archive().Len():] {
		if trial, err := s.engine.Submit(unasked.X, unasked.Operator); err != nil || trial.ID != unasked.ID || !s.tell(unasked) {
			return false
		}
	}
	return true
}

func (s *Session) tell(result moea.Solution) bool {
	if result.Status == moea.Incomplete || s.engine.Archive().Problem().Check(result.X) != nil {
		return false
	}
	report := moea.Report{Outcome: result.Outcome}
	report.Rounded = result.X
	if result.Status.Failure() {
		report.Err = errors.New(result.Error)
	}
	_, err := s.engine.Tell(result.ID, report)
	return err == nil
}

// A ledger is the store of a session's engine. The session does the writing.
type ledger struct {
	run      runfile.Run
	recorded []moea.Solution
	weights  []moea.Weight
}

func (l *ledger) Load() ([]moea.Solution, moea.Checkpoint, error) {
	run := l.run
	return run.Solutions, moea.Checkpoint{
		Pending:    lists.Map(run.Pending, moea.Trial.Clone),
		Weights:    slices.Clone(run.Weights),
		Aside:      run.Aside,
		Definition: &moea.Definition{Problem: run.Problem, Seed: run.Seed},
	}, nil
}

func (l *ledger) Record(s moea.Solution) error {
	l.recorded = append(l.recorded, s)
	return nil
}

func (l *ledger) Checkpoint(c moea.Checkpoint) error {
	l.weights = slices.Clip(c.Weights)
	return nil
}
