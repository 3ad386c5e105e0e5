package runfile

import (
	"database/sql"
	"errors"
	"fmt"
	"strconv"

	"github.com/paretogen/paretogen/integration/internal/problemjson"
)

const applicationID = 0x5047454e // "PGEN"

// recordColumns follow the id in evaluations and in retracted.
const recordColumns = `
	status      TEXT NOT NULL,
	operator    TEXT NOT NULL,
	retry       INTEGER NOT NULL,
	duration_ns INTEGER NOT NULL,
	design      TEXT NOT NULL,
	objectives  TEXT,
	constraints TEXT,
	extra       TEXT,
	error       TEXT NOT NULL,
	log         TEXT NOT NULL,
	` + simulatorColumn + `
`

// simulatorColumn is missing from the earliest files. Its default serves their writers.
const simulatorColumn = `simulator   TEXT NOT NULL DEFAULT ''`

// Designs and results are JSON objects keyed by the user's names. So those names
// never become SQL, and reordering a problem's lists rewrites no row.
const schema = `
CREATE TABLE run (
	key   TEXT PRIMARY KEY,
	value TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE evaluations (
	id          INTEGER PRIMARY KEY,` + recordColumns + `);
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

// create writes a new file in one transaction, so that a kill leaves all of it or none.
func create(path string, run Run) error {
	// Large pages take fewer system calls, but one twice this size would be half empty after a row with a full log.
	db, err := connect(path, writing("rwc", lockWait)+"&_pragma=page_size(16384)")
	if err != nil {
		return err
	}
	err = transact(db, func(tx *sql.Tx) error {
		identity := fmt.Sprintf("PRAGMA application_id = %d;", applicationID)
		if _, err := tx.Exec(identity + schema); err != nil {
			return err
		}
		if err := writeSolutions(tx, run); err != nil {
			return err
		}
		return writeDefinition(tx, run)
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return fmt.Errorf("cannot create it: %w", explainWrite(err))
	}
	return nil
}

// hasColumn also reports false if there is no such table.
func hasColumn(tx *sql.Tx, table, column string) (present bool, err error) {
	err = tx.QueryRow(`SELECT count(*) > 0 FROM pragma_table_info(?) WHERE name = ?`, table, column).Scan(&present)
	return present, err
}

func lacksColumns(tx *sql.Tx) (bool, error) {
	tables, err := tablesWithoutSimulator(tx)
	return len(tables) > 0, err
}

func tablesWithoutSimulator(tx *sql.Tx) (tables []string, err error) {
	for _, table := range []string{"evaluations", "retracted"} {
		var lacking bool
		if err := tx.QueryRow(`SELECT count(*) > 0 AND total(name = 'simulator') = 0 FROM pragma_table_info(?)`, table).Scan(&lacking); err != nil {
			return nil, err
		}
		if lacking {
			tables = append(tables, table)
		}
	}
	return tables, nil
}

// addColumns gives a file's tables what they lack of recordColumns.
func addColumns(tx *sql.Tx) error {
	tables, err := tablesWithoutSimulator(tx)
	for _, table := range tables {
		if _, err := tx.Exec(`ALTER TABLE ` + table + ` ADD COLUMN ` + simulatorColumn); err != nil {
			return err
		}
	}
	return err
}

func writeDefinition(tx *sql.Tx, run Run) error {
	if err := raiseVersion(tx, versionOf(run.Problem)); err != nil {
		return err
	}
	// The seed is text because SQLite's integers are signed.
	_, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES ('problem', ?), ('seed', ?)`,
		problemjson.Encode(withVerdicts(run.Problem, refusedDesigns(run.Problem, run.Solutions...))), strconv.FormatUint(run.Seed, 10))
	return err
}

// setAside moves the definition, the failures and the pending trials to one row of set_aside.
func setAside(tx *sql.Tx) error {
	_, err := tx.Exec(`
INSERT INTO set_aside (problem, seed, evaluations, pending) SELECT
	(SELECT value FROM run WHERE key = 'problem'),
	(SELECT value FROM run WHERE key = 'seed'),
	(SELECT json_group_array(json_object(
		'id', id, 'status', status, 'operator', operator, 'retry', retry, 'duration_ns', duration_ns,
		'design', json(design), 'extra', json(extra), 'error', error, 'log', log, 'simulator', simulator) ORDER BY id) FROM evaluations),
	(SELECT pending FROM checkpoint);
DELETE FROM evaluations;
UPDATE checkpoint SET pending = '[]';`)
	return err
}
