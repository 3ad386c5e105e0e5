package runfile

import (
	"database/sql"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// An Editor amends a run file again and again, at a cost that does not grow with the run. It keeps
// what it has read for as long as nobody else writes, and holds the file's lock only during a call.
// It is not safe for concurrent use.
type Editor struct {
	path   string
	image  *image
	writer *writer // nil until something is written
	run    Run
}

// Edit returns an editor of the run file at path. Close it to free its copy of the file.
func Edit(path string) *Editor { return &Editor{path: path} }

// Amend changes an existing run as plan decides from its content: wholly or, after
// an error or a kill, not at all. A change to the results that stand drops the engine's cached state.
func Amend(path string, plan func(Run) (Amendment, error)) error {
	e := Edit(path)
	defer e.Close()
	return e.Amend(plan)
}

// Amend is the function [Amend]. The plan must neither modify nor keep the run.
func (e *Editor) Amend(plan func(Run) (Amendment, error)) error {
	c, err := newClaim(e.path)
	if err != nil {
		return named(e.path, err)
	}
	defer c.release()
	if !e.current(c) {
		e.Close()
		stored, m, err := inspect(c.path)
		if err != nil {
			return named(e.path, err)
		}
		e.run, e.image = stored.Run, m
	}
	change, err := plan(e.run)
	if err != nil || change.empty() {
		return err
	}
	if e.writer == nil {
		e.writer, err = newWriter(c, e.image)
	}
	if err == nil {
		err = e.write(change)
	}
	if err != nil {
		e.Close()
	}
	return named(e.path, err)
}

// current reports whether the file is as this editor left it.
func (e *Editor) current(c *claim) bool {
	w := e.writer
	if w == nil || w.path != c.path || !unchanged(c.path, w.seen) {
		return false
	}
	w.claim = c
	left := w.stored // which counts the commits, since a file's time may be too coarse to show one
	return w.store(nil) == nil && w.stored == left
}

func (e *Editor) write(change Amendment) error {
	write := func(tx *sql.Tx) error { return change.write(tx, e.run) }
	if !change.onlyAdds(e.run) {
		defer e.Close()
		return e.writer.commit(write)
	}
	codec := newCodec(e.run.Problem)
	rows := make([]row, len(change.Record))
	for i, s := range change.Record {
		var err error
		if rows[i], err = codec.encodeSolution(s); err != nil {
			return err
		}
	}
	if err := e.writer.apply(write, rows, false); err != nil {
		return err
	}
	if err := e.writer.store(write); err != nil {
		return err
	}
	for _, s := range change.Record {
		at, _ := e.run.position(s.ID)
		e.run.Solutions = slices.Insert(e.run.Solutions, at, s)
	}
	e.run.Pending = slices.DeleteFunc(e.run.Pending, func(t moea.Trial) bool {
		_, recorded := e.run.position(t.ID)
		return recorded
	})
	return nil
}

// Close frees what the editor has read. It can still be used afterwards.
func (e *Editor) Close() {
	if e.writer != nil {
		e.writer.close()
	} else if e.image != nil {
		e.image.close()
	}
	*e = Editor{path: e.path}
}

// onlyAdds reports whether the amendment does nothing but record evaluations that the run lacks.
func (a Amendment) onlyAdds(run Run) bool {
	replaces := slices.ContainsFunc(a.Record, func(s moea.Solution) bool {
		_, recorded := run.position(s.ID)
		return recorded
	})
	a.Record = nil
	return a.empty() && !replaces
}

func (r Run) position(id int) (at int, found bool) {
	return slices.BinarySearchFunc(r.Solutions, id, func(s moea.Solution, id int) int { return s.ID - id })
}
