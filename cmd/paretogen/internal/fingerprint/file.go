package fingerprint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"
)

// A state is what a Watch takes a file for.
type state int

const (
	intact  state = iota
	grown         // data that has had lines added since the first call, as a log has
	suspect       // source code that changed in the first call, by the simulator's hand or the user's
	output        // what the simulator writes
	edited
)

// A version is the content of a file at one time.
type version struct {
	size     int64
	modified time.Time
	hash     string
}

// A watched is a file of a simulator, as it was found and as it was last seen.
type watched struct {
	part
	found, last version
	state       state
	// input says that an earlier run saw a call leave it alone.
	input bool
	// recent says that it has appeared since an earlier run of the simulator began, which may have made it.
	recent bool
	// touched is the number of calls that had begun when it was last seen to change, and suspected when it first was.
	touched, suspected int
}

// A moment is when a file is looked at.
type moment struct {
	calls     int  // how many have begun
	settled   bool // whether one had ended before
	succeeded int  // the number of the call that has just succeeded, or 0
	exited    bool
}

// surrounds reports whether the part only lies around the simulator, and is not named by the study.
func (p part) surrounds() bool { return p.role == source || p.role == program }

func watch(p part) (*watched, error) {
	found, err := read(p.path)
	return &watched{part: p, found: found, last: found}, err
}

func read(path string) (version, error) {
	info, err := os.Stat(path)
	if err != nil {
		return version{}, err
	}
	v := version{size: info.Size(), modified: info.ModTime()}
	v.hash, err = hashFile(path, v.size)
	if errors.Is(err, fs.ErrPermission) { // a program may be executable and not readable
		v.hash, err = fmt.Sprint(v.size), nil
	}
	return v, err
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

// startsWith reports whether the file still begins with an earlier version.
func (f *watched) startsWith(v version) bool {
	hash, err := hashFile(f.path, v.size)
	return err == nil && hash == v.hash
}

// learn takes what a run has seen of the file. The settings are those of the present simulator.
func (f *watched) learn(stored Simulator, settings map[string]string) {
	if f.state != intact || f.role == code {
		return
	}
	hash, listed := merged(stored.Named, stored.Copied)[f.name]
	size, appended := stored.Appended[f.name]
	tried := stored.Settled && maps.Equal(stored.Settings, settings)
	first := version{size: size, hash: hash}
	f.recent = f.recent || tried && stored.Sources[f.name] == ""
	switch {
	case slices.Contains(stored.Written, f.name), tried && f.role == named && !listed:
		f.state = output
	case appended && f.startsWith(first):
		f.state = grown
		f.found = first
	}
}

func (f *watched) look(now moment) {
	if f.state == edited {
		return
	}
	info, err := os.Stat(f.path)
	if err != nil && f.surrounds() {
		return
	}
	touched := err != nil || info.Size() != f.last.size || !info.ModTime().Equal(f.last.modified)
	switch {
	case f.role == source:
		f.lookAtSource(now, touched)
	case touched && f.state != output:
		f.lookAtChange(now)
	}
}

// lookAtSource takes source code for the simulator's own only for as long as every successful call writes it.
func (f *watched) lookAtSource(now moment, touched bool) {
	if touched {
		f.last, _ = read(f.path) // a file that cannot be read has changed
		f.touched = now.calls
	}
	differs := f.last.hash != f.found.hash
	switch {
	case f.state == intact && touched && !now.settled && f.recent:
		f.state = output
	case f.state == intact && touched && !now.settled:
		f.state = suspect
		f.suspected = now.calls
	case f.state == intact && differs:
		f.state = edited
	case f.state == intact || now.succeeded == 0:
	case f.touched < now.succeeded && differs:
		f.state = edited
	case f.touched < now.succeeded:
		f.state = intact
	case f.suspected < now.succeeded:
		f.state = output
	}
}

// lookAtChange takes data for the simulator's own if it changes in the first call or on exit. Later, it may only grow.
func (f *watched) lookAtChange(now moment) {
	previous := f.last
	latest, err := read(f.path)
	f.last = latest
	switch unproven := f.role != code && !f.input; {
	case unproven && now.calls == 0 && err == nil: // as when a worker has waited long for its first job
		f.found = latest
	case unproven && (!now.settled || now.exited):
		f.state = output
	case latest.hash == previous.hash:
	case (f.role == named || f.role == copied) && latest.size > previous.size && f.startsWith(previous):
		f.state = grown
	default:
		f.state = edited
	}
}
