// Package runfile keeps a run in one SQLite file, so that it survives a crash,
// can be resumed, and can be read by other programs while it goes on.
//
// A run file is data: it holds no command, and nothing in it is executed.
//
// # Tables
//
// The table evaluations has a row for each call that counts. An absent variable has its lowest value. A choice that the
// study no longer lists is null, and is in extra. A variable that got its value from was is null in extra. The other
// tables are these:
//
//   - arrays has the data of each array as little-endian doubles, which numpy.frombuffer reads. The key is a checksum,
//     so an array cannot be edited.
//   - run has a key and a value for the problem, the seed, the progress, the present simulator, each simulator's
//     fingerprints, a Python program's own values for its choices, a cluster's id, and a checksum called seal. The
//     problem is JSON with the keys of a study file. Each of its rules is a formula, or the name of a Go function with
//     the designs that it is broken_by.
//   - checkpoint has the pending designs, as a JSON array in which those that evaluations has are finished and one from
//     start_from has its labels, and a state that is only a cache.
//   - weights has the history of each prior's weight, with the number of evaluations by then.
//   - retracted has the evaluations that no longer count, each with its reason: retracted, replaced, withdrawn,
//     doubted, superseded or other simulator.
//   - set_aside has the definitions that were abandoned before any result.
//
// # Readers and memory
//
// A program that keeps a read transaction open for over 5 s must reconnect to see later results. On Windows the run
// waits for it.
//
// A file that another program has put into WAL mode opens as usual, and a run puts it back.
//
// The writer keeps a copy of the whole file in memory, which is how it can rescue the run. That takes 8 bytes for each
// value of an array that the problem lists, and about 20 for one that it does not.
package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

const (
	// A result that took less than this may share a commit with others,
	cheap = 10 * time.Millisecond
	// which starts this long after the first of them.
	commitDelay = 50 * time.Millisecond
)

// A Run is the content of a run file.
type Run struct {
	Problem   moea.Problem
	Seed      uint64
	Solutions []moea.Solution // in order of ID
	Pending   []moea.Trial    // handed out, with no result yet
	Weights   []moea.Weight   // of the priors and past runs, oldest first
	Aside     []moea.Aside    // what has been set aside, oldest first
	// Simulator is the hash of the simulator that the results stand for, or empty if it is unknown.
	Simulator string
	// Simulators describes each simulator that the run has met, by its hash.
	Simulators map[string]string
	// Choices is JSON that gives, by variable and choice, the value that a program knows the choice as. It may be empty.
	Choices string
	// Progress is nil if no search has noted any.
	Progress *runner.Progress
}

// A File is a run file that is open for writing. It is safe for concurrent use.
type File struct {
	name  string // the path as the user gave it
	codec *codec
	seed  uint64

	mu       sync.Mutex
	writer   *writer       // nil once closed
	rescued  *RescuedError // set once the run has moved to another file
	watcher  *time.Timer
	opened   *contents // what Open read, until it is handed out or outdated
	arrays   arrayCache
	recorded map[int]bool
	refused  [][]float64 // the recorded designs that break a rule which the file cannot keep
	queue    []row       // results that await a commit
	quick    bool        // whether the latest result was cheap
	timer    *time.Timer
	late     error // the failure of a delayed commit, not yet reported

	deferring bool // whether a checkpoint may await a commit too
	held      heldCheckpoint
}

var _ moea.Store = (*File)(nil)

