package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// livePredictions is how many predicted designs the live page draws.
const livePredictions = 100

// A snapshot is the run at one time, with models that are fitted when first needed.
type snapshot struct {
	Run
	view     *view
	advisor  func() (*answer.Advisor, error)
	forecast func() (forecast, error)
}

// A session follows a run file.
type session struct {
	// life ends the work that requests share, which no single one of them may cancel.
	life context.Context
	path string
	load func() (Run, error)

	loading  sync.Mutex
	readings int       // how many differed from the one before
	stamp    string    // of the file when it was read; "" if it may have changed unseen
	rested   time.Time // until then, the file is not read again

	mu sync.Mutex
	// fitted is the newest snapshot with models. It answers while the next ones are fitted.
	latest, fitted *snapshot
	// simulate is the last reading's Verify, so that a mended study takes effect.
	simulate func(context.Context, inverse.Answer) (moea.Solution, error)

	verifying sync.Mutex
}

// refresh returns the latest snapshot, reading the file if it has changed. Unless it is
// urgent, reading takes at most a fifth of the time: a run needs the processors more.
func (s *session) refresh(urgent bool) (*snapshot, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	started, old := time.Now(), s.latest
	stamp := stampOf(s.path)
	if !urgent && (started.Before(s.rested) || stamp != "" && stamp == s.stamp) {
		return old, nil
	}
	run, err := s.load()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.simulate = run.Verify
	s.mu.Unlock()
	if old == nil || !sameRun(old.Run, run) {
		s.readings++
		v, err := newView(s.life, run, s.readings)
		if err != nil {
			return nil, err
		}
		next := s.newSnapshot(run, v)
		s.mu.Lock()
		if s.latest = next; old != nil && !sameProblem(old.Run, run) {
			s.fitted = nil
		}
		s.mu.Unlock()
	}
	s.stamp, s.rested = stamp, time.Now().Add(4*time.Since(started))
	return s.latest, nil
}

// stampOf describes a run file and its journal. It returns "" for a change so
// recent that the file system's clock might not tell the next one from it.
func stampOf(path string) (stamp string) {
	const coarsestClock = 2 * time.Second
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			if time.Since(info.ModTime()).Abs() < coarsestClock {
				return ""
			}
			stamp += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// sameProblem compares by text, since rules hold functions.
func sameProblem(a, b Run) bool {
	return fmt.Sprintf("%+v", a.Archive.Problem()) == fmt.Sprintf("%+v", b.Archive.Problem())
}

func sameRun(a, b Run) bool {
	return a.Seed == b.Seed && len(a.Weights) == len(b.Weights) && sameProblem(a, b) && reflect.DeepEqual(a.Archive.Solutions(), b.Archive.Solutions())
}

func (s *session) newSnapshot(run Run, v *view) *snapshot {
	snap := &snapshot{Run: run, view: v}
	snap.advisor = sync.OnceValues(func() (*answer.Advisor, error) {
		if run.Advise == nil {
			return nil, refusal{http.StatusConflict, errors.New(cmp.Or(table.Outside(run.Archive), "no evaluation has succeeded yet, so there is nothing to answer from"))}
		}
		advisor, err := run.Advise(s.life)
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil && (s.fitted == nil || s.fitted.view.Version < v.Version) {
			s.fitted = snap
		}
		return advisor, err
	})
	snap.forecast = sync.OnceValues(func() (forecast, error) {
		advisor, err := snap.advisor()
		if err != nil {
			return forecast{}, err
		}
		return newForecast(s.life, snap.view, advisor, livePredictions)
	})
	return snap
}

func (s *session) snapshots() (latest, answering *snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fitted == nil {
		return s.latest, s.latest
	}
	return s.latest, s.fitted
}

func (s *session) answer(ctx context.Context, q inverse.Query) (design, error) {
	_, snap := s.snapshots()
	q.Confidence = cmp.Or(q.Confidence, snap.Confidence)
	if err := q.Validate(snap.Archive.Problem()); err != nil {
		return design{}, refusal{http.StatusBadRequest, err}
	}
	advisor, err := snap.advisor()
	if err != nil {
		return design{}, err
	}
	answer, err := advisor.Answer(ctx, q)
	if errors.Is(err, inverse.ErrUnmet) {
		err = nil // the page shows the closest design as such
	}
	if err != nil {
		return design{}, err
	}
	return snap.view.answered(answer), nil
}

// verify evaluates a predicted design, and returns what was stored, which may be a failure.
func (s *session) verify(ctx context.Context, d design) (design, error) {
	if !s.verifying.TryLock() {
		return design{}, refusal{http.StatusConflict, errors.New("another design is being verified; wait for its result")}
	}
	defer s.verifying.Unlock()
	before, err := s.refresh(true)
	if err != nil {
		return design{}, refusal{http.StatusConflict, err}
	}
	s.mu.Lock()
	simulate := s.simulate
	s.mu.Unlock()
	if simulate == nil {
		return design{}, refusal{http.StatusConflict, errors.New("there is no simulator to call; start the explorer with --study STUDY")}
	}
	if err := before.Archive.Problem().Check(d.X); err != nil {
		return design{}, refusal{http.StatusBadRequest, err}
	}
	if n := len(before.view.Outputs); len(d.Y) != n || len(d.SD) != n {
		return design{}, refusal{http.StatusBadRequest, fmt.Errorf("y and sd each need %d values, one for each output", n)}
	}
	answer := inverse.Answer{X: d.X, PFeasible: d.P, Source: inverse.Predicted}
	answer.F, answer.G = before.view.split(d.Y)
	answer.FSD, answer.GSD = before.view.split(d.SD)
	// The evaluation is costly, so closing the page does not abandon it.
	actual, trouble := simulate(context.WithoutCancel(ctx), answer)
	after, err := s.refresh(true)
	if err != nil {
		return design{}, errors.Join(trouble, err)
	}
	if actual.ID != 0 {
		measured := after.view.evaluated(actual)
		if estimate, found := after.view.archive.Find(actual.X); found && actual.Status == moea.OK {
			measured.Kind = after.view.kindOf(estimate) // under noise, one measurement does not decide it
		}
		return measured, nil
	}
	return design{}, refusal{http.StatusConflict, cmp.Or(trouble, errors.New("the run file holds no result for it"))}
}
