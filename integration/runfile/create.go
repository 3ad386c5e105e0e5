package runfile

import (
	"database/sql"
	"fmt"
	"os"
	"slices"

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

// writeSolutions encodes a few at a time, so that a long run is not held twice.
func writeSolutions(tx *sql.Tx, run Run) error {
	codec := newCodec(run.Problem)
	for solutions := range slices.Chunk(run.Solutions, 4096) {
		rows := make([]row, len(solutions))
		for i, s := range solutions {
			var err error
			if rows[i], err = codec.encodeSolution(s); err != nil {
				return fmt.Errorf("evaluation %d: %w", s.ID, err)
			}
		}
		if err := insertRows(tx, rows); err != nil {
			return err
		}
		codec.releaseRows()
	}
	return nil
}
