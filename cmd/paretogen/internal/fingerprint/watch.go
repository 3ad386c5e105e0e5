package fingerprint

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/paretogen/paretogen/integration/runfile"
)

// ErrEdited is wrapped in the error of a Watch whose files have been changed by someone other than the simulator.
var ErrEdited = errors.New("the simulator was changed during the run")

// A Watch follows a simulator's files while it is called, and tells an edit from
// the simulator's own writing. It is safe for concurrent use.
type Watch struct {
	mu                          sync.Mutex
	settings, patterns, objects map[string]string
	files                       []*watched
	// written holds what earlier runs saw the simulator write, and is none of the files.
	written []string
	// calls counts those that have begun. settled says that one has ended, and so has shown what the simulator writes.
	calls   int
	settled bool
	// revision rises whenever something is learned that a run file should keep.
	revision int
}

// NewWatch takes the fingerprint of a source as it is now.
func NewWatch(s Source) (*Watch, error) {
	w := &Watch{settings: hashed(s.Settings), patterns: hashed(s.Patterns), objects: s.Objects}
	for _, p := range s.parts() {
		f, err := watch(p)
		if err == nil {
			w.files = append(w.files, f)
		} else if !p.surrounds() {
			return nil, fmt.Errorf("the simulator's file %s: %w", p.name, err)
		}
	}
	return w, nil
}

func hashed(texts map[string]string) map[string]string {
	hashes := maps.Clone(texts)
	for name, text := range texts {
		hashes[name] = hash([]byte(text))
	}
	return hashes
}

// Fingerprint returns the files as they were found, and what has been seen of them since.
func (w *Watch) Fingerprint() Fingerprint {
	w.mu.Lock()
	defer w.mu.Unlock()
	sources := map[string]string{}
	hashes := map[role]map[string]string{code: {}, named: {}, copied: {}, source: sources, program: sources}
	written := slices.Clone(w.written)
	appended := map[string]int64{}
	for _, f := range w.files {
		switch f.state {
		case output:
			written = append(written, f.name)
		case grown:
			appended[f.name] = f.found.size
		case suspect:
			continue
		default:
		}
		hashes[f.role][f.name] = f.found.hash
	}
	slices.Sort(written)
	return Fingerprint{
		Settings: w.settings,
		Patterns: w.patterns,
		Code:     hashes[code],
		Named:    hashes[named],
		Copied:   hashes[copied],
		Sources:  merged(sources, w.objects),
		Written:  slices.Compact(written),
		Appended: appended,
	}
}

// For returns the fingerprint, in the light of what a run has seen its simulator write.
func (w *Watch) For(run runfile.Run) Fingerprint {
	_, stored := Of(run)
	w.learn(stored)
	return w.Fingerprint()
}

func (w *Watch) learn(stored Simulator) {
	w.mu.Lock()
	defer w.mu.Unlock()
	others := slices.Clone(stored.Written)
	for _, f := range w.files {
		others = slices.DeleteFunc(others, func(name string) bool { return name == f.name })
		f.learn(stored, w.settings)
	}
	w.written = append(w.written, others...)
}

// HasFiles reports whether any of the files that the study names is on this machine.
func (w *Watch) HasFiles() bool {
	return slices.ContainsFunc(w.files, func(f *watched) bool { return !f.surrounds() })
}

// begin looks at the files before a call, and returns the call's number.
func (w *Watch) begin() (call int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.look(moment{})
	w.calls++
	return w.calls, err
}

// end looks at the files after a call.
func (w *Watch) end(call int, succeeded bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var now moment
	if succeeded {
		now.succeeded = call
	}
	err := w.look(now)
	if !w.settled {
		w.settled = true
		w.revision++
	}
	return err
}

// exit looks at the files after a persistent simulator has ended, which may write them only then.
func (w *Watch) exit() {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.look(moment{exited: true}) // the next run finds an edit for itself
}

// look returns an error that wraps ErrEdited if any file has been edited.
func (w *Watch) look(now moment) error {
	now.calls = w.calls
	now.settled = w.settled
	var names []string
	for _, f := range w.files {
		before := f.state
		f.look(now)
		if f.state != before {
			w.revision++
		}
		if f.state == edited {
			names = append(names, f.name)
		}
	}
	if len(names) > 0 {
		return fmt.Errorf("%w, in %s", ErrEdited, strings.Join(names, " and "))
	}
	return nil
}

func (w *Watch) learned() (revision int, settled bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.revision, w.settled
}

// trust takes the data that a call of this very simulator has left alone for its input.
func (w *Watch) trust(s Simulator) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.files {
		f.input = s.Settled && s.Named[f.name]+s.Copied[f.name] != ""
	}
}
