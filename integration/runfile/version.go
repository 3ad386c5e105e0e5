package runfile

import (
	"database/sql"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

// A file has the lowest version whose readers understand all of it, so that the others refuse it.
// Statements name their columns, so that tables, columns and keys which a reader may pass over need no version.
const (
	plainVersion  = 2
	arraysVersion = 3
	// formatVersion is the highest that this release reads.
	formatVersion = arraysVersion
)

// versionOf returns the version that a problem needs. Whatever is added to the stored problem gets a case here, the newest first.
func versionOf(p moea.Problem) int {
	if p.Staged() || namesArrays(p) {
		return arraysVersion
	}
	return plainVersion
}

func namesArrays(p moea.Problem) bool {
	return len(p.Data) > 0 ||
		slices.ContainsFunc(p.Variables, func(v moea.Variable) bool { return v.Array != "" }) ||
		slices.ContainsFunc(p.Constraints, func(c moea.Constraint) bool { return c.Size > 0 }) ||
		slices.ContainsFunc(p.Formulas, func(f moea.Formula) bool {
			text, is := f.(*formula.Output)
			return is && text.TakesArrays()
		})
}

// raiseVersion goes with any write that a lower version may have no place for.
func raiseVersion(tx *sql.Tx, needed int) error {
	var version int
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil || version >= needed {
		return err
	}
	_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", needed))
	return err
}
