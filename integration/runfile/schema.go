package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	applicationID = 0x5047454e // "PGEN"
	// formatVersion rises only for a change that an older release would misread.
	// Statements name their columns, so that tables, columns and keys can be added without one.
	formatVersion = 1
)

// Designs and results are JSON objects keyed by the user's names. So those names
// never become SQL, and reordering a problem's lists rewrites no row.
const schema = `
CREATE TABLE run (
	key   TEXT PRIMARY KEY,
	value TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE evaluations (
	id          INTEGER PRIMARY KEY,
	status      TEXT NOT NULL,
	operator    TEXT NOT NULL,
	retry       INTEGER NOT NULL,
	duration_ns INTEGER NOT NULL,
	design      TEXT NOT NULL,
	objectives  TEXT,
	constraints TEXT,
	extra       TEXT,
	error       TEXT NOT NULL,
	log         TEXT NOT NULL
);
CREATE TABLE checkpoint (
	pending TEXT NOT NULL,
	state   BLOB
);
CREATE TABLE set_aside (
	problem     TEXT NOT NULL,
	seed        TEXT NOT NULL,
	evaluations TEXT NOT NULL,
	pending     TEXT NOT NULL
);
INSERT INTO checkpoint (pending) VALUES ('[]');
`

const columns = `id, status, operator, retry, duration_ns, design, objectives, constraints, extra, error, log`

// A row is a solution as the evaluations table holds it.
type row struct {
	id, retry, duration            int64
	status, operator, design       string
	objectives, constraints, extra sql.NullString
	failure, log                   string
}

// create writes a new file in one transaction, so that a kill leaves all of it or none.
func create(path string, run Run) error {
	db, err := connect(path, "mode=rwc&_pragma=page_size(8192)")
	if err != nil {
		return err
	}
	err = transact(db, true, func(tx *sql.Tx) error {
		identity := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, formatVersion)
		if _, err := tx.Exec(identity + schema); err != nil {
			return err
		}
		if err := writeSolutions(tx, run); err != nil {
			return err
		}
		return writeDefinition(tx, run)
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return fmt.Errorf("cannot create it: %w", err)
	}
	return nil
}

func writeDefinition(tx *sql.Tx, run Run) error {
	// The seed is text because SQLite's integers are signed.
	_, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES ('problem', ?), ('seed', ?)`,
		encodeProblem(withVerdicts(run.Problem, refusedDesigns(run.Problem, run.Solutions...))), strconv.FormatUint(run.Seed, 10))
	return err
}

// rowsAtOnce is the most rows in one statement, whose fixed cost is about that of a row.
const rowsAtOnce = 20

func insertRows(tx *sql.Tx, rows []row) error {
	bulk := len(rows) / rowsAtOnce * rowsAtOnce
	if err := insertInGroups(tx, rows[:bulk], rowsAtOnce); err != nil {
		return err
	}
	return insertInGroups(tx, rows[bulk:], 1)
}

// insertInGroups takes a whole number of groups of the given size.
func insertInGroups(tx *sql.Tx, rows []row, size int) error {
	if len(rows) == 0 {
		return nil
	}
	const places = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	// Any error rolls the transaction back, and saying so spares each statement a journal of its own.
	insert, err := tx.Prepare(`INSERT OR ROLLBACK INTO evaluations (` + columns + `) VALUES ` + places + strings.Repeat(`, `+places, size-1))
	if err != nil {
		return err
	}
	defer insert.Close()
	var values []any
	for group := range slices.Chunk(rows, size) {
		values = values[:0]
		for _, r := range group {
			values = append(values, r.id, r.status, r.operator, r.retry, r.duration, r.design, orNull(r.objectives), orNull(r.constraints), orNull(r.extra), r.failure, r.log)
		}
		if _, err := insert.Exec(values...); err != nil {
			return err
		}
	}
	return nil
}

// orNull saves database/sql from converting the value by reflection.
func orNull(text sql.NullString) any {
	if !text.Valid {
		return nil
	}
	return text.String
}

func selectRows(tx *sql.Tx, visit func(row) error) error {
	rows, err := tx.Query(`SELECT ` + columns + ` FROM evaluations ORDER BY id`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var r row
		err := rows.Scan(&r.id, &r.status, &r.operator, &r.retry, &r.duration, &r.design, &r.objectives, &r.constraints, &r.extra, &r.failure, &r.log)
		if err == nil {
			err = visit(r)
		}
		if err != nil {
			return fmt.Errorf("evaluation %d: %w", r.id, err)
		}
	}
	return rows.Err()
}

// setAside moves the definition, the failures and the pending trials to one row of set_aside.
func setAside(tx *sql.Tx) error {
	_, err := tx.Exec(`
INSERT INTO set_aside (problem, seed, evaluations, pending) SELECT
	(SELECT value FROM run WHERE key = 'problem'),
	(SELECT value FROM run WHERE key = 'seed'),
	(SELECT json_group_array(json_object(
		'id', id, 'status', status, 'operator', operator, 'retry', retry, 'duration_ns', duration_ns,
		'design', json(design), 'extra', json(extra), 'error', error, 'log', log) ORDER BY id) FROM evaluations),
	(SELECT pending FROM checkpoint);
DELETE FROM evaluations;
UPDATE checkpoint SET pending = '[]';`)
	return err
}
