package fingerprint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
)

// ErrEdited is wrapped in the error of a Watch whose files have been changed by someone other than the simulator.
var ErrEdited = errors.New("the simulator was changed during the run")

// A Watch follows a simulator's files while it is called, and tells an edit from
// the simulator's own writing. It is safe for concurrent use.
type Watch struct {
	mu                 sync.Mutex
	settings, patterns map[string]string
	files              []watched
	written            []string
	// started says that a call has begun, and settled that one has ended, and so has shown what the simulator rewrites in each.
	started, settled bool
}

type watched struct {
	part
	info fs.FileInfo
	hash string
}

// NewWatch takes the fingerprint of a source as it is now.
func NewWatch(source Source) (*Watch, error) {
	w := &Watch{settings: map[string]string{}}
	for name, pattern := range source.Patterns {
		w.patterns = merged(w.patterns, map[string]string{name: hash([]byte(pattern))})
	}
	for name, value := range source.Settings {
		w.settings[name] = hash([]byte(value))
	}
	for _, p := range source.parts() {
		f := watched{part: p}
		var err error
		if f.info, err = os.Stat(p.path); err == nil {
			f.hash, err = hashFile(p.path, math.MaxInt64)
		}
		if errors.Is(err, fs.ErrPermission) { // a program may be executable and not readable
			f.hash, err = fmt.Sprint(f.info.Size()), nil
		}
		if err != nil {
			return nil, fmt.Errorf("the simulator's file %s: %w", p.name, err)
		}
		w.files = append(w.files, f)
	}
	return w, nil
}

// hashFile hashes up to size bytes.
func hashFile(path string, size int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, io.LimitReader(file, size))
	return fmt.Sprintf("%.8x", sum.Sum(nil)), err
}

// Fingerprint returns the files as they were found, and those seen since to be written.
func (w *Watch) Fingerprint() Fingerprint {
	w.mu.Lock()
	defer w.mu.Unlock()
	hashes := map[role]map[string]string{code: {}, named: {}, copied: {}}
	for _, f := range w.files {
		hashes[f.role][f.name] = f.hash
	}
	return Fingerprint{Settings: w.settings, Patterns: w.patterns, Code: hashes[code], Named: hashes[named], Copied: hashes[copied]}.Knowing(Fingerprint{Written: w.written})
}

// HasFiles reports whether any of the simulator's files is on this machine.
func (w *Watch) HasFiles() bool { return len(w.files) > 0 }

// Learn takes the written files from an earlier fingerprint of the same simulator.
func (w *Watch) Learn(earlier Fingerprint) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written = append(w.written, earlier.Written...)
}

// A moment is when the files are looked at.
type moment int

const (
	beforeCall moment = iota
	afterCall
	afterExit // of a persistent simulator, which may write its files only then
)

// check returns an error that wraps ErrEdited, or else whether a file is newly known to be written.
// Data that changes in the first call, or that only grows, is the simulator's own.
func (w *Watch) check(when moment) (learned bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var edited []string
	for i := range w.files {
		f := &w.files[i]
		if slices.Contains(w.written, f.name) {
			continue
		}
		info, err := os.Stat(f.path)
		if err == nil && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()) {
			continue
		}
		start, _ := hashFile(f.path, f.info.Size()) // a file that cannot be read has changed
		grown := start == f.hash && err == nil && info.Size() > f.info.Size()
		switch {
		case f.role != code && !w.started && err == nil: // as when a worker has waited long for its first job
			f.hash, _ = hashFile(f.path, math.MaxInt64)
			f.info = info
		case f.role != code && (!w.settled || grown || when == afterExit):
			w.written, learned = append(w.written, f.name), true
		case start == f.hash && err == nil && !grown:
			f.info = info
		default:
			edited = append(edited, f.name)
		}
	}
	if w.started, w.settled = true, w.settled || when == afterCall; len(edited) > 0 {
		return learned, fmt.Errorf("%w, in %s", ErrEdited, strings.Join(edited, " and "))
	}
	return learned, nil
}
