package runfile

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// A row is a solution as the evaluations table holds it. Its JSON is nil for NULL.
type row struct {
	id, retry, duration                    int64
	status, operator, failure, log         string
	simulator                              string
	design, objectives, constraints, extra []byte
	// arrays holds what constraints names, in a row that is to be written.
	arrays []blob
}

// The columns of a row, and the places that take its values. JSON is
// bound as bytes, whose storage can be reused, and is stored as text.
const (
	firstColumns = `id, status, operator, retry, duration_ns, design, objectives, constraints, extra, error, log`
	columns      = firstColumns + `, simulator`
	jsonPlace    = `CAST(? AS TEXT)`
	valuePlaces  = jsonPlace + `, ` + jsonPlace + `, ` + jsonPlace
	places       = `?, ?, ?, ?, ?, ` + valuePlaces + `, ` + jsonPlace + `, ?, ?, ?`
	// plainPlaces spells out what all plain rows share, since binding is much of a row's cost.
	plainPlaces = `?, 'ok', ?, 0, ?, ` + valuePlaces + `, NULL, '', '', ?`
)

// targets returns the fields in the order of columns, for Scan.
func (r *row) targets() []any {
	return []any{&r.id, &r.status, &r.operator, &r.retry, &r.duration, &r.design, &r.objectives, &r.constraints, &r.extra, &r.failure, &r.log, &r.simulator}
}

// appendValues appends what fills places.
func (r *row) appendValues(dst []any) []any {
	return append(dst, r.id, r.status, r.operator, r.retry, r.duration, r.design, r.objectives, r.constraints, r.extra, r.failure, r.log, r.simulator)
}

// appendPlainValues appends what fills plainPlaces.
func (r *row) appendPlainValues(dst []any) []any {
	return append(dst, r.id, r.operator, r.duration, r.design, r.objectives, r.constraints, r.simulator)
}

// remarkable reports whether the row is not plain: anything but a first call's success, with its values alone.
func remarkable(r row) bool {
	return r.status != string(moea.OK) || r.retry != 0 || r.extra != nil || r.failure != "" || r.log != ""
}

// rowsAtOnce is the most rows in one statement, whose fixed cost is that of several rows.
const rowsAtOnce = 100

// An insertion is a statement for a number of rows.
type insertion struct {
	count  int
	places string
}

func (i insertion) String() string {
	return `INSERT INTO evaluations (` + columns + `) VALUES (` + i.places + strings.Repeat(`), (`+i.places, i.count-1) + `)`
}

func insertRows(tx *sql.Tx, rows []row) (err error) {
	if err := insertArrays(tx, rows...); err != nil {
		return err
	}
	prepared := map[insertion]*sql.Stmt{} // the transaction closes them
	var values []any
	for group := range slices.Chunk(rows, rowsAtOnce) {
		statement, appendValues := insertion{len(group), plainPlaces}, (*row).appendPlainValues
		if slices.ContainsFunc(group, remarkable) {
			statement.places, appendValues = places, (*row).appendValues
		}
		if prepared[statement] == nil {
			if prepared[statement], err = tx.Prepare(statement.String()); err != nil {
				return err
			}
		}
		values = values[:0]
		for i := range group {
			values = appendValues(&group[i], values)
		}
		if _, err := prepared[statement].Exec(values...); err != nil {
			return err
		}
	}
	return nil
}

// readable returns columns as they can be selected from a table, which may lack the simulator.
func readable(tx *sql.Tx, table string) (string, error) {
	if present, err := hasColumn(tx, table, "simulator"); !present {
		return firstColumns + `, ''`, err
	}
	return columns, nil
}

func selectRows(tx *sql.Tx, visit func(row) error) error {
	selected, err := readable(tx, "evaluations")
	if err != nil {
		return err
	}
	rows, err := tx.Query(`SELECT ` + selected + ` FROM evaluations ORDER BY id`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var r row
		err := rows.Scan(r.targets()...)
		if err == nil {
			err = visit(r)
		}
		if err != nil {
			return fmt.Errorf("evaluation %d: %w", r.id, err)
		}
	}
	return rows.Err()
}
