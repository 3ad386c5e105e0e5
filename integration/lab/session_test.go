package lab_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func (b *bench) session() (*lab.Session, *runfile.Editor) {
	b.Helper()
	editor := runfile.Edit(b.path)
	b.Cleanup(editor.Close)
	session, _, err := lab.OpenSession(b.Context(), editor, b.problem, b.options)
	b.check(err)
	return session, editor
}

func brittle(_ context.Context, x []float64) (f, g []float64, err error) {
	if x[1] > 8 {
		return nil, nil, errors.New("it broke")
	}
	return []float64{x[0] + x[1], x[0] * x[1]}, nil, nil
}

func TestASessionReadsOnceAndSearchesAsAnEngineDoes(t *testing.T) {
	b := newBench(t)
	b.options = paretogen.Options{Seed: 1, Budget: 20, Priors: []paretogen.Prior{{Name: "guess", Beliefs: map[string]paretogen.Belief{"x": {Mean: 0.3, SD: 0.1}}}}}
	twin, err := paretogen.NewEngine(b.problem, b.options)
	b.check(err)
	session, editor := b.session()
	for i := range b.options.Budget {
		if i == 15 {
			own := lab.Result{X: []float64{0.5, 2}, Outcome: moea.Outcome{F: []float64{2.5, 1}}}
			_, err = lab.TellThrough(editor, []lab.Result{own}, false)
			b.check(err)
			trial, err := twin.Submit(own.X, moea.ImportedOperator)
			b.check(err)
			_, err = twin.Tell(trial.ID, moea.Report{Outcome: own.Outcome})
			b.check(err)
		}
		got, err := session.Suggest(t.Context(), 1, nil, nil)
		b.check(err)
		want, err := twin.Ask(t.Context(), 1)
		b.check(err)
		if got[0].ID != want[0].ID || !slices.Equal(got[0].X, want[0].X) {
			t.Fatalf("got %v, want %v", got, want)
		}
		outcome, failure := moea.Func(brittle).Evaluate(t.Context(), got[0])
		result := lab.Result{ID: got[0].ID, Outcome: outcome}
		if failure != nil {
			result.Failure = failure.Error()
		}
		_, err = lab.TellThrough(editor, []lab.Result{result}, false)
		b.check(err)
		_, err = twin.Tell(want[0].ID, moea.Report{Outcome: outcome, Err: failure})
		b.check(err)
	}
	run, err := runfile.Read(b.path)
	b.check(err)
	b.equal([]int{editor.Reads(), len(run.Solutions), len(run.Pending)}, "[1 21 0]")
	if len(run.Weights) == 0 || !slices.Equal(run.Weights, twin.Weights()) {
		t.Errorf("the file has the weights %v, and the engine %v", run.Weights, twin.Weights())
	}
}

func TestASessionKeepsItsDesignsAndNoticesAnotherWriter(t *testing.T) {
	b := newBench(t)
	ids := func(session *lab.Session, n int, held map[int]bool) (ids []int) {
		trials, err := session.Suggest(t.Context(), n, nil, held)
		b.check(err)
		for _, trial := range trials {
			ids = append(ids, trial.ID)
		}
		return ids
	}
	session, _ := b.session()
	b.equal(ids(session, 2, nil), "[1 2]")
	b.equal(ids(session, 2, map[int]bool{1: true}), "[2 3]")

	b.tell(false, lab.Result{ID: 2, Outcome: moea.Outcome{F: []float64{1, 2}}})
	if _, err := session.Suggest(t.Context(), 1, nil, nil); !errors.Is(err, lab.ErrOutdated) {
		t.Errorf("got %v after another writer's result", err)
	}
	session, _ = b.session()
	b.equal(ids(session, 3, nil), "[1 3 4]")
}
