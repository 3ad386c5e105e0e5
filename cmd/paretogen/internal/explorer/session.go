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

	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// livePredictions is how many predicted designs the live page draws.
const livePredictions = 100

// A snapshot is the run at one time, with models that are fitted when first needed.
type snapshot struct {
	Run
	view     *view
	designs  *moea.Archive
	advisor  func() (*answer.Advisor, error)
	forecast func() (forecast, error)
	explain  func() (*explanation, error)
}

// A session follows a run file.
type session struct {
	// life ends the work that requests share, which no single one of them may cancel.
	life context.Context
	path string
	load func() (Run, error)

	loading  sync.Mutex
	readings int    // how many differed from the one before
	stamp    string // of the file when it was read; "" if it may have changed unseen
	inUse    bool
	rested   time.Time // until then, the file is not read again

	mu sync.Mutex
	// fitted is the newest snapshot of this era with models. It answers while the next ones are fitted.
	latest, fitted *snapshot
	standing       standing
	check          *check

	verifying sync.Mutex
}

// refresh returns the latest snapshot, reading the file if it has changed. Unless it is
// urgent, reading takes at most a fifth of the time: a run needs the processors more.
func (s *session) refresh(urgent bool) (*snapshot, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	started, old := time.Now(), s.latest
	// A kill changes no file. And while a design is being verified, the lock is the explorer's own.
	stamp, inUse := stampOf(s.path), runfile.InUse(s.path) && !cmp.Or(s.latestCheck(), &check{}).Running
	if !urgent && inUse == s.inUse && (started.Before(s.rested) || stamp != "" && stamp == s.stamp) {
		return old, nil
	}
	run, err := s.load()
	if err != nil {
		return nil, err
	}
	if old == nil || !sameRun(old.Run, run) {
		s.readings++
		v, err := newView(s.life, run, s.readings)
		if err != nil {
			return nil, err
		}
		v.Era = s.readings
		if old != nil && grewFrom(old.Run, run) {
			v.Era = old.view.Era
		}
		next := s.newSnapshot(run, v)
		s.mu.Lock()
		s.latest = next
		if v.Era == v.Version {
			s.fitted = nil
		}
		s.mu.Unlock()
	}
	s.mu.Lock()
	s.standing = s.latest.view.standing(run, inUse)
	s.mu.Unlock()
	s.stamp, s.inUse, s.rested = stamp, inUse, time.Now().Add(4*time.Since(started))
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

func sameRun(a, b Run) bool {
	x, y := a.Stored, b.Stored
	return a.Archive.Len() == b.Archive.Len() && len(x.Weights) == len(y.Weights) && len(x.Aside) == len(y.Aside) && (a.Verify == nil) == (b.Verify == nil) &&
		status.ByHand(x) == status.ByHand(y) && (!status.ByHand(x) || reflect.DeepEqual(x.Pending, y.Pending)) && grewFrom(a, b)
}

// grewFrom reports whether a run has the problem and every result of an earlier reading.
func grewFrom(old, run Run) bool {
	earlier := old.Archive.Records()
	for _, s := range run.Archive.Records() {
		if len(earlier) > 0 && reflect.DeepEqual(earlier[0], s) {
			earlier = earlier[1:]
		}
	}
	return len(earlier) == 0 && old.Stored.Seed == run.Stored.Seed && old.Archive.Problem().Equal(run.Archive.Problem())
}

func (s *session) newSnapshot(run Run, v *view) *snapshot {
	snap := &snapshot{Run: run, view: v, designs: run.Archive.Designs()}
	snap.advisor = sync.OnceValues(func() (*answer.Advisor, error) {
		if run.Advise == nil {
			return nil, refusal{http.StatusConflict, errors.New(cmp.Or(table.Outside(run.Archive), "no evaluation has succeeded yet, so there is nothing to answer from"))}
		}
		advisor, err := run.Advise(s.life)
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil && s.latest.view.Era == v.Era && (s.fitted == nil || s.fitted.view.Version < v.Version) {
			s.fitted = snap
		}
		return advisor, err
	})
	snap.forecast = sync.OnceValues(func() (forecast, error) {
		advisor, err := snap.advisor()
		if err != nil {
			return forecast{}, err
		}
		return newForecast(s.life, snap.view, advisor, nil, livePredictions)
	})
	snap.explain = sync.OnceValues(func() (*explanation, error) { return newExplanation(s.life, run) })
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

// A pulse is what may change without any new result.
type pulse struct {
	Version  int      `json:"version"`
	Standing standing `json:"standing"`
	Check    *check   `json:"check"`
}

func (s *session) pulse() (pulse, error) {
	c := s.latestCheck() // first, so that the view holds any result that it has
	snap, err := s.refresh(false)
	if err != nil {
		return pulse{}, refusal{http.StatusConflict, err}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return pulse{snap.view.Version, s.standing, c}, nil
}
