package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// retiredFiles is how many replaced files a writer keeps locked. Each takes room on the disk meanwhile.
const retiredFiles = 4

var errReplaced = errors.New("another file has taken its place, or another program has changed its results")

// A writer makes each change first to an image of the run, and then to its file. It opens
// the file afresh for each, since only that shows what the path leads to, and has NFS drop its cache.
type writer struct {
	*claim
	image  *image
	wait   time.Duration // for readers
	notify func(message string)

	records, sum uint64 // the sums of the image's records, and of all of it
	stored       seal   // what the file held when it was last seen
	seen         os.FileInfo
	behind       bool // whether the file lacks a change that the image has
	retired      []func()
}

// newWriter takes over the claim and the image, which is that of the claimed file. It checks that it can write.
func newWriter(c *claim, m *image) (*writer, error) {
	w := &writer{claim: c, image: m, wait: lockWait, notify: func(string) {}}
	var lacking bool
	err := transact(m.db, func(tx *sql.Tx) (err error) {
		if lacking, err = lacksColumns(tx); err != nil {
			return err
		}
		return w.sumUp(tx, nil, true)
	})
	if w.stored.sum = w.sum; err == nil {
		w.seen, err = os.Stat(w.path)
	}
	if err == nil && m.logged {
		err = w.dropLog()
	}
	if err == nil && lacking {
		err = w.commit(addColumns)
	} else if err == nil {
		err = w.store(nil)
	}
	if err != nil {
		return w, fmt.Errorf("cannot open it for writing: %w", err)
	}
	return w, nil
}

// dropLog makes one file of a database and its write-ahead log, whoever owns the side files.
// Should a kill come between the steps, the log holds only pages that the new file has too.
func (w *writer) dropLog() error {
	file, err := os.OpenFile(w.path, os.O_WRONLY, 0) // renaming would get round a write-protected file
	if err != nil {
		return err
	}
	_ = file.Close()
	if err := w.image.save(w.path, w.seen.Mode(), false); err != nil {
		return explainWrite(err)
	}
	_ = os.Remove(w.path + "-shm") // without a log, nothing reads it
	if err := os.Remove(w.path + "-wal"); err != nil && hasLog(w.path) {
		return err
	}
	return nil
}

func (w *writer) close() {
	for _, release := range w.retired {
		release()
	}
	w.image.close()
	w.release()
}

// commit makes any change. It may be called several times, and must do the same each time.
func (w *writer) commit(write change) error {
	if err := w.apply(write, nil, true); err != nil {
		return err
	}
	return w.store(write)
}

// apply makes a change to the image. Unless it revises the records, it adds no others than these.
func (w *writer) apply(write change, added []row, revises bool) error {
	return transact(w.image.db, func(tx *sql.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		if err := w.sumUp(tx, added, revises); err != nil {
			return err
		}
		h, err := readHeader(tx) // whose count stands still in memory
		if err != nil {
			return err
		}
		return seal{h.commits, w.sum}.write(tx)
	})
}

func (w *writer) sumUp(tx *sql.Tx, added []row, afresh bool) (err error) {
	records := w.records
	for i := range added {
		records += added[i].sum("")
	}
	if afresh {
		if records, err = sumRecords(tx); err != nil {
			return err
		}
	}
	checkpoint, err := sumCheckpoint(tx)
	if err == nil {
		w.records, w.sum = records, records+checkpoint
	}
	return err
}

// store brings the file up to the image, whose latest change is write, or nil if there is none.
func (w *writer) store(write change) error {
	err := w.update(write)
	if w.behind = err != nil && (w.behind || write != nil); err != nil {
		return explainWrite(err)
	}
	if info, err := os.Stat(w.path); err == nil {
		w.seen = info
	}
	return nil
}

