package fingerprint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A Guard is an evaluator that marks each result with its simulator, and stops when that is edited.
type Guard struct {
	evaluator moea.Evaluator
	watch     *Watch
	notify    func(message string)

	// store is nil for a worker. It has the simulator's description under hash.
	store *runfile.File
	hash  string

	mu        sync.Mutex
	described Simulator
	revision  int // of the watch, when it was last described
}

// NewGuard returns the guard of a worker, which marks each result with the whole fingerprint.
func NewGuard(watch *Watch, evaluator moea.Evaluator, notify func(message string)) *Guard {
	return &Guard{evaluator: evaluator, watch: watch, notify: notify}
}

// Bind returns a guard whose results go into an open run file. They are marked as the
// run's simulator's if that is the watched one, and otherwise with a hash of their own.
func Bind(store *runfile.File, run runfile.Run, watch *Watch, evaluator moea.Evaluator, notify func(message string)) (*Guard, error) {
	g := NewGuard(watch, evaluator, notify)
	g.store = store
	g.hash, g.described = identify(run, watch.For(run))
	watch.trust(g.described)
	if _, known := run.Simulators[g.hash]; known {
		return g, nil
	}
	return g, store.NoteSimulator(g.hash, g.described.String())
}

// Evaluate implements moea.Evaluator.
func (g *Guard) Evaluate(ctx context.Context, trial moea.Trial) (moea.Outcome, error) {
	call, err := g.watch.begin()
	if err = errors.Join(err, g.describe()); err != nil {
		return moea.Outcome{}, fmt.Errorf("%w: %w", moea.ErrAbort, err)
	}
	began := time.Now()
	outcome, failure := g.evaluator.Evaluate(ctx, trial)
	edit := g.watch.end(call, failure == nil)
	_ = g.describe() // a run file that cannot be written will say so when it is given the result
	if edit == nil {
		outcome.Simulator = g.mark()
		return outcome, failure
	}
	if failure == nil && g.store != nil { // either version may have made the result
		if outcome.Rounded != nil {
			trial.X = outcome.Rounded
		}
		straddled := moea.Solution{Trial: trial, Outcome: outcome, Status: moea.OK, Duration: time.Since(began)}
		edit = errors.Join(edit, g.store.RecordAside(moea.Aside{Solution: straddled, Reason: moea.Foreign}))
	}
	return moea.Outcome{}, fmt.Errorf("%w: %w", moea.ErrAbort, edit)
}

func (g *Guard) mark() string {
	if g.store == nil {
		return g.watch.Fingerprint().String()
	}
	return g.hash
}

// Close ends the simulator of a bound guard, and keeps what only then comes to light: files that it writes, and results in doubt.
func (g *Guard) Close(closeEvaluator func() error) error {
	err := closeEvaluator()
	g.watch.exit()
	err = errors.Join(err, g.describe())
	return errors.Join(err, g.store.Doubt(err))
}

// describe keeps what the watch has learned since the last time.
func (g *Guard) describe() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	revision, settled := g.watch.learned()
	if revision == g.revision {
		return nil
	}
	g.revision = revision
	seen := g.watch.Fingerprint()
	for _, name := range slices.Sorted(maps.Keys(seen.Appended)) {
		if _, told := g.described.Appended[name]; !told {
			g.notify(fmt.Sprintf("%s has grown, and is taken for a log. If you added to the simulator's input, stop the run, and resume it with --simulator changed.", name))
		}
	}
	before := g.described.String()
	g.described.Written = seen.Written
	g.described.Appended = seen.Appended
	g.described.Settled = g.described.Settled || settled
	if g.store == nil || g.described.String() == before {
		return nil
	}
	return g.store.NoteSimulator(g.hash, g.described.String())
}