// Open creates the run file at path, or reopens it to resume. Only one File can
// have a path open, in any process.
//
// The stored problem and seed become those given, and the results are carried
// over by [moea.Problem.Adopt]. A change that it cannot bridge is refused; but if no evaluation has succeeded yet,
// the failures are set aside within the file and the run starts afresh. A file
// that is refused, for this or any other reason, is left untouched.
//
// An engine with any other problem or seed than these refuses the File.
func Open(path string, problem moea.Problem, seed uint64) (*File, error) {
	if err := problemjson.Check(problem); err != nil {
		return nil, err
	}
	f := &File{name: path, seed: seed, codec: newCodec(problem), recorded: map[int]bool{}}
	c, err := newClaim(path)
	if err != nil {
		return nil, named(path, err)
	}
	if err := f.open(c); err != nil {
		if f.writer != nil {
			f.writer.close()
		}
		c.release()
		return nil, named(path, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watcher = time.AfterFunc(watchInterval, f.watch)
	return f, nil
}

func (f *File) open(c *claim) error {
	stored, m, err := inspect(c.path)
	if errors.Is(err, errEmpty) && hasLog(c.path) {
		return damaged(err) // creating it would delete that log
	}
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, errEmpty) {
		if err = create(c.path, Run{Problem: f.codec.problem, Seed: f.seed}); err == nil {
			stored, m, err = inspect(c.path)
		}
	}
	if err != nil {
		return err
	}
	update, err := planUpdate(stored, f.codec.problem, f.seed)
	if err != nil {
		m.close()
		return err
	}
	if f.writer, err = newWriter(c, m); err != nil {
		return err
	}
	if update != nil {
		if err := f.writer.commit(update); err != nil {
			return err
		}
		if stored, err = readContents(m.db, stored.arrays); err != nil {
			return err
		}
	}
	for _, s := range stored.Solutions {
		f.recorded[s.ID] = true
	}
	f.opened, f.arrays = stored, stored.arrays
	return f.reviewVerdicts(stored)
}

// Notify has tell called with what a user should hear of at once, as when the
// file has been deleted and written again. It may be called from any goroutine, and must not use the File.
func (f *File) Notify(tell func(message string)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.writer != nil {
		f.writer.notify = func(event string) { tell(fmt.Sprintf("The run file %s %s.", f.name, event)) }
	}
}

// Load returns the recorded solutions in order of ID, and the latest checkpoint
// without the trials that have had a result since.
func (f *File) Load() ([]moea.Solution, moea.Checkpoint, error) {
	var stored *contents
	err := f.do(func() (err error) {
		if stored = f.opened; stored != nil {
			return nil
		}
		if err = f.commit(nil); err == nil {
			stored, err = readContents(f.writer.image.db, f.arrays)
		}
		return err
	})
	if err != nil {
		return nil, moea.Checkpoint{}, err
	}
	return stored.Solutions, stored.checkpoint(f.codec.problem, f.seed), nil
}

// Record keeps one solution. If it took 10 ms or more, it is on the disk when
// Record returns. A quicker one joins a commit that starts within 50 ms, whose failure
// is reported by the next call.
// A result that cannot be written is kept, for a later commit or a [RescuedError].
func (f *File) Record(s moea.Solution) error {
	return f.do(func() error {
		if f.recorded[s.ID] {
			return fmt.Errorf("evaluation %d is already recorded", s.ID)
		}
		r, err := f.codec.encodeSolution(s)
		if err != nil {
			return fmt.Errorf("evaluation %d: %w", s.ID, err)
		}
		f.recorded[s.ID] = true
		f.queue, f.quick = append(f.queue, r), s.Duration < cheap
		if refused := refusedDesigns(f.codec.problem, s); refused != nil {
			f.refused = append(f.refused, refused...)
			return f.commit(f.writeVerdicts)
		}
		if !f.quick {
			return f.commit(nil)
		}
		f.commitSoon()
		return nil
	})
}

// Checkpoint replaces the previous checkpoint, in one commit with any results that await one.
// After [File.DeferCheckpoints], that commit may follow the call by 50 ms.
func (f *File) Checkpoint(checkpoint moea.Checkpoint) error {
	return f.do(func() error {
		if f.deferring && f.quick && len(f.queue) > 0 {
			return f.hold(checkpoint)
		}
		if err := f.held.replace(checkpoint, f.codec.design); err != nil {
			return err
		}
		return f.commit(nil)
	})
}

// Close commits what remains, makes sure that the file is still there, and lets
// another writer open it. Closing again does nothing.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.writer == nil {
		return nil
	}
	f.watcher.Stop()
	err := f.commit(nil)
	if err == nil {
		err = f.save(nil)
	}
	f.writer.close()
	f.writer = nil
	return named(f.name, err)
}

// do runs one call on an open file, and reports any delayed failure with it.
func (f *File) do(call func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.writer == nil {
		return named(f.name, os.ErrClosed)
	}
	err := call()
	if err == nil {
		err, f.late = f.late, nil
	}
	f.opened = nil
	return named(f.name, err)
}

func (f *File) commitSoon() {
	if f.timer == nil {
		f.timer = time.AfterFunc(commitDelay, f.commitLate)
	}
}

func (f *File) commitLate() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.writer == nil {
		return
	}
	if err := f.commit(nil); err != nil {
		f.late = err
	}
}

// commit writes the queue, the held checkpoint and whatever else also does, in one transaction.
func (f *File) commit(also change) error {
	if f.timer != nil {
		f.timer.Stop()
		f.timer = nil
	}
	if len(f.queue) == 0 && !f.held.waiting && also == nil {
		return nil
	}
	writeHeld, err := f.heldChange()
	if err != nil {
		return err
	}
	write := func(tx *sql.Tx) error {
		if err := insertRows(tx, f.queue); err != nil {
			return err
		}
		if err := writeHeld(tx); err != nil || also == nil {
			return err
		}
		return also(tx)
	}
	if err := f.writer.apply(write, f.queue, also != nil); err != nil {
		return err
	}
	err = f.save(write)
	f.codec.releaseRows()
	clear(f.queue)
	f.queue, f.held.waiting = f.queue[:0], false
	return err
}

func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("run file %s: %w", path, err)
}
