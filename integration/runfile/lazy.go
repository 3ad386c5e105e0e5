package runfile

import (
	"errors"
	"os"

	"github.com/paretogen/paretogen/moea"
)

// A Lazy is a run file that the search opens, with its own problem and seed. Until then, only Load and Close may be called.
type Lazy struct {
	*File
	path string
}

var _ moea.Definable = (*Lazy)(nil)

// At returns the store for the run file at path, to give as Options.Store. Close it after the run.
func At(path string) *Lazy { return &Lazy{path: path} }

// Define opens the file, as [Open] does.
func (l *Lazy) Define(d moea.Definition) (err error) {
	if err = l.Close(); err == nil {
		l.File, err = Open(l.path, d.Problem, d.Seed)
	}
	return err
}

// Load returns what the file holds, which is nothing if there is none yet. Before Define, it only reads.
func (l *Lazy) Load() ([]moea.Solution, moea.Checkpoint, error) {
	if l.File != nil {
		return l.File.Load()
	}
	stored, err := read(l.path)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, errEmpty) {
		return nil, moea.Checkpoint{}, nil
	} else if err != nil {
		return nil, moea.Checkpoint{}, err
	}
	return stored.Solutions, stored.checkpoint(stored.Problem, stored.Seed), nil
}

// Close closes the file, if it was opened.
func (l *Lazy) Close() error {
	file := l.File
	if l.File = nil; file == nil {
		return nil
	}
	return file.Close()
}
