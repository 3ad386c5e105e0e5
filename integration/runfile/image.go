package runfile

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// An image is a run file's database, copied into memory. A reader checks and decodes it
// without holding up the writer, and a writer can save it again whatever becomes of the file.
type image struct {
	db *sql.DB
	// logged says that the file is in write-ahead mode, as the first release or another program may leave it.
	logged bool
}

func (m *image) close() { _ = m.db.Close() }

// loadImage copies a file as of its latest commit. It writes nothing to it, or beside it.
func loadImage(path string) (*image, error) {
	for {
		before, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, errors.Unwrap(err)
		case !before.Mode().IsRegular():
			return nil, errors.New("it is a folder or a device, not a file")
		case before.Size() == 0:
			return nil, errEmpty
		}
		logged, err := screen(path)
		if err != nil {
			return nil, err
		}
		if !logged {
			m, err := restore(path, fmt.Sprintf("mode=ro&_busy_timeout=%d", lockWait.Milliseconds()))
			// What remains is a journal to roll back, a writer stopped in mid-commit, or a file system without locks.
			if c := code(err); c == 0 || c == sqlite3.SQLITE_CORRUPT || c == sqlite3.SQLITE_NOTADB {
				return m, err
			}
		}
		m, err := recoverImage(path, logged)
		if unchanged(path, before) {
			return m, err
		}
		if err == nil {
			m.close()
		}
	}
}

func unchanged(path string, before os.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(before, now) && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}

// screen refuses a file that is plainly not ours, and reports whether it is in write-ahead mode.
// Other faults prove nothing, since it takes no lock and looks at no journal.
func screen(path string) (logged bool, err error) {
	// With a writable schema, SQLite reads a file that is shorter than its header says.
	db, err := connect(path, "mode=ro&immutable=1&_pragma=writable_schema(1)")
	if err != nil {
		return false, err
	}
	defer db.Close()
	if err := checkIdentity(db); errors.Is(err, errForeign) || errors.Is(err, errNotDatabase) {
		return false, err
	}
	h, _ := readHeader(db)
	return h.logged || hasLog(path), nil
}

// hasLog ignores an empty log, as SQLite does for a file that is not in write-ahead mode.
func hasLog(path string) bool {
	log, err := os.Stat(path + "-wal")
	return err == nil && log.Size() > 0
}

// recoverImage lets SQLite apply the file's journal or log to a private copy. In place,
// that would need the right to write, and leave files that lock out the owner.
func recoverImage(path string, logged bool) (*image, error) {
	dir, err := os.MkdirTemp("", "paretogen")
	if err != nil {
		return nil, errNoCopy(err)
	}
	defer os.RemoveAll(dir)
	private := filepath.Join(dir, "run")
	for _, suffix := range []string{"", "-journal", "-wal"} {
		if err := copyFile(private+suffix, path+suffix); err != nil && (suffix == "" || !errors.Is(err, os.ErrNotExist)) {
			return nil, errNoCopy(err)
		}
	}
	m, err := restore(private, "mode=rw&_pragma=journal_mode(DELETE)")
	if err != nil {
		return nil, err
	}
	m.logged = logged
	if logged && !exists(path+"-wal") && m.midRun() {
		m.close()
		return nil, fmt.Errorf("it is incomplete: its latest results are in %s-wal, which is not beside it. Copy the two together. "+
			"If there is no such file any more, accept what this one holds with: sqlite3 FILE 'PRAGMA journal_mode = DELETE'", filepath.Base(path))
	}
	return m, nil
}

// midRun reports whether the first release, which alone kept results in a log and left no seal, had yet to finish.
// SQLite removes the log when it closes a file, so the lack of one is otherwise no sign of a loss.
func (m *image) midRun() (unfinished bool) {
	_ = m.db.QueryRow(`SELECT NOT EXISTS (SELECT * FROM run WHERE key = 'seal') AND (
		NOT EXISTS (SELECT * FROM evaluations) OR
		EXISTS (SELECT * FROM checkpoint, json_each(pending) WHERE value ->> 'id' NOT IN (SELECT id FROM evaluations)))`).
		Scan(&unfinished) // check names any damage
	return unfinished
}

func errNoCopy(cause error) error {
	if errors.Is(cause, os.ErrPermission) {
		return fmt.Errorf("cannot read it: %w", cause)
	}
	return fmt.Errorf("cannot recover it by way of a copy in %s (TMPDIR names another folder): %w", os.TempDir(), explainWrite(cause))
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// restore copies a database's pages into memory, under one lock.
func restore(path, options string) (_ *image, err error) {
	db, err := connect("image", "mode=memory")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			db.Close()
		}
	}()
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	err = conn.Raw(func(driver any) error {
		backup, err := driver.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(address(path, options))
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return cmp.Or(err, backup.Finish())
	})
	var expected int64
	if err = errors.Join(err, conn.Close()); err == nil {
		err = db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&expected)
	}
	if err != nil {
		return nil, explain(err)
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.Size() == 0: // its creation has been rolled back
		return nil, errEmpty
	case info.Size() < expected:
		return nil, damaged(fmt.Errorf("it has %d of its %d bytes", info.Size(), expected))
	}
	return &image{db: db}, nil
}

// draftSuffix ends the name under which a whole file is written, before it takes its place.
const draftSuffix = "-draft"

// save puts the image in the place of the file at path, in one step. With fresh, there must be no such file.
func (m *image) save(path string, mode os.FileMode, fresh bool) error {
	draft, err := os.OpenFile(path+draftSuffix, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_ = draft.Chmod(mode.Perm()) // some file systems have no modes
	if err := cmp.Or(m.writePages(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if fresh {
		// Renaming alone would overwrite a file that has come meanwhile.
		place, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		_ = place.Close()
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	// Like SQLite, go on where a folder cannot be synced.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

func (m *image) writePages(w io.Writer) error {
	pages, err := m.db.Query(`SELECT data FROM sqlite_dbpage ORDER BY pgno`)
	if err != nil {
		return err
	}
	defer pages.Close()
	for pages.Next() {
		var page sql.RawBytes
		if err := pages.Scan(&page); err != nil {
			return err
		}
		if _, err := w.Write(page); err != nil {
			return err
		}
	}
	return pages.Err()
}
