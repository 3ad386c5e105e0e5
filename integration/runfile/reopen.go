package runfile

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// Reopen takes back the evaluations with these IDs, which can then be recorded again, and
// makes the trials pending, in one commit. A failure is deleted, since it was no
// verdict on its design. A success is set aside as [moea.Doubted]. The engine's state is kept.
func (f *File) Reopen(ids []int, trials []moea.Trial) error {
	return f.do(func() error {
		if err := f.commit(nil); err != nil && !errors.Is(err, ErrNotSaved) {
			return err
		}
		var text string
		if err := f.writer.image.db.QueryRow(`SELECT pending FROM checkpoint`).Scan(&text); err != nil {
			return err
		}
		pending, err := f.codec.decodePending(text, f.recorded)
		if err != nil {
			return err
		}
		err = f.commit(func(tx *sql.Tx) error {
			if err := takeBack(tx, ids); err != nil {
				return err
			}
			return writePending(tx, f.codec, pending, trials)
		})
		if err == nil || errors.Is(err, ErrNotSaved) { // which leaves the change in the image
			for _, id := range ids {
				delete(f.recorded, id)
			}
		}
		return err
	})
}

func takeBack(tx *sql.Tx, ids []int) error {
	if _, err := tx.Exec(retractedSchema); err != nil {
		return err
	}
	for _, id := range ids {
		_, err := tx.Exec(`INSERT INTO retracted (reason, `+columns+`) SELECT ?, `+columns+` FROM evaluations WHERE id = ? AND status IN ('ok', 'incomplete')`, string(moea.Doubted), id)
		if err == nil {
			_, err = tx.Exec(`DELETE FROM evaluations WHERE id = ?`, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writePending stores both lists as one, in order of ID. Where they share an ID, added counts.
func writePending(tx *sql.Tx, codec *codec, pending, added []moea.Trial) error {
	all := slices.Concat(added, pending)
	slices.SortStableFunc(all, func(s, t moea.Trial) int { return s.ID - t.ID })
	text, err := codec.encodePending(slices.CompactFunc(all, func(s, t moea.Trial) bool { return s.ID == t.ID }))
	if err == nil {
		_, err = tx.Exec(`UPDATE checkpoint SET pending = ?`, text)
	}
	return err
}
