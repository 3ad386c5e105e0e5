package runfile

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"

	"github.com/gofrs/flock"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

type storedProgress struct {
	Budget  int             `json:"budget"`
	Workers int             `json:"workers"`
	Outage  string          `json:"outage,omitempty"`
	Ending  moea.StopReason `json:"ending,omitempty"`
}

// NoteProgress implements runner.Journal.
func (f *File) NoteProgress(progress runner.Progress) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.writer == nil {
		return named(f.name, os.ErrClosed)
	}
	text, _ := json.Marshal(storedProgress(progress)) // numbers and strings always encode
	return named(f.name, f.commit(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES ('progress', ?)`, string(text))
		return err
	}))
}

func selectProgress(tx *sql.Tx) (*runner.Progress, error) {
	var text []byte
	if err := tx.QueryRow(`SELECT value FROM run WHERE key = 'progress'`).Scan(&text); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var stored storedProgress
	err := json.Unmarshal(text, &stored)
	return new(runner.Progress(stored)), err
}

// InUse reports whether a process has the run file at path open for writing. It writes nothing.
func InUse(path string) bool {
	target, err := resolve(path)
	if err != nil {
		return false
	}
	lock := flock.New(target+".lock", flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
