package runfile

// A row names each of its arrays by a checksum, and the values lie in a table of their own. So a row
// can be moved, rewritten and sealed without them, and they are checked as they are read.

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
)

const arraysSchema = `
CREATE TABLE IF NOT EXISTS arrays (
	key  TEXT PRIMARY KEY,
	data BLOB NOT NULL
)`

const bytesPerValue = 8

var errLostArray = errors.New("an array is missing or has been changed")

// A blob is an array as the file holds it: little-endian doubles.
type blob struct {
	key  string
	data []byte
}

func newBlob(values []float64) blob {
	data := make([]byte, 0, bytesPerValue*len(values))
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
	}
	return blob{keyOf(data), data}
}

func keyOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// insertArrays stores those of some rows' arrays that the file lacks.
func insertArrays(tx *sql.Tx, rows ...row) error {
	var blobs []blob
	for i := range rows {
		blobs = append(blobs, rows[i].arrays...)
	}
	if len(blobs) == 0 {
		return nil
	}
	if _, err := tx.Exec(arraysSchema); err != nil {
		return err
	}
	if err := raiseVersion(tx, arraysVersion); err != nil {
		return err
	}
	insert, err := tx.Prepare(`INSERT OR IGNORE INTO arrays (key, data) VALUES (?, ?)`) // the transaction closes it
	if err != nil {
		return err
	}
	for _, b := range blobs {
		if _, err := insert.Exec(b.key, b.data); err != nil {
			return err
		}
	}
	return nil
}

// An arrayCache holds by key the arrays that have been read, so that all readings of a file share them.
type arrayCache map[string][]float64

func (c arrayCache) read(tx *sql.Tx, key string) ([]float64, error) {
	if values := c[key]; values != nil {
		return values, nil
	}
	rows, err := tx.Query(`SELECT data FROM arrays WHERE key = ?`, key)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errLostArray, err)
	}
	defer rows.Close()
	var data sql.RawBytes
	if !rows.Next() || rows.Scan(&data) != nil || keyOf(data) != key {
		return nil, errors.Join(errLostArray, rows.Err())
	}
	values := make([]float64, len(data)/bytesPerValue)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[bytesPerValue*i:]))
	}
	c[key] = values
	return values, nil
}

// dropUnusedArrays deletes those that no row names any more.
func dropUnusedArrays(tx *sql.Tx) error {
	if present, err := hasColumn(tx, "arrays", "key"); !present {
		return err
	}
	_, err := tx.Exec(retractedSchema + `;
DELETE FROM arrays WHERE key NOT IN (
	SELECT member.value FROM (SELECT constraints FROM evaluations UNION ALL SELECT constraints FROM retracted), json_each(constraints) AS member
	WHERE member.type = 'text')`)
	return err
}
