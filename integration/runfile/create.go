package runfile

import (
	"database/sql"
	"fmt"
	"os"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/moea"
)

// Create writes a new run file that holds the solutions: all of them or, after
// a failure or a kill, none. It never replaces anything but an empty file, and
// otherwise returns an error that wraps os.ErrExist.
func Create(path string, problem moea.Problem, seed uint64, solutions []moea.Solution) error {
	if err := problemjson.Check(problem); err != nil {
		return err
	}
	c, err := newClaim(path)
	if err != nil {
		return named(path, err)
	}
	defer c.release()
	target := c.path
	if info, err := os.Stat(target); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return named(path, os.ErrExist)
	}
	if exists(target+"-wal") || exists(target+"-journal") {
		return named(path, fmt.Errorf("a -wal or -journal %w beside it, and may hold another run's results", os.ErrExist))
	}
	if err = create(target, Run{Problem: problem, Seed: seed, Solutions: solutions}); err != nil {
		_ = os.Remove(target) // err is the cause to report
	}
	return named(path, err)
}

// Copy writes the run at from, as of its latest commit, to a new file. Unlike a copy of the bytes, that is
// whole during a run and after a kill. If there is a file at to, the error wraps os.ErrExist.
func Copy(to, from string) error {
	source, err := resolve(from)
	if err != nil {
		return named(from, err)
	}
	info, err := os.Stat(source)
	if err != nil {
		return named(from, err)
	}
	_, m, err := inspect(source)
	if err != nil {
		return named(from, err)
	}
	defer m.close()
	const ownerWrites = 0o200
	return named(to, m.save(to, info.Mode()|ownerWrites, true))
}

// writeSolutions encodes a few at a time, so that a long run is not held twice.
func writeSolutions(tx *sql.Tx, run Run) error {
	codec := newCodec(run.Problem)
	var rows []row
	for i, s := range run.Solutions {
		r, err := codec.encodeSolution(s)
		if err != nil {
			return fmt.Errorf("evaluation %d: %w", s.ID, err)
		}
		if rows = append(rows, r); codec.held() < enoughText && i+1 < len(run.Solutions) {
			continue
		}
		if err := insertRows(tx, rows); err != nil {
			return err
		}
		rows = nil
		codec.releaseRows()
	}
	return nil
}
