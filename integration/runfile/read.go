package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/moea"
)

var (
	errEmpty       = errors.New("it is empty")
	errNotDatabase = errors.New("it is not a paretogen run file, nor any SQLite database; check the path")
	errForeign     = errors.New("it is not a paretogen run file, but another program's data; check the path")
)

// contents is all that a writer needs from a file.
type contents struct {
	Run
	state  []byte
	arrays arrayCache
	// brief leaves out the extra outputs and the logs of the evaluations.
	brief bool
}

// Read returns the run at path as of its latest commit. It never creates or
// changes the file, and works during a run and in a read-only folder.
func Read(path string) (Run, error) {
	stored, err := read(path)
	if err != nil {
		return Run{}, err
	}
	return stored.Run, nil
}

// ReadBrief is [Read] without the evaluations' Extra and Log, which may be most of a file.
// An incomplete result keeps them, since its log says whether a person is still to tell the rest.
func ReadBrief(path string) (Run, error) {
	stored := &contents{brief: true}
	if err := stored.readFile(path); err != nil {
		return Run{}, err
	}
	return stored.Run, nil
}

func read(path string) (*contents, error) {
	stored := &contents{}
	return stored, stored.readFile(path)
}

func (c *contents) readFile(path string) error {
	target, err := resolve(path)
	if err != nil {
		return named(path, err)
	}
	m, err := c.inspect(target)
	if err != nil {
		return named(path, err)
	}
	m.close()
	return nil
}

func (c *contents) checkpoint(problem moea.Problem, seed uint64) moea.Checkpoint {
	return moea.Checkpoint{Pending: c.Pending, State: c.state, Weights: c.Weights, Aside: c.Aside, Definition: &moea.Definition{Problem: problem, Seed: seed}}
}

// inspect checks and reads a file without writing to it. The caller must close the image.
func inspect(path string) (*contents, *image, error) {
	stored := &contents{}
	m, err := stored.inspect(path)
	return stored, m, err
}

func (c *contents) inspect(path string) (*image, error) {
	m, err := loadImage(path)
	if err != nil {
		return nil, err
	}
	if err = m.check(); err == nil {
		err = explain(transact(m.db, c.read))
	}
	if err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *image) check() error {
	if err := checkIdentity(m.db); err != nil {
		return err
	}
	var verdict string
	if err := m.db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return explain(err)
	}
	if verdict != "ok" {
		return damaged(fmt.Errorf("%q", verdict))
	}
	if err := transact(m.db, checkSeal); !errors.Is(err, errTorn) {
		return explain(err)
	}
	return errTorn
}

func checkIdentity(db *sql.DB) error {
	var id, version int
	err := db.QueryRow(`PRAGMA application_id`).Scan(&id)
	if err == nil {
		err = db.QueryRow(`PRAGMA user_version`).Scan(&version)
	}
	switch {
	case err != nil:
		return explain(err)
	case id != applicationID:
		return errForeign
	case version > formatVersion:
		return fmt.Errorf("it has format %d, from a newer paretogen, and this one reads up to format %d; upgrade paretogen", version, formatVersion)
	case version < 1:
		return damaged(fmt.Errorf("its format version is %d", version))
	}
	return nil
}

// readContents reads everything from one snapshot.
func readContents(db *sql.DB, arrays arrayCache) (*contents, error) {
	c := &contents{arrays: arrays}
	return c, explain(transact(db, c.read))
}

func (c *contents) read(tx *sql.Tx) error {
	var problem, seed, pending string
	err := tx.QueryRow(`SELECT (SELECT value FROM run WHERE key = 'problem'), (SELECT value FROM run WHERE key = 'seed'),
		coalesce((SELECT value FROM run WHERE key = 'simulator'), ''),
		coalesce((SELECT value FROM run WHERE key = 'choices'), ''), pending, state FROM checkpoint`).
		Scan(&problem, &seed, &c.Simulator, &c.Choices, &pending, &c.state)
	if err != nil {
		return err
	}
	if c.Problem, err = problemjson.Decode(problem); err != nil {
		return fmt.Errorf("the problem: %w", err)
	}
	if c.Seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
		return fmt.Errorf("the seed: %w", err)
	}
	if c.arrays == nil {
		c.arrays = arrayCache{}
	}
	codec, recorded := newCodec(c.Problem), map[int]bool{}
	err = selectRows(tx, func(r row) error {
		if c.brief && r.status != string(moea.Incomplete) {
			r.extra, r.log = nil, ""
		}
		s, err := codec.decodeSolution(tx, c.arrays, r)
		c.Solutions, recorded[s.ID] = append(c.Solutions, s), true
		return err
	})
	if err != nil {
		return err
	}
	if c.Pending, err = codec.decodePending(pending, recorded); err != nil {
		return fmt.Errorf("the pending designs: %w", err)
	}
	if c.Aside, err = selectAside(tx, codec, c.arrays); err != nil {
		return fmt.Errorf("the retracted results: %w", err)
	}
	if c.Weights, err = selectWeights(tx); err != nil {
		return fmt.Errorf("the weights: %w", err)
	}
	if c.Progress, err = selectProgress(tx); err != nil {
		return fmt.Errorf("the progress: %w", err)
	}
	if c.Simulators, err = selectSimulators(tx); err != nil {
		return fmt.Errorf("the simulators: %w", err)
	}
	return nil
}

func (c *contents) hasSuccess() bool {
	return slices.ContainsFunc(c.Solutions, func(s moea.Solution) bool { return s.Status == moea.OK || len(s.Partial)+len(s.Arrays) > 0 })
}

// explain tells a fault in the content from one in reaching it.
func explain(err error) error {
	if err == nil {
		return nil
	}
	switch code(err) {
	case sqlite3.SQLITE_NOTADB:
		return errNotDatabase
	case 0, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR:
		return damaged(err)
	default:
		return fmt.Errorf("cannot read it: %w", err)
	}
}

func damaged(cause error) error {
	return fmt.Errorf("it is damaged or cut short (%w); if it is a copy, it is incomplete, so copy it again with any -journal file beside the original. Otherwise restore a backup, or choose another file", cause)
}
