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
	reads  int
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
func (e *Editor) Amend(plan func(Run) (Amendment, error)) error { return e.amend(plan, false) }

// Hold is Amend for a caller who is going to write. The editor keeps what it has read even if the plan changes nothing.
func (e *Editor) Hold(plan func(Run) (Amendment, error)) error { return e.amend(plan, true) }

func (e *Editor) amend(plan func(Run) (Amendment, error), hold bool) error {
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
		e.reads++
	}
	change, err := plan(e.run)
	if err != nil || change.empty() && !hold {
		return err
	}
	if e.writer == nil {
		e.writer, err = newWriter(c, e.image)
	}
	if err == nil && !change.empty() {
		err = e.write(change)
	}
	if err != nil {
		e.Close()
	}
	return named(e.path, err)
}

// Path returns the path that the editor was given.
func (e *Editor) Path() string { return e.path }

// Reads counts how often the editor has read the file. While that stands still, the run has changed only by what the editor added.
func (e *Editor) Reads() int { return e.reads }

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
	if change.Weights != nil {
		e.run.Weights = change.Weights
	}
	e.run.Pending = slices.DeleteFunc(append(e.run.Pending, change.Reopen...), func(t moea.Trial) bool { return e.run.recorded(t.ID) })
	return nil
}

// Close frees what the editor has read. It can still be used afterwards.
func (e *Editor) Close() {
	if e.writer != nil {
		e.writer.close()
	} else if e.image != nil {
		e.image.close()
	}
	*e = Editor{path: e.path, reads: e.reads}
}

// onlyAdds reports whether the amendment does nothing but add evaluations, pending designs and weights that the run lacks.
func (a Amendment) onlyAdds(run Run) bool {
	replaces := slices.ContainsFunc(a.Record, func(s moea.Solution) bool { return run.recorded(s.ID) })
	reopens := slices.ContainsFunc(a.Reopen, func(t moea.Trial) bool {
		return run.recorded(t.ID) || len(run.Pending) > 0 && t.ID <= run.Pending[len(run.Pending)-1].ID
	})
	a.Record, a.Reopen, a.Weights = nil, nil, nil
	return a.empty() && !replaces && !reopens
}

// Solution returns the evaluation with an ID, if it is one that counts.
func (r Run) Solution(id int) (_ moea.Solution, found bool) {
	at, found := r.position(id)
	if !found {
		return moea.Solution{}, false
	}
	return r.Solutions[at], true
}

func (r Run) recorded(id int) bool {
	_, found := r.position(id)
	return found
}

func (r Run) position(id int) (at int, found bool) {
	return slices.BinarySearchFunc(r.Solutions, id, func(s moea.Solution, id int) int { return s.ID - id })
}