func (w *writer) update(write change) error {
	if err := w.renew(); err != nil && !exists(w.path) {
		return fmt.Errorf("it has been deleted or moved, and cannot be made again: %w", err)
	} else if err != nil {
		return err
	}
	for waited := false; exists(w.path); waited = true {
		if w.behind {
			return w.replace()
		}
		err := w.writeInPlace(write)
		switch {
		case err == nil:
			return nil
		case !exists(w.path):
		case write == nil && code(err) == sqlite3.SQLITE_BUSY:
			return nil // with nothing to write, there is nothing to wait for
		case write == nil, errors.Is(err, errReplaced):
			return err
		case code(err) != sqlite3.SQLITE_BUSY:
			// If the whole file cannot be written either, the system says why, which SQLite does not.
			return w.replace()
		case w.replace() == nil:
			w.notify("was held by a reader, so a new file has taken its place. That reader must open it again to see later results")
			return nil
		case !waited:
			w.notify("is locked by another program. Waiting for that to close it")
		default:
			time.Sleep(commitDelay) // SQLite does not wait to change the journal's mode
		}
	}
	return w.recreate()
}

// begin starts a transaction on the file, if its content has one of the sums.
func (w *writer) begin(sums ...uint64) (tx *sql.Tx, end func(), err error) {
	logged, err := screen(w.path)
	if err != nil || hasLog(w.path) {
		return nil, nil, errReplaced
	}
	options := writing("rw", w.wait)
	if logged {
		options += "&_pragma=journal_mode(DELETE)" // another program has changed the mode
	}
	db, err := connect(w.path, options)
	if err != nil {
		return nil, nil, err
	}
	if tx, err = db.Begin(); err == nil {
		err = w.recognize(tx, sums)
	}
	end = func() {
		if tx != nil {
			_ = tx.Rollback()
		}
		_ = db.Close()
	}
	if err != nil {
		end()
		if c := code(err); c == sqlite3.SQLITE_ERROR || c == sqlite3.SQLITE_CORRUPT || c == sqlite3.SQLITE_NOTADB {
			err = errReplaced
		}
		return nil, nil, err
	}
	// With this lock held, a journal is one that a kill left before it came to matter.
	_ = os.Remove(w.path + "-journal")
	return tx, end, nil
}

// recognize also notes the file's count of commits. It forgives an edit that leaves the records alone, such as a new view.
func (w *writer) recognize(tx *sql.Tx, sums []uint64) error {
	if s, valid, err := readSeal(tx); err != nil || valid && s == w.stored {
		return err
	}
	sum, err := sumFile(tx)
	if err != nil && code(err) != 0 {
		return err
	}
	if err != nil || !slices.Contains(sums, sum) {
		return errReplaced
	}
	h, err := readHeader(tx)
	w.stored.commits = h.commits
	return err
}

func (w *writer) writeInPlace(write change) error {
	tx, end, err := w.begin(w.stored.sum)
	if err != nil {
		return err
	}
	defer end()
	if write == nil {
		return nil
	}
	next := seal{w.stored.commits + 1, w.sum}
	if err := write(tx); err != nil {
		return err
	}
	if err := next.write(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	w.stored = next
	return nil
}

// replace writes the whole file anew, and leaves the old one to its readers. That one stays
// locked for writing, or they would take the new file's journal for a crash's, and remove it.
func (w *writer) replace() error {
	_, end, err := w.begin(w.stored.sum, w.sum) // a commit may fail after its last write
	if err != nil {
		return err
	}
	if err := w.image.save(w.path, w.seen.Mode(), false); err != nil {
		end()
		return err
	}
	if w.stored, w.retired = (seal{sum: w.sum}), append(w.retired, end); len(w.retired) > retiredFiles {
		w.retired[0]()
		w.retired = w.retired[1:]
	}
	return nil
}

func (w *writer) recreate() error {
	_ = os.Remove(w.path + "-journal") // which would be rolled back into the new file
	if err := w.image.save(w.path, w.seen.Mode(), true); err != nil {
		return fmt.Errorf("it has been deleted or moved, and cannot be made again: %w", explainWrite(err))
	}
	w.stored = seal{sum: w.sum}
	w.notify("was deleted or moved during the run, so it has been written again, with every result")
	return nil
}
